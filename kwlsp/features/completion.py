"""Completion: paths, anchors and labels in a link; the origin's declarations in a code span or a new entry."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span, line_start, normalize
from kwlsp.book.pages import PageKind, is_markdown, page_kind
from kwlsp.features.headings import heading_at
from kwlsp.features.hover.declarations import declaration_blocks
from kwlsp.features.hover.parts import joined
from kwlsp.features.limits import beginning
from kwlsp.features.relink import encode_like
from kwlsp.markdown.document import LinkKind
from kwlsp.markdown.markup import Style, shortened
from kwlsp.pages.links import folder_page, link_path
from kwlsp.resolve.referent import best
from kwlsp.source.model import TYPES, Declaration, Form, Kind, Visibility
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import File
from kwlsp.vfs.tree import in_skipped
from kwlsp.workspace.workspace import Workspace

TRIGGERS = ("(", "/", "#", "`")

_MOST_CHOICES = 300
_LOOK_BACK = 1_000  # So many characters before the cursor tell what is being typed.
_TARGET = lazy_regex(
    r"""(?:\]\(|^[ ]{0,3}\[(?!\^)[^\[\]]++\]:)[ ]*+(?:<(?P<angled>[^<>]*+)|(?P<bare>[^\s()<>]*+))\Z
      | \b(?:href|src)=["'](?P<html>[^"'<>]*+)\Z""",
    re.VERBOSE,
)
_LABEL = lazy_regex(r"\]\[([^\[\]]*+)\Z")
_CLOSED_CODE = lazy_regex(r"\\.|(?<!`)(`++).+?(?<!`)\1(?!`)")
_NAME = lazy_regex(r"(?<![\w$])(?:(?P<qualifier>[\w$]++)(?:::|\.))?(?P<name>[\w$]*+)\Z")
_NEW_ENTRY = lazy_regex(r" *+(?:[-*+] |\d++[.)] |#{3,6} |\|) *+[*\[`]*+([\w$]*+)\Z")


class Choice(NamedTuple):
    label: str
    kind: str  # It is "file", "folder", "anchor" or a declaration's `Kind`.
    detail: str = ""
    text: str = ""  # If this is empty, the label is inserted.
    scope: tuple[str, ...] | None = None  # A declaration has one, by which `choice_documentation` finds it again.


class Completion(NamedTuple):
    replaced: Location
    choices: list[Choice]  # The best comes first.
    complete: bool


def completion(workspace: Workspace, page: File, offset: int) -> Completion | None:
    line = page.string[max(line_start(page.string, offset), offset - _LOOK_BACK) : offset]
    in_code = "`" in _CLOSED_CODE.sub("", line)
    in_new_entry = page_kind(page.path) is PageKind.KEYWORDS and _NEW_ENTRY.match(line) is not None
    if (in_code or in_new_entry) and (name := _NAME.search(line)):
        return _offer(
            workspace, page, offset, name["name"], _declarations(workspace, page, name["qualifier"], in_new_entry)
        )
    if target := _TARGET.search(line):
        return _complete_target(workspace, page, offset, target[target.lastgroup or 0], target["angled"] is not None)
    if label := _LABEL.search(line):
        return _offer(workspace, page, offset, label[1], _labels(workspace, page))
    return None


def choice_documentation(workspace: Workspace, page: File, name: str, scope: tuple[str, ...], style: Style) -> str:
    """Describe one of the origin's declarations as a hover does. An editor asks only for the selected choice."""
    origin = workspace.origin(page.path)
    named = workspace.outlines.named(origin.file.path, name) if origin else []
    declarations = best([declaration for declaration in named if declaration.scope == scope])
    return joined(declaration_blocks(workspace, declarations, style)) if declarations else ""


def _complete_target(workspace: Workspace, page: File, offset: int, written: str, in_angles: bool) -> Completion | None:
    in_fragment = "#" in written
    if in_fragment:
        before, _, typed = written.partition("#")
    else:
        typed = written.rpartition("/")[2]
        before = written.removesuffix(typed) or "."
    path = link_path(workspace.top, page.path, before)
    if path is None or ":" in typed:
        return None
    path = workspace.files.spelling(path) or path
    if in_fragment:
        path = folder_page(workspace.files, path) or path
    choices = _anchors(workspace, path) if in_fragment else _file_names(workspace, path, unquote(typed))
    result = _offer(workspace, page, offset, typed, choices)
    if result is None:
        return None
    encoded = [choice._replace(text=encode_like(choice.label, typed, in_angles)) for choice in result.choices]
    return result._replace(choices=encoded)


def _offer(workspace: Workspace, page: File, offset: int, typed: str, choices: Iterable[Choice]) -> Completion | None:
    """Offer the choices that match what is typed. Inside a fence, nothing is offered."""
    if any(fence.span.start < offset <= fence.content.end for fence in workspace.document(beginning(page)).fences):
        return None
    by_label: dict[str, Choice] = {}
    for choice in choices:
        by_label.setdefault(choice.label, choice)
    labels = _matching(by_label, unquote(typed))
    if not labels:
        return None
    first = [by_label[label] for label in labels[:_MOST_CHOICES]]
    return Completion(page.locate(Span(offset - len(typed), offset)), first, complete=len(labels) <= _MOST_CHOICES)


def _matching(labels: Iterable[str], typed: str) -> list[str]:
    """Return the labels that have the typed letters in order. Those that start with them come first."""
    in_order = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, typed)), re.IGNORECASE)
    prefix = re.compile(re.escape(typed), re.IGNORECASE)
    return sorted(filter(in_order.match, labels), key=lambda label: not prefix.match(label))


def _file_names(workspace: Workspace, folder: str, typed: str) -> Iterator[Choice]:
    """A folder may hold tens of thousands of names, so only the best matches are looked at."""
    for name in _matching(workspace.files.names(folder), typed)[: 2 * _MOST_CHOICES]:
        path = paths.join(folder, name)
        node = workspace.files.node(path)
        if node in (Node.FILE, Node.FOLDER) and normalize(name) == name and not in_skipped(path, folder):
            yield Choice(name, node.name.lower())


def _anchors(workspace: Workspace, path: str) -> Iterator[Choice]:
    """Yield one anchor for each heading, and then the ids of HTML elements."""
    file = workspace.files.read(path) if is_markdown(path) else None
    if file is None:
        return
    document = workspace.document(beginning(file))
    for heading in document.headings:
        if heading.slug:
            yield Choice(heading.slug, "anchor", shortened(heading.text, 80))
    for name, span in document.anchors.items():
        around = heading_at(document, span.start)
        if name and not (around and around.span == span):
            yield Choice(name, "anchor")


def _labels(workspace: Workspace, page: File) -> Iterator[Choice]:
    for link in workspace.document(beginning(page)).links:
        if link.kind is LinkKind.DEFINITION:
            yield Choice(link.text.of(page.string), "anchor", shortened(link.target, 80))


def _declarations(workspace: Workspace, page: File, qualifier: str | None, for_new_entry: bool) -> Iterator[Choice]:
    """Types and outer declarations come first. For a new entry, the names that the page lists already come last."""
    origin = workspace.origin(page.path)
    if not origin or not origin.source:
        return
    keywords = workspace.keywords(beginning(page)) if for_new_entry else None
    listed = set(keywords.names if keywords else ())

    def is_offered(declaration: Declaration) -> bool:
        is_visible = declaration.form is not Form.FORWARD and declaration.visibility is not Visibility.FUNCTION
        return is_visible and (not qualifier or declaration.scope[-1:] == (qualifier,))

    def order(declaration: Declaration) -> tuple[bool, bool, bool, int]:
        kind = declaration.kind
        return declaration.name in listed, kind is Kind.NAMESPACE, kind not in TYPES, len(declaration.scope)

    for declaration in sorted(filter(is_offered, origin.source.declarations), key=order):
        kind, scope = declaration.kind.value, origin.source.language.separator.join(declaration.scope)
        yield Choice(
            declaration.name, kind, f"{kind} in {scope}" if declaration.scope else kind, scope=declaration.scope
        )
