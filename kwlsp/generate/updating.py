"""Brings single pages up to date, without losing what a person wrote."""

import zlib
from collections.abc import Collection
from enum import Enum
from functools import lru_cache, partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.mark import is_intact, read_mark
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX
from kwlsp.generate.book import Book, book_of, page_text
from kwlsp.generate.file_pages import Subject, docs_page, docs_sections, keyword_file
from kwlsp.generate.graph import Neighbours
from kwlsp.generate.leaks import holds_withheld_text
from kwlsp.generate.merges import is_merge_of_generated
from kwlsp.generate.outline import Outline
from kwlsp.markdown.document import parse
from kwlsp.pages.quoting import copy_for_page
from kwlsp.vfs import writing
from kwlsp.vfs.disk import Node, UnreadableError, digest
from kwlsp.vfs.files import Files
from kwlsp.vfs.git import Git, GitError

EDITED, FOREIGN = "it was edited after it was generated", "kwlsp did not write it"  # `force` overrules these.
LEAKING = f"{EDITED}, and still holds text that may be secret; delete the page, or take that text out"


class PageStatus(Enum):
    CURRENT = "current"
    WRITTEN = "written"  # In a run that only checks, it would be written.
    REMOVED = "removed"
    KEPT = "kept"  # It is out of date, but may not or cannot be changed.
    NOT_SELECTED = "not selected"  # It is out of date, but the run was limited to other pages.


class PageChange(NamedTuple):
    """None stands for a page that does not exist."""

    before: bytes | None
    after: bytes | None


class Update(NamedTuple):
    page: str
    status: PageStatus
    why: str = ""  # why it was kept
    checksum: int = 0  # This is the CRC of the bytes that were written.
    change: PageChange | None = None  # It is set only with `RunOptions.diff`.


class RunOptions(NamedTuple):
    check: bool = False  # whether only to report what would change
    force: bool = False  # whether to replace pages that were edited, or that kwlsp did not write
    unsaved: Collection[str] = ()  # pages with changes in an editor
    overwrite: Collection[str] = ()  # pages that may be written as with `force`
    delete: Collection[str] = ()  # pages that may be removed as with `force`
    tracked_only: bool = False  # whether to document only the files that were added to git
    diff: bool = False  # whether to report each page's old and new content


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


class Updater(NamedTuple):
    files: Files
    git: Git
    book: Book
    options: RunOptions

    def update(self, page: str, text: str, selected: bool = True, subject_sum: str = "") -> Update:
        text = self.book.marked(page, text, subject_sum)
        data = text.encode()
        try:
            before = self._content(page)
            if before is not None and (before == data or page_text(before) == text):
                return Update(page, PageStatus.CURRENT)
            if not selected:
                return Update(page, PageStatus.NOT_SELECTED)
            if why := self._reason_to_keep(page, before, text):
                return Update(page, PageStatus.KEPT, why)
            if not self.options.check:
                writing.write(self.files, page, data, before)
        except (OSError, UnreadableError, GitError) as error:
            return _failed(page, error) if selected else Update(page, PageStatus.NOT_SELECTED)
        change = PageChange(before, data) if self.options.diff else None
        return Update(page, PageStatus.WRITTEN, checksum=zlib.crc32(data), change=change)

    def remove(self, page: str) -> Update:
        """Remove a page, and the folders that this empties."""
        try:
            before = self._content(page)
            if why := self._reason_to_keep(page, before, ""):
                return Update(page, PageStatus.KEPT, why)
            if not self.options.check:
                writing.remove_file(self.files, page, self.book.folder)
        except (OSError, UnreadableError, GitError) as error:
            return _failed(page, error)
        return Update(page, PageStatus.REMOVED, change=PageChange(before, None) if self.options.diff else None)

    def update_subject(self, task: SubjectTask) -> SubjectResult:
        book, path = self.book, task.outline.path
        docs, keywords = book.page(path, DOCS_SUFFIX), book.page(path, KEYWORDS_SUFFIX)
        file = self.files.read(path)
        # Only the text that was outlined has been searched for secrets, so no other text may be copied.
        if not file or digest(file.string) != task.outline.checksum:
            kept = Update(docs, PageStatus.KEPT, "its subject changed meanwhile; run again")
            return SubjectResult(path, [kept], set())
        copy = copy_for_page(file, task.outline.subject_sum)
        subject = Subject(path, file.string, copy, *task.outline.unpack(), task.neighbours)
        update = partial(self.update, selected=task.selected, subject_sum=task.outline.subject_sum)
        sections = docs_sections(book, subject)
        docs_update = update(docs, docs_page(book, subject, sections))
        anchors = None  # If the old docs page stays, the keyword file may link only to the anchors that it has.
        if docs_update.status in (PageStatus.KEPT, PageStatus.NOT_SELECTED):
            anchors = parse(old.string).anchors if (old := self.files.read(docs)) else {}

        def exists(anchor: str) -> bool:
            return anchors is None or anchor in anchors

        updates = [docs_update]
        if task.outline.has_entries:
            updates.append(update(keywords, keyword_file(book, subject, sections, exists)))
        elif anchors is None and self.files.node(keywords):  # An old docs page that stays still links to it.
            updates.append(self.remove(keywords) if task.selected else Update(keywords, PageStatus.NOT_SELECTED))
        return SubjectResult(path, updates, {item.anchor for item in subject.items if not exists(item.anchor)})

    def _content(self, page: str) -> bytes | None:
        if self.files.listing(paths.parent(page)).get(paths.name(page)) is Node.SYMLINK:
            raise UnreadableError("it is a symbolic link")
        return self.files.data(page) if self.files.node(page) else None

    def _reason_to_keep(self, page: str, before: bytes | None, new_text: str) -> str | None:
        if page in self.options.unsaved:
            return "it has unsaved changes"
        given_up = self.options.overwrite if new_text else self.options.delete
        if before is None or self.options.force or page in given_up:
            return None
        text = page_text(before)
        mark = read_mark(text)
        if not mark:
            return FOREIGN
        if not is_intact(text) and not is_merge_of_generated(self.git, page, text, new_text):
            return LEAKING if holds_withheld_text(self.files, self.book, page, text, new_text) else EDITED
        other = book_of(self.files, page) if mark.page != paths.relative(page, self.book.folder) else None
        return "it belongs to another book" if other and other.folder != self.book.folder else None


def update_subjects(
    boundary: tuple[str, ...], git: Git, book: Book, options: RunOptions, tasks: list[SubjectTask]
) -> list[SubjectResult]:
    """Update the two pages of each subject. This runs in a worker process."""
    files = _files(boundary)
    files.new_revision()
    return [*map(Updater(files, git, book, options).update_subject, tasks)]


def _failed(page: str, error: Exception) -> Update:
    reason = error.strerror if isinstance(error, OSError) else None
    return Update(page, PageStatus.KEPT, (reason or str(error)).lower())


@lru_cache(maxsize=1)
def _files(boundary: tuple[str, ...]) -> Files:
    return Files(boundary)
