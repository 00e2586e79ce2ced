"""The three stages of the index read the entries of keyword files, the declarations of sources, and links."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import ascii_words
from kwlsp.book.copies import blank_copy, find_copy
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.index.batches import PackedOutput, pack_output
from kwlsp.index.declarations import read_declarations
from kwlsp.index.store import Member, Output, posting
from kwlsp.markdown.document import parse
from kwlsp.markdown.targets import most_levels_up, possible_targets
from kwlsp.pages.links import link_path, linked_path
from kwlsp.pages.origin import Origin
from kwlsp.pages.reader import Bounds, Reader
from kwlsp.vfs.dependencies import dependencies_of, provisional_dependencies
from kwlsp.vfs.files import File

Job = Callable[[Reader, list[str]], Output]


class Stage(NamedTuple):
    name: str
    job: Job  # It is sent to a worker, so it must pickle.
    batch: int  # A batch has this many files on average, and a change to one of them reads them all again.
    variant: str = ""  # The results depend on this besides the files.
    step: str = ""  # Progress is reported under this name, if there is one.
    interval: float = 10.0  # Results are stored only every so many seconds, as that rewrites most names' postings.
    small: int = 2_000_000  # Up to this many bytes are read sooner than a worker starts.

    @property
    def label(self) -> str:
        return self.step or self.name


def read_batch(bounds: Bounds, job: Job, batch: list[str], reader: Reader | None = None) -> PackedOutput:
    """Run a job, and record what it looked at. A worker passes no reader."""
    reader = reader or _worker_reader(bounds)
    reader.new_revision()
    output = job(reader, batch)
    dependencies = provisional_dependencies(batch) if output.is_provisional else dependencies_of(reader.files)
    return pack_output(output, dependencies)


def post(output: Output, keys: set[str], page: bytes) -> None:
    """Add a page's `posting` under each key."""
    postings = output.postings
    for key in keys:
        postings[key].append(page)


def _keywords(reader: Reader, batch: list[str]) -> Output:
    output = Output()
    page_counts, entry_counts = Counter[str](), Counter[str]()  # by book
    for path in batch:
        file = reader.files.read(path)
        keywords = reader.keywords(file) if file else None
        chain = reader.chain(path)
        if not file or not keywords or not chain:
            continue
        names = set(keywords.names)
        # Only a page about a page has template words, and only its origin tells which they are.
        if chain.pages and (origin := reader.origin(path)):
            template_words = _absent_from(origin, names)
            names -= template_words
            post(output, template_words, posting(path, is_template_word=True))
        post(output, names, posting(path))
        output.members.append(Member(path, reader.source_path(path)))
        page_counts[chain.book] += 1
        entry_counts[chain.book] += len(keywords.names)
    output.data = json.dumps({book: (page_counts[book], entry_counts[book]) for book in page_counts}).encode()
    return output


def _links(reader: Reader, batch: list[str]) -> Output:
    """Post each page under every path that it may link to. A few too many do no harm, as the caller reads the pages."""
    output = Output()
    for path in batch:
        file = reader.files.read(path)
        if not file:
            continue
        copy = find_copy(file.string, None) if page_kind(path) is PageKind.DOCS else None
        string = blank_copy(file.string, copy) if copy else file.string
        targets = possible_targets(string)
        if targets is None:
            targets = {link.target for link in parse(string, reader.dialect(file)).links}
        folder, own_key = paths.parent(path), paths.composed(reader.relative(path))
        keys = {_link_key(reader.top, reader.root, folder, target) for target in targets if not target.startswith("#")}
        keys.update(_folder_page_keys(reader, path, targets))
        post(output, {key for key in keys if key and key != own_key}, posting(path))
        levels_up = most_levels_up(targets)
        output.members.append(Member(path, data="" if levels_up is None else str(levels_up)))
    return output


KEYWORDS = Stage("keywords", _keywords, 192)
DECLARATIONS = Stage("declarations", read_declarations, 16, interval=5.0)  # It needs the origins that KEYWORDS finds.
LINKS = Stage("links", _links, 256)
STAGES = KEYWORDS, DECLARATIONS, LINKS


@lru_cache(maxsize=1)
def _worker_reader(bounds: Bounds) -> Reader:
    return Reader(bounds)


@lru_cache(maxsize=512)  # The pages of one folder link to much the same files.
def _link_key(top: str, root: str, folder: str, target: str) -> str | None:
    any_page = f"{folder}/"
    linked = link_path(top, any_page, target)
    return paths.composed(paths.relative(linked, root)) if linked and linked != any_page else None


def _folder_page_keys(reader: Reader, page: str, targets: set[str]) -> Iterator[str]:
    """An anchor on a folder is also a link to the folder's README."""
    for target in targets:
        if "#" in target and ".md#" not in target and target[0] != "#":
            yield paths.composed(reader.relative(linked_path(reader.files, reader.top, page, target) or page))


def _absent_from(origin: Origin, names: set[str]) -> set[str]:
    """A plain identifier must occur as a whole word. Any other name may occur anywhere in the text."""
    not_words = names - origin.file.parsed(_words, origin.string)
    return {name for name in not_words if (name.isascii() and name.isidentifier()) or name not in origin.string}


def _words(_: File, string: str) -> set[str]:
    return set(ascii_words(string))
