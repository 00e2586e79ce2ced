"""Brings single pages up to date, without losing what a person wrote."""

import zlib
from collections.abc import Collection
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX
from kwlsp.generate.book import Book, book_of
from kwlsp.generate.file_pages import Subject, docs_page, docs_sections, keyword_file
from kwlsp.generate.graph import Neighbours
from kwlsp.generate.mark import as_written, read_mark
from kwlsp.generate.outline import Outline
from kwlsp.markdown.document import parse
from kwlsp.vfs import writing
from kwlsp.vfs.files import Files, Node, UnreadableError, digest

EDITED, FOREIGN = "it was edited after it was generated", "kwlsp did not write it"  # `force` overrules these.


class PageStatus(Enum):
    CURRENT = "current"
    WRITTEN = "written"  # or would be, if only checking
    REMOVED = "removed"
    KEPT = "kept"  # out of date, but it may not or cannot be changed
    NOT_SELECTED = "not selected"  # out of date, but the run was limited to other pages


class Update(NamedTuple):
    page: str
    status: PageStatus
    why: str = ""  # why it was kept
    checksum: int = 0  # of what was written


class Rules(NamedTuple):
    check: bool = False
    force: bool = False
    unsaved: Collection[str] = ()  # pages with changes in an editor


class SubjectTask(NamedTuple):
    outline: Outline
    neighbours: Neighbours
    selected: bool

    def __repr__(self) -> str:
        """The pool logs this when a task fails."""
        return self.outline.path


class SubjectResult(NamedTuple):
    subject: str
    pages: list[Update]
    missing_anchors: set[str]  # the anchors that its docs page lacks


def update_subjects(
    boundary: tuple[str, ...], book: Book, rules: Rules, tasks: list[SubjectTask]
) -> list[SubjectResult]:
    """Update the two pages of each subject. This runs in a worker process."""
    files = _files(boundary)
    files.new_revision()
    return [_update_subject(files, book, rules, task) for task in tasks]


def update(files: Files, book: Book, rules: Rules, page: str, text: str, selected: bool = True) -> Update:
    data = book.marked(page, text)
    try:
        before = _content(files, page)
        if before is not None and as_written(before) == data:
            return Update(page, PageStatus.CURRENT)
        if not selected:
            return Update(page, PageStatus.NOT_SELECTED)
        if why := _reason_to_keep(files, book, rules, page, before):
            return Update(page, PageStatus.KEPT, why)
        if not rules.check:
            writing.write(files, page, data, before)
    except (OSError, UnreadableError) as error:
        return _failed(page, error) if selected else Update(page, PageStatus.NOT_SELECTED)
    return Update(page, PageStatus.WRITTEN, checksum=zlib.crc32(data))


def remove(files: Files, book: Book, rules: Rules, page: str) -> Update:
    """Remove a page, and the folders that this empties."""
    try:
        if why := _reason_to_keep(files, book, rules, page, _content(files, page)):
            return Update(page, PageStatus.KEPT, why)
        if not rules.check:
            writing.remove_file(files, page, book.folder)
    except (OSError, UnreadableError) as error:
        return _failed(page, error)
    return Update(page, PageStatus.REMOVED)


def _update_subject(files: Files, book: Book, rules: Rules, task: SubjectTask) -> SubjectResult:
    path = task.outline.path
    docs, keywords = book.page(path, DOCS_SUFFIX), book.page(path, KEYWORDS_SUFFIX)
    file = files.read(path)
    if not file or digest(file.string) != task.outline.checksum:  # It may hold a secret by now.
        return SubjectResult(path, [Update(docs, PageStatus.KEPT, "its subject changed meanwhile; run again")], set())
    subject = Subject(path, file.string, *task.outline.unpack(), task.neighbours)
    sections = docs_sections(book, subject)
    docs_update = update(files, book, rules, docs, docs_page(book, subject, sections), task.selected)
    anchors = None  # If the old docs page stays, the keyword file may link only to the anchors that it has.
    if docs_update.status in (PageStatus.KEPT, PageStatus.NOT_SELECTED):
        anchors = parse(old.string).anchors if (old := files.read(docs)) else {}

    def exists(anchor: str) -> bool:
        return anchors is None or anchor in anchors

    keywords_update = update(files, book, rules, keywords, keyword_file(book, subject, sections, exists), task.selected)
    return SubjectResult(
        path, [docs_update, keywords_update], {item.anchor for item in subject.items if not exists(item.anchor)}
    )


def _content(files: Files, page: str) -> bytes | None:
    if files.listing(paths.parent(page)).get(paths.name(page)) is Node.SYMLINK:
        raise UnreadableError("it is a symbolic link")
    return files.data(page) if files.node(page) else None


def _reason_to_keep(files: Files, book: Book, rules: Rules, page: str, before: bytes | None) -> str | None:
    if page in rules.unsaved:
        return "it has unsaved changes"
    if before is None or rules.force:
        return None
    mark = read_mark(before)
    if not mark or not mark.intact:
        return EDITED if mark else FOREIGN
    other = book_of(files, page) if mark.page != paths.relative(page, book.folder) else None
    return "it belongs to another book" if other and other.folder != book.folder else None


def _failed(page: str, error: Exception) -> Update:
    return Update(page, PageStatus.KEPT, str(error.strerror if isinstance(error, OSError) else error).lower())


@lru_cache(maxsize=1)
def _files(boundary: tuple[str, ...]) -> Files:
    return Files(boundary)
