"""Turns a page's links into what the index keeps: enough to tell that the page does not link to a path."""

import zlib
from array import array
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.copies import blank_copy, cut_copy, find_copy
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.index.store import encoded
from kwlsp.markdown.document import parse
from kwlsp.markdown.targets import most_levels_up, possible_targets
from kwlsp.pages.links import link_path, linked_path
from kwlsp.pages.reader import Reader
from kwlsp.vfs.files import File


class Links(NamedTuple):
    # These are the `path_hash` of each path that the page may link to, and of each folder around one with a final `/`.
    targets: "array[int]"
    levels_up: int | None  # No link climbs more folders than this, if that is known.


def read_links(reader: Reader, page: File) -> Links:
    copy = find_copy(page.string, None) if page.path.endswith(DOCS_SUFFIX) else None
    written = possible_targets(cut_copy(page.string, copy))
    if written is None:
        string = blank_copy(page.string, copy) if copy else page.string
        written = {link.target for link in parse(string, reader.dialect(page)).links}
    top, folder = reader.top, paths.parent(page.path)
    written_paths = {target.partition("#")[0] for target in written}
    targets: set[int] = set()
    for target in written_paths:
        targets.update(_target_hashes(top, folder, target))
    for target in written:
        # An anchor on a folder is also a link to the folder's README.
        if "#" in target and ".md#" not in target and target[0] != "#":
            targets.update(_hashes(linked_path(reader.files, top, page.path, target) or page.path))
    return Links(array("I", sorted(targets)), most_levels_up(written_paths))


def path_hash(path: str) -> int:
    return zlib.crc32(encoded(paths.composed(path)))


@lru_cache(maxsize=512)  # The pages of one folder link to much the same files.
def _target_hashes(top: str, folder: str, written: str) -> tuple[int, ...]:
    any_page = f"{folder}/"
    linked = link_path(top, any_page, written)
    return _hashes(linked) if linked and linked != any_page else ()


def _hashes(path: str) -> tuple[int, ...]:
    return path_hash(path), *_folder_hashes(paths.parent(path))


@lru_cache(maxsize=64)
def _folder_hashes(folder: str) -> tuple[int, ...]:
    return tuple(map(path_hash, accumulate(f"{part}/" for part in folder.split("/"))))
