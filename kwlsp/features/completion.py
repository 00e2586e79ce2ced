"""Completion: paths, anchors and labels in a link; the origin's declarations in a code span or a new entry."""

import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple
from urllib.parse import unquote

from kwlsp.base import paths
from kwlsp.base.text import Location, Span, line_start, normalize
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.backlinks import heading_at
from kwlsp.features.limits import beginning
from kwlsp.features.relink import spelt
from kwlsp.markdown.document import LinkKind
from kwlsp.markdown.markup import shortened
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import is_markdown
from kwlsp.source.model import TYPES, Form, Kind, Visibility
from kwlsp.vfs.files import File, Node
from kwlsp.vfs.tree import in_skipped
from kwlsp.workspace.workspace import Workspace

TRIGGERS = ("(", "/", "#", "`")

_MOST = 300
_REACH = 1_000  # characters before the cursor that say what is being typed
_TARGET = re.compile(
    r"""(?:\]\(|^[ ]{0,3}\[(?!\^)[^\[\]]++\]:)[ ]*+(?:<(?P<angled>[^<>]*+)|(?P<bare>[^\s()<>]*+))\Z
      | \b(?:href|src)=["'](?P<html>[^"'<>]*+)\Z""",
    re.VERBOSE,
)
_LABEL = re.compile(r"\]\[([^\[\]]*+)\Z")
_CLOSED_CODE = re.compile(r"\\.|(?<!`)(`++).+?(?<!`)\1(?!`)")
_NAME = re.compile(r"(?<![\w$])(?:(?P<qualifier>[\w$]++)(?:::|\.))?(?P<name>[\w$]*+)\Z")
_NEW_ENTRY = re.compile(r" *+(?:[-*+] |\d++[.)] |#{3,6} |\|) *+[*\[`]*+([\w$]*+)\Z")


class Choice(NamedTuple):
    label: str
    kind: str  # "file", "folder", "anchor" or a declaration's `Kind`
    detail: str = ""
    text: str = ""  # what is inserted, if not the label


class Completion(NamedTuple):
    replaced: Location
    choices: list[Choice]  # the best first
    complete: bool


def completion(workspace: Workspace, page: File, offset: int) -> Completion | None:
    line = page.string[max(line_start(page.string, offset), offset - _REACH) : offset]
    in_code = "`" in _CLOSED_CODE.sub("", line)
    entry = _NEW_ENTRY.match(line) if page_kind(page.path) is PageKind.KEYWORDS else None
    choices: Iterable[Choice]
    if name := _NAME.search(line) if entry or in_code else None:
        typed, choices = name["name"], _declarations(workspace, page, name["qualifier"], new_entry=bool(entry))
    elif target := _TARGET.search(line):
        written = target[target.lastgroup or 0]
        before, mark, typed = written.partition("#") if "#" in written else written.rpartition("/")
        path = link_path(workspace.root, page.path, before if mark == "#" else before + mark or ".")
        if path is None or ":" in typed:
            return None
        path = workspace.files.spelling(path) or path
        choices = _anchors(workspace, path) if mark == "#" else _names(workspace, path, unquote(typed))
    elif label := _LABEL.search(line):
        typed, choices = label[1], _labels(workspace, page)
    else:
        return None
    if any(fence.span.start < offset <= fence.content.end for fence in workspace.document(beginning(page)).fences):
        return None
    by_label: dict[str, Choice] = {}
    for choice in choices:
        by_label.setdefault(choice.label, choice)
    found = _matching(by_label, unquote(typed))
    kept = [by_label[each] for each in found[:_MOST]]
    if not name and target:
        kept = [it._replace(text=spelt(it.label, typed, angled=target["angled"] is not None)) for it in kept]
    return Completion(page.locate(Span(offset - len(typed), offset)), kept, len(found) <= _MOST) if kept else None


def _matching(labels: Iterable[str], typed: str) -> list[str]:
    """Those that have the typed letters in order, and first those that start with them."""
    letters = re.compile("".join(f"[^{each}]*+{each}" for each in map(re.escape, typed)), re.IGNORECASE)
    start = re.compile(re.escape(typed), re.IGNORECASE)
    found = [*filter(letters.match, labels)] if typed else [*labels]
    return [*filter(start.match, found), *filterfalse(start.match, found)] if typed else found


def _names(workspace: Workspace, folder: str, typed: str) -> Iterator[Choice]:
    """A folder may hold tens of thousands, so only those that can be offered are looked at."""
    for name in _matching(workspace.files.names(folder), typed)[: 2 * _MOST]:
        path = paths.join(folder, name)
        node = workspace.files.node(path)
        if node in (Node.FILE, Node.FOLDER) and normalize(name) == name and not in_skipped(path, folder):
            yield Choice(name, node.name.lower())


def _anchors(workspace: Workspace, path: str) -> Iterator[Choice]:
    """One for each heading, then the ids of HTML elements."""
    file = workspace.files.read(path) if is_markdown(path) else None
    if file:
        document = workspace.document(beginning(file))
        yield from (Choice(it.slug, "anchor", shortened(it.text, 80)) for it in document.headings if it.slug)
        for name, span in document.anchors.items():
            heading = heading_at(document, span.start)
            if name and not (heading and heading.span == span):
                yield Choice(name, "anchor")


def _labels(workspace: Workspace, page: File) -> Iterator[Choice]:
    for link in workspace.document(beginning(page)).links:
        if link.kind is LinkKind.DEFINITION:
            yield Choice(link.text.of(page.string), "anchor", shortened(link.target, 80))


def _declarations(workspace: Workspace, page: File, qualifier: str | None, new_entry: bool) -> Iterator[Choice]:
    """Types and outer ones first. For a new entry, those that the page lists already are last."""
    origin = workspace.origin(page.path)
    if not origin or not origin.source:
        return
    keywords = workspace.keywords(beginning(page)) if new_entry else None
    listed = set(keywords.names if keywords else ())
    found = [
        it
        for it in origin.source.declarations
        if it.form is not Form.FORWARD and it.visibility is not Visibility.FUNCTION
    ]
    found = [it for it in found if it.scope[-1:] == (qualifier,)] if qualifier else found
    found.sort(key=lambda it: (it.name in listed, it.kind is Kind.NAMESPACE, it.kind not in TYPES, len(it.scope)))
    for each in found:
        inside = f" in {origin.source.language.separator.join(each.scope)}" if each.scope else ""
        yield Choice(each.name, each.kind.value, each.kind.value + inside)
