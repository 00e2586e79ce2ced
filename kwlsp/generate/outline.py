"""Parses each subject into what its pages say of it. The index keeps the result until the subject changes."""

import marshal
import re
import sys
import zlib
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import ascii_words
from kwlsp.book.mark import text_sum
from kwlsp.book.pages import is_markdown
from kwlsp.generate.items import IMPORT, INCLUDE, SECTION, Item, declaration_items, import_items, section_items
from kwlsp.generate.readme import introduction
from kwlsp.index.batches import BatchJob
from kwlsp.index.ranking import Trait
from kwlsp.index.traits import file_traits
from kwlsp.markdown.markup import first_paragraph
from kwlsp.markdown.slugs import Slugger
from kwlsp.pages.omissions import Omissions
from kwlsp.pages.quoting import for_page
from kwlsp.pages.reader import Reader
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.source.model import MEMBERS, Import, Kind
from kwlsp.source.secrets import MASK
from kwlsp.source.source import Source
from kwlsp.vfs.disk import digest
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_MAX_ITEMS = 50_000  # With many more, a page would outgrow what kwlsp itself reads.
_TOO_MANY = f"it has more than {_MAX_ITEMS:,} names"
_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?]) (?=[A-Z])")


class Outline(NamedTuple):
    path: str
    skipped: str = ""  # why it gets no pages
    checksum: int = 0  # of its text
    subject_sum: str = ""  # for the mark; one of the whole text would let a reader test guesses at a masked password
    summary: str = ""  # one sentence
    introduction: str = ""  # Of a README, this is the paragraph that says what its folder is.
    is_test: bool = False  # or an example, by its path
    has_entries: bool = False  # Without any, it gets no keyword file.
    imports: tuple[tuple[str, str, str], ...] = ()  # module, member, and what the file calls it
    names: tuple[tuple[str, str, str], ...] = ()  # for the indexes: entry, kind and anchor
    packed: bytes = b""  # The items are compressed, because those of all subjects would fill the memory.
    packed_words: bytes = b""

    def words(self) -> set[str]:
        return set(zlib.decompress(self.packed_words).decode().split())

    def unpack(self) -> tuple[str, list[Item]]:
        """Return the file's own doc comment, and its items."""
        overview, items = marshal.loads(zlib.decompress(self.packed))
        return overview, [Item(*item) for item in items]


def read_outlines(workspace: Workspace, subjects: list[str], include: tuple[str, ...]) -> dict[str, Outline]:
    """Return the outlines by path. A subject is left out if its parser failed."""
    job = BatchJob("outlines", partial(_outlines, include), 16, repr((sys.hexversion, include)))

    def read() -> dict[str, Outline]:
        batches = map(zlib.decompress, workspace.index.results(job, lambda: subjects))
        return {fields[0]: Outline(*fields) for batch in batches for fields in marshal.loads(batch)}

    try:
        return read()
    except zlib.error as damage:
        workspace.index.cache.recover(damage, workspace.index.cache.replacements)
        return read()


def _outlines(include: tuple[str, ...], reader: Reader, batch: list[str]) -> bytes:
    omissions = Omissions(reader, include)
    outlines = [tuple(_outline(reader, omissions, path)) for path in batch]
    return zlib.compress(marshal.dumps(outlines), 1)


def _outline(reader: Reader, omissions: Omissions, path: str) -> Outline:
    if why := omissions.by_content(path):
        return Outline(path, str(why))
    whole = reader.files.require(path)
    language = language_of(path, whole.string)
    is_data = bool(language and language.is_data)
    # Data needs its punctuation to be parsed, so its values are left out afterwards.
    file = whole if is_data else File(path, for_page(whole), 0)
    overview = lead = ""
    items: list[Item] = []
    imports: list[Import] = []
    slugger = Slugger()
    if is_markdown(path):
        items = list(section_items(file, slugger))
    elif language:
        source = Source(file.string, language)
        if len(source.declarations) + len(source.imports) > _MAX_ITEMS:
            return Outline(path, _TOO_MANY)
        overview, imports = "" if is_data else source.summary, source.imports
        lead = DocReader.of(language).first_sentence(overview)
        items = [*declaration_items(file, source, slugger), *import_items(file, source, slugger)]
    if len(items) > _MAX_ITEMS:
        return Outline(path, _TOO_MANY)
    # An entry must occur in its subject, and one with a mask does not.
    for item in items:
        item.entries[:] = [entry for entry in item.entries if MASK not in entry or entry in whole.string]
    readme = ""
    if paths.name(path).lower().rpartition(".")[0] == "readme" and not is_data:
        lead = readme = introduction(file.string)
    elif not lead and items and items[0].kind == SECTION:
        _, lead = items[0].parts[0]
    indexed = (item for item in items if item.kind not in (*MEMBERS, Kind.NAMESPACE, IMPORT, INCLUDE))
    words = _words(file.string) if language and not is_data else set()
    return Outline(
        path,
        checksum=digest(whole.string),
        subject_sum=text_sum(for_page(whole)),
        summary=_SENTENCE_END.split(first_paragraph(lead, 200))[0],
        introduction=readme,
        is_test=bool(file_traits(reader.relative(path), "") & Trait.TEST),
        has_entries=any(item.entries for item in items),
        imports=tuple(dict.fromkeys((imported.module, imported.member, imported.name) for imported in imports)),
        names=tuple((entry, item.kind, item.anchor) for item in indexed for entry in item.entries),
        packed=zlib.compress(marshal.dumps((overview, [*map(tuple, items)])), 1),
        packed_words=zlib.compress(" ".join(words).encode(), 1),
    )


def _words(text: str) -> set[str]:
    return set(ascii_words(text) if text.isascii() else _WORD.findall(text))
