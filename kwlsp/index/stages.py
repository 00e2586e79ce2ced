"""The three stages of the index read the keyword files, the sources, and the other Markdown files."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.copies import blank_copy, find_copy
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index import words
from kwlsp.index.declarations import read_source
from kwlsp.index.store import Rows, decoded, encoded, file_id
from kwlsp.markdown.document import parse
from kwlsp.markdown.targets import most_levels_up, possible_targets
from kwlsp.pages.links import link_path, linked_path
from kwlsp.pages.reader import Bounds, Reader
from kwlsp.vfs import disk
from kwlsp.vfs.files import File, Files


class Stage(NamedTuple):
    name: str
    read: Callable[[Reader, str, Rows], None]  # It adds the rows of one file.
    batch: int  # A worker is given this many files at once.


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
        return self.fingerprint == disk.fingerprint(path) or self.fingerprint == files.fingerprint(path)

    def has_same_answers(self, files: Files) -> bool:
        return not self.asked or self.answers == _answers(files, decoded(self.asked).split("\0"))


def read_files(bounds: Bounds, stage: Stage, batch: list[str], reader: Reader | None = None) -> tuple[bytes, list[str]]:
    """Return the files' rows, and the folders that were looked into. A worker passes no reader.

    The rows stay pickled until they are stored, since the objects of many batches would fragment the heap.
    """
    reader = reader or worker_reader(bounds)
    reader.new_revision()
    files, rows = reader.files, defaultdict[str, list[tuple[object, ...]]](list)
    for path in batch:
        reader.forget_questions()
        stage.read(reader, path, rows)
        asked = sorted(files.touched.difference((path, f"?{path}")))
        provenance = Provenance(files.fingerprint(path), encoded("\0".join(asked)), _answers(files, asked))
        rows["files"].append((stage.name, file_id(path), encoded(path), *provenance))
    return pickle.dumps(dict(rows)), files.listed()


@lru_cache(maxsize=1)
def worker_reader(bounds: Bounds) -> Reader:
    return Reader(bounds)


def link_targets(reader: Reader, page: File) -> tuple[set[str], int | None]:
    """Return the paths from the root that a page may link to, and `most_levels_up`. There may be a few too many."""
    path = page.path
    copy = find_copy(page.string, None) if page_kind(path) is PageKind.DOCS else None
    string = blank_copy(page.string, copy) if copy else page.string
    written = possible_targets(string)
    if written is None:
        written = {link.target for link in parse(string, reader.dialect(page)).links}
    top, root, folder = reader.top, reader.root, paths.parent(path)
    written_paths = {target.partition("#")[0] for target in written}
    targets = {_target(top, root, folder, target) for target in written_paths}
    targets.update(_folder_pages(reader, path, written))
    return targets - {"", paths.composed(reader.relative(path))}, most_levels_up(written_paths)


def _read_keyword_file(reader: Reader, path: str, rows: Rows) -> None:
    page = reader.files.read(path)
    if page and (keywords := reader.keywords(page)) and (chain := reader.chain(path)):
        source = reader.source_path(path)
        place = encoded(path), source and encoded(source), encoded(chain.book)
        names = words.pack(name for name in dict.fromkeys(keywords.names) if "\0" not in name)
        rows["keyword_files"].append((file_id(path), *place, len(keywords.names), bool(chain.pages), names))
        _read_links(reader, path, rows)


def _read_links(reader: Reader, path: str, rows: Rows) -> None:
    if page := reader.files.read(path):
        file, (targets, levels_up) = file_id(path), link_targets(reader, page)
        rows["linked"].extend([(encoded(target), file) for target in targets])
        rows["pages"].append((file, encoded(path), levels_up))


KEYWORDS = Stage("keywords", _read_keyword_file, 192)
DECLARATIONS = Stage("declarations", read_source, 16)  # Its files include the origins that KEYWORDS finds.
LINKS = Stage("links", _read_links, 256)  # KEYWORDS has stored the links of the keyword files.
STAGES = KEYWORDS, DECLARATIONS, LINKS


def _answers(files: Files, asked: list[str]) -> int:
    return hash(tuple(map(files.fingerprint, asked)))


@lru_cache(maxsize=512)  # The pages of one folder link to much the same files.
def _target(top: str, root: str, folder: str, written: str) -> str:
    any_page = f"{folder}/"
    linked = link_path(top, any_page, written)
    return paths.composed(paths.relative(linked, root)) if linked and linked != any_page else ""


def _folder_pages(reader: Reader, page: str, written: set[str]) -> Iterator[str]:
    """An anchor on a folder is also a link to the folder's README."""
    for target in written:
        if "#" in target and ".md#" not in target and target[0] != "#":
            yield paths.composed(reader.relative(linked_path(reader.files, reader.top, page, target) or page))
