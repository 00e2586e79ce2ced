"""What a subject's pages say of it, read once and kept in the index until the subject changes."""

import marshal
import re
import sys
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.generate.secrets import holds_secret
from kwlsp.generate.subjects import SECRET
from kwlsp.index.stages import Stage
from kwlsp.index.store import Output
from kwlsp.markdown.document import parse
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.markup import first_paragraph, size
from kwlsp.markdown.slugs import Slugger
from kwlsp.pages.reader import Reader, is_markdown
from kwlsp.source.languages import language_of
from kwlsp.source.model import MEMBERS, Declaration, Form, Import, Kind, Visibility
from kwlsp.source.source import Source
from kwlsp.source.syntax import MAX_CHARACTERS
from kwlsp.vfs.files import File, UnreadableError, digest
from kwlsp.workspace.workspace import Workspace

SECTION, IMPORT, INCLUDE = "section", "import", "include"  # the kinds of item that are no declaration

_MOST_ITEMS = 50_000  # with many more, a page outgrows what kwlsp itself reads
_TOO_MANY = f"it has more than {_MOST_ITEMS:,} names"
_LONGEST_ENTRY = 200
_NEAR = 20_000  # characters between an imported name and its module
_LINK = re.compile(r"!?\[([^\[\]]*+)\](?:\([^()]*+\)|\[[^\[\]]*+\])")
_PARAGRAPH = re.compile(r"\s*\n(?![-*+>|#<!\s]|\d+[.)]|\[!|```|~~~|\[[^\[\]]*+\]:)((?:.++\n?)++)")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?]) (?=[A-Z])")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a]")


class Item(NamedTuple):
    """One heading of a docs page: a declaration with its overloads, an imported module, or a Markdown section."""

    kind: str
    title: str
    anchor: str
    line: int
    nested: bool
    entries: list[str]
    parts: list[tuple[str, str]]  # signature and doc comment; for an import, the member and what it is called


class Outline(NamedTuple):
    path: str
    skipped: str = ""  # why it gets no pages
    checksum: int = 0  # of its text
    summary: str = ""  # one sentence
    imports: tuple[tuple[str, str], ...] = ()  # module and member
    names: tuple[tuple[str, str, str], ...] = ()  # for the indexes: entry, kind and anchor
    packed: bytes = b""  # all subjects' items at once would fill the memory

    def unpack(self) -> tuple[str, list[Item]]:
        """The file's own doc comment, and its items."""
        overview, items = marshal.loads(zlib.decompress(self.packed))
        return overview, [Item(*item) for item in items]


def read_outlines(workspace: Workspace, subjects: list[str]) -> dict[str, Outline]:
    """A subject is missing if its parser failed."""
    stage = Stage("outlines", _outlines, 16, str(sys.hexversion))
    try:
        batches = [zlib.decompress(data) for data in workspace.index.results(stage, lambda: subjects)]
    except zlib.error as damage:
        workspace.index.cache.recover(damage, workspace.index.cache.edition)
        batches = [zlib.decompress(data) for data in workspace.index.results(stage, lambda: subjects)]
    return {fields[0]: Outline(*fields) for batch in batches for fields in marshal.loads(batch)}


def _outlines(reader: Reader, batch: list[str]) -> Output:
    return Output(data=zlib.compress(marshal.dumps([tuple(_outline(reader, path)) for path in batch]), 1))


def _outline(reader: Reader, path: str) -> Outline:
    reader.files.touched.add(path)
    if (length := reader.files.size(path)) > MAX_CHARACTERS:
        return Outline(path, f"it is {size(length)}, and the limit is {size(MAX_CHARACTERS)}")
    try:
        file = reader.files.require(path)
    except UnreadableError as error:
        return Outline(path, str(error))
    head = file.string[:8192]
    if len(_NOT_TEXT.findall(head)) > len(head) / 20 or head.startswith("%PDF-") or "\0" in file.string:
        return Outline(path, "it is binary")
    if holds_secret(file.string):
        return Outline(path, SECRET)
    overview, items, imports, slugger = "", list[Item](), list[Import](), Slugger()
    if is_markdown(path):
        items = list(_sections(file, slugger))
    elif language := language_of(path, file.string):
        source = Source(file.string, language)
        if len(source.declarations) + len(source.imports) > _MOST_ITEMS:
            return Outline(path, _TOO_MANY)
        overview, imports = source.summary, source.imports
        items = [*_declarations(file, source, slugger), *_imports(file, source, slugger)]
    if len(items) > _MOST_ITEMS:
        return Outline(path, _TOO_MANY)
    lead = overview or next((item.parts[0][1] for item in items[:1] if item.kind == SECTION), "")
    indexed = (item for item in items if item.kind not in (*MEMBERS, Kind.NAMESPACE, IMPORT, INCLUDE))
    return Outline(
        path,
        checksum=digest(file.string),
        summary=_SENTENCE_END.split(first_paragraph(lead, 200))[0],
        imports=tuple(dict.fromkeys(each[:2] for each in imports)),
        names=tuple((entry, item.kind, item.anchor) for item in indexed for entry in item.entries),
        packed=zlib.compress(marshal.dumps((overview, [*map(tuple, items)])), 1),
    )


def _declarations(file: File, source: Source, slugger: Slugger) -> Iterator[Item]:
    overloads: dict[tuple[tuple[str, ...], Kind], list[Declaration]] = {}
    for each in source.declarations:
        if each.form is not Form.FORWARD and each.visibility is not Visibility.FUNCTION:
            overloads.setdefault(((*each.scope, each.name), each.kind), []).append(each)
    outer: tuple[str, ...] = ()
    for (qualified, kind), same in overloads.items():
        # A title leaves out the namespaces that have a heading of their own.
        spaces = range(len(qualified) - 1 if kind is not Kind.NAMESPACE else 0, 0, -1)
        start = next((n for n in spaces if (qualified[:n], Kind.NAMESPACE) in overloads), 0)
        title = source.language.separator.join(qualified[start:])
        nested = bool(outer) and same[0].scope[: len(outer)] == outer
        if not nested:
            outer = () if kind is Kind.NAMESPACE else qualified
        parts = list(dict.fromkeys((source.signature(each), source.doc(each)) for each in same))
        line = file.line_at(same[0].span.start) + 1
        written = same[0].span.of(file.string)  # an entry must occur in its subject, as `operator ==` does
        entry = written.partition("\n")[0].rstrip() if " " in written or "\n" in written else qualified[-1]
        yield Item(kind.value, title, slugger.slug(f"{kind} {title}"), line, nested, [entry], parts)


def _imports(file: File, source: Source, slugger: Slugger) -> Iterator[Item]:
    by_module: dict[str, list[Import]] = {}
    for each in source.imports:
        by_module.setdefault(" ".join(each.module.split()), []).append(each)
    kind = INCLUDE if source.language.has_includes else IMPORT
    for module, same in by_module.items():
        names = {module: same[0]} | {each.name: each for each in same}
        entries = [name for name, each in names.items() if _is_written(name, file, each)]
        parts = list(dict.fromkeys((each.member, each.name) for each in same))
        line = file.line_at(same[0].span.start) + 1
        yield Item(kind, module, slugger.slug(f"{kind} {module}"), line, False, entries, parts)


def _is_written(name: str, file: File, near: Import) -> bool:
    """Not the `.` of `from . import a`, nor the `a::b` that Rust's `a::{b::c}` only implies."""
    is_name = bool(name.strip("./")) and "`" not in name
    return is_name and file.string.find(name, max(0, near.span.start - _NEAR), near.span.end + _NEAR) >= 0


def _sections(file: File, slugger: Slugger) -> Iterator[Item]:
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
    shown, written = shown[:_LONGEST_ENTRY], written.partition("\n")[0][:_LONGEST_ENTRY]
    pieces = [piece.strip() for piece in (shown if shown in written else written).split("`")]
    return [*filter(None, pieces[1:-1:2])] or [*filter(None, pieces)]
