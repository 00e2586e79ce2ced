"""The three stages of the index read the keyword files, the sources, and the other Markdown files."""

import pickle
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from kwlsp.book.keywords import read_keywords
from kwlsp.index import words
from kwlsp.index.declarations import read_source
from kwlsp.index.links import read_links
from kwlsp.index.store import Rows, decoded, encoded, file_id
from kwlsp.pages.chain import header_of
from kwlsp.pages.reader import Bounds, Reader
from kwlsp.vfs import disk
from kwlsp.vfs.files import File, Files


class Stage(NamedTuple):
    name: str
    steps: tuple[Callable[[Reader, File, int, Rows], None], ...]  # Each adds rows for the file, which has this id.
    batch: int  # A worker is given this many files at once.
    parsers: tuple[Callable[[File], object], ...] = ()  # The steps will ask `File.parsed` for these.


class Provenance(NamedTuple):
    """What a file's rows were made from.

    They depend on its bytes alone, but for a page's origin and a link to a folder, which depend on where other files
    are. Whatever was asked about those is kept, so that the page is read again when an answer changes.
    """

    fingerprint: int
    asked: bytes  # the members of `Files.touched`, with a NUL between them
    answers: int

    def has_same_bytes(self, files: Files, path: str) -> bool:
        # The first test is the quicker, and the second holds for what is no regular file.
        return disk.fingerprints([path]) == (self.fingerprint,) or self.fingerprint == files.fingerprint(path)

    def has_same_answers(self, files: Files) -> bool:
        return not self.asked or self.answers == _answers(files, decoded(self.asked).split("\0"))


def read_files(bounds: Bounds, stage: Stage, batch: list[str], reader: Reader | None = None) -> tuple[bytes, list[str]]:
    """Return the files' rows, and the folders that were looked into. A worker passes no reader.

    The rows stay pickled until they are stored, since the objects of many batches would fragment the heap.
    """
    reader = reader or worker_reader(bounds)
    reader.new_revision()
    files, rows = reader.files, defaultdict[str, list[tuple[object, ...]]](list)
    for group in files.read_in_groups(batch):
        ids, touched = {path: file_id(path) for path in group}, {path: set[str]() for path in group}
        readable = [file for file in group.values() if isinstance(file, File)]
        # Each part goes through all the files in turn, which keeps its code in the CPU's caches and saves a quarter.
        for parser, file in product(stage.parsers, readable):
            file.parsed(parser)
        for step, file in product(stage.steps, readable):
            reader.forget_questions()
            step(reader, file, ids[file.path], rows)
            touched[file.path] |= files.touched
        for path in group:
            rows["files"].append((stage.name, ids[path], encoded(path), *_provenance(files, path, touched[path])))
        files.forget_contents()
    return pickle.dumps(dict(rows)), files.listed()


@lru_cache(maxsize=1)
def worker_reader(bounds: Bounds) -> Reader:
    return Reader(bounds)


def _provenance(files: Files, path: str, touched: set[str]) -> Provenance:
    asked = sorted(touched.difference((path, f"?{path}")))
    return Provenance(files.fingerprint(path), encoded("\0".join(asked)), _answers(files, asked))


def _packed_names(page: File) -> tuple[int, bytes]:
    names = read_keywords(page.string).names
    return len(names), words.pack(dict.fromkeys(names))


def _read_keyword_file(reader: Reader, page: File, file: int, rows: Rows) -> None:
    if chain := reader.chain(page.path):
        source = reader.source_path(page.path)
        place = encoded(page.path), source and encoded(source), source and file_id(source), encoded(chain.book)
        entries, names = page.parsed(_packed_names)
        rows["keyword_files"].append((file, *place, entries, bool(chain.pages), names))


def _parse_source(reader: Reader, source: File, _file: int, _rows: Rows) -> None:
    if (origin := reader.source_of(source.path)) and origin.source:
        _ = origin.source.declarations


def _read_links(reader: Reader, page: File, file: int, rows: Rows) -> None:
    targets, levels_up = read_links(reader, page)
    rows["links"].append((file, targets.tobytes(), levels_up))


KEYWORDS = Stage("keywords", (_read_keyword_file, _read_links), 192, (_packed_names, header_of))
DECLARATIONS = Stage("declarations", (_parse_source, read_source), 16)  # Its files include the origins of KEYWORDS.
LINKS = Stage("links", (_read_links,), 256)  # KEYWORDS has stored the links of the keyword files.
STAGES = KEYWORDS, DECLARATIONS, LINKS


def _answers(files: Files, asked: list[str]) -> int:
    return hash(tuple(map(files.fingerprint, asked)))
