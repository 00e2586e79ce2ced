"""Turns a subject's declarations, imports or Markdown sections into the headings of its docs page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.markdown.document import parse
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.markup import first_paragraph
from kwlsp.markdown.slugs import Slugger
from kwlsp.source.model import MEMBERS, Declaration, Form, Import, Kind, Visibility
from kwlsp.source.source import Source
from kwlsp.vfs.files import File

SECTION, IMPORT, INCLUDE = "section", "import", "include"  # Items of these kinds are not declarations.


_MAX_ENTRY_LENGTH = 200
_MAX_IMPORT_LENGTH = 20_000  # characters between an imported name and its module
_LINK = re.compile(r"!?\[([^\[\]]*+)\](?:\([^()]*+\)|\[[^\[\]]*+\])")
_PARAGRAPH = re.compile(r"\s*\n(?![-*+>|#<!\s]|\d+[.)]|\[!|```|~~~|\[[^\[\]]*+\]:)((?:.++\n?)++)")


class Item(NamedTuple):
    """One heading of a docs page: a declaration with its overloads, an imported module, or a Markdown section."""

    kind: str
    title: str
    anchor: str
    line: int
    nested: bool
    entries: list[str]
    parts: list[tuple[str, str]]  # signature and doc comment; for an import, the member and what it is called


def declaration_items(file: File, source: Source, slugger: Slugger) -> Iterator[Item]:
    by_name: dict[tuple[tuple[str, ...], Kind], list[Declaration]] = {}
    for declaration in source.declarations:
        if declaration.form is not Form.FORWARD and declaration.visibility is not Visibility.FUNCTION:
            by_name.setdefault(((*declaration.scope, declaration.name), declaration.kind), []).append(declaration)
    namespaces = {qualified for qualified, kind in by_name if kind is Kind.NAMESPACE}
    outer: tuple[str, ...] = ()  # the name of the last top-level heading, under which its members nest
    for (qualified, kind), overloads in by_name.items():
        first = overloads[0]
        shown = qualified if kind is Kind.NAMESPACE else _without_namespaces(qualified, namespaces)
        title = source.language.separator_before(kind in MEMBERS).join(shown)
        nested = bool(outer) and first.scope[: len(outer)] == outer
        if not nested:
            outer = () if kind is Kind.NAMESPACE else qualified
        quoted = [] if source.language.is_data else overloads
        parts = list(dict.fromkeys((source.signature(overload), source.doc(overload)) for overload in quoted))
        line = file.line_at(first.span.start) + 1
        # An entry must occur in its subject, so `operator ==` keeps its space.
        written = first.span.of(file.string)
        entry = written.partition("\n")[0].rstrip() if " " in written or "\n" in written else first.name
        yield Item(kind.value, title, slugger.slug(f"{kind} {title}"), line, nested, [entry], parts)


def _without_namespaces(qualified: tuple[str, ...], namespaces: set[tuple[str, ...]]) -> tuple[str, ...]:
    """A title leaves out the namespaces that have a heading of their own."""
    for length in range(len(qualified) - 1, 0, -1):
        if qualified[:length] in namespaces:
            return qualified[length:]
    return qualified


def import_items(file: File, source: Source, slugger: Slugger) -> Iterator[Item]:
    by_module: dict[str, list[Import]] = {}
    for imported in source.imports:
        by_module.setdefault(" ".join(imported.module.split()), []).append(imported)
    kind = INCLUDE if source.language.has_includes else IMPORT
    for module, imports in by_module.items():
        names = {module: imports[0]} | {imported.name: imported for imported in imports}
        entries = [name for name, imported in names.items() if _is_written(name, file, imported)]
        parts = list(dict.fromkeys((imported.member, imported.name) for imported in imports))
        line = file.line_at(imports[0].span.start) + 1
        yield Item(kind, module, slugger.slug(f"{kind} {module}"), line, False, entries, parts)


def _is_written(name: str, file: File, near: Import) -> bool:
    """Whether the name occurs in the import. Rust's `a::{b::c}` only implies `a::b`, and `.` is no name."""
    is_name = bool(name.strip("./")) and "`" not in name
    return (
        is_name
        and file.string.find(name, max(0, near.span.start - _MAX_IMPORT_LENGTH), near.span.end + _MAX_IMPORT_LENGTH)
        >= 0
    )


def section_items(file: File, slugger: Slugger) -> Iterator[Item]:
    headings = [heading for heading in parse(file.string).headings if heading.text]
    ends = [heading.span.start for heading in headings[1:]] + [len(file.string)]
    for heading, end in zip(headings, ends, strict=False):
        paragraph = _PARAGRAPH.match(file.string, heading.span.end, min(end, heading.span.end + 2000))
        lead = unescape(_LINK.sub(r"\1", paragraph[1]).replace("**", "")) if paragraph else ""
        entries = _heading_entries(heading.text, heading.title.of(file.string))
        anchor, line = slugger.slug(f"{SECTION} {heading.text}"), file.line_at(heading.span.start) + 1
        yield Item(SECTION, heading.text, anchor, line, heading.level > 2, entries, [("", first_paragraph(lead))])


def _heading_entries(shown: str, written: str) -> list[str]:
    """An entry must occur in its subject, and holds no backtick: a heading with code spans is listed by those."""
    shown, written = shown[:_MAX_ENTRY_LENGTH], written.partition("\n")[0][:_MAX_ENTRY_LENGTH]
    pieces = [piece.strip() for piece in (shown if shown in written else written).split("`")]
    return [*filter(None, pieces[1:-1:2])] or [*filter(None, pieces)]
