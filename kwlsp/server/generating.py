"""Runs the generator for an editor: which books to write, and what to tell or ask the user."""

import itertools
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kwlsp.base import paths, settings
from kwlsp.base.errors import UsageError
from kwlsp.book.mark import is_intact
from kwlsp.book.pages import BOOK_INDEX, DOCS_SUFFIX, KEYWORDS_SUFFIX, page_kind
from kwlsp.diagnostics.outdated_pages import OutdatedPage, outdated_foreign_pages
from kwlsp.generate.book import DEFAULT_FOLDER, FOLDER_INDEX, Book, book_of, page_text
from kwlsp.generate.checkout import unrecoverable
from kwlsp.generate.folder import RefusedError, as_on_disk, configured_folder, site_in
from kwlsp.generate.report import Report
from kwlsp.generate.run import ForeignBookError, generate
from kwlsp.generate.updating import EDITED, LEAKING, RunOptions
from kwlsp.index.indexer import Progress
from kwlsp.index.listener import Listener
from kwlsp.markdown.markup import counted
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.git import GitError
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace

_FAILURES = UsageError, OSError, UnreadableError, GitError
_MOST_NAMED = 3  # A message names no more pages than this.
_OTHER_FOLDER = 'The setting "generate.out" gives the book another folder.'

log = logging.getLogger(__name__)


class Job(NamedTuple):
    book: Book
    settings: settings.Settings
    only: tuple[str, ...] = ()  # If it is empty, the whole book is written.
    is_new: bool = False  # The user has yet to agree to the folder, should it be a documentation site.
    overwrite: frozenset[str] = frozenset()  # The user was asked, and has given up what these pages hold.
    delete: frozenset[str] = frozenset()


class Outcome(NamedTuple):
    message: str
    is_warning: bool = True
    choices: Mapping[str, Job] = {}  # by the title of their button
    advice: str = ""  # This replaces the choices in a client that cannot show them.
    changed: Sequence[str] = ()  # the pages that were written or removed


def jobs_for_all_folders(session: SessionView) -> list[Job]:
    return [job for workspace in session.workspaces.values() for job in _jobs_for_workspace(workspace)]


def jobs_for_folder(uri: str, session: SessionView) -> list[Job]:
    workspace = session.workspaces.get(session.path(uri))
    return _jobs_for_workspace(workspace) if workspace else []


def jobs_for_page(uri: str, session: SessionView) -> list[Job]:
    """A folder's index stands for the folder's files too, so that those without pages get them."""
    page = session.path(uri)
    workspace = session.workspace(page)
    book = book_in_workspace(workspace, page) if workspace else None
    if not workspace or not book:
        return []
    only = [page]
    if paths.name(page) == FOLDER_INDEX:
        folder = paths.join(book.root, paths.relative(paths.parent(page), book.folder))
        only += filter(workspace.files.is_file, (paths.join(folder, name) for name in workspace.files.names(folder)))
    return [_job(workspace, book)._replace(only=tuple(only))]


def book_in_workspace(workspace: Workspace, page: str) -> Book | None:
    """Anyone can write a page's mark, so a book that it places outside the workspace does not count."""
    files = workspace.files
    book = book_of(files, page)
    if book and all(files.inside(path) and files.really_inside(paths.real(path)) for path in (book.root, book.folder)):
        return book
    return None


def outdated_pages(workspace: Workspace) -> list[OutdatedPage]:
    """Return what `generate --check` says of kwlsp's own books. Only if there is none, another generator's counts."""
    jobs = [job for job in _jobs_for_workspace(workspace) if not job.is_new]
    if not jobs:
        return outdated_foreign_pages(workspace)
    pages = []
    for job in jobs:
        try:
            with _saved_workspace(job, Listener()) as saved:
                report = generate(saved, job.book, RunOptions(check=True))
        except (RefusedError, *_FAILURES) as error:
            log.info("the book in %s cannot be checked: %s", job.book.folder, error)
            continue
        pages += [OutdatedPage(page, f"kept, since {why}") for page, why in report.kept.items()]
        pages += [OutdatedPage(page, "to remove") for page in report.removed]
        pages += [OutdatedPage(page, "to write") for page in report.written]
    return pages


def pages_with_own_edits(book: Book, session: SessionView) -> list[str]:
    """Return the unsaved pages that hold nothing but kwlsp's text, both in the editor and on the disk."""
    return [page for page, *texts in _changed_buffers(session, book) if all(map(is_intact, texts))]


def run_job(server: Server, job: Job, report_progress: Callable[[Progress], None], session: SessionView) -> Outcome:
    book = job.book
    unsaved = [page for page, buffer, _ in _changed_buffers(session, book) if not is_intact(buffer)]
    rules = RunOptions(unsaved=unsaved, overwrite=job.overwrite, delete=job.delete)
    try:
        with _saved_workspace(job, Listener(report_progress)) as workspace:
            if job.is_new:
                book = book._replace(folder=configured_folder(workspace))
                if site := site_in(workspace, book.folder):
                    return _ask_about_site(job._replace(book=book, is_new=False), site)
            job = job._replace(book=book, is_new=False, overwrite=frozenset(), delete=frozenset())
            try:
                report = generate(workspace, book, rules, job.only)
            except ForeignBookError as error:
                return _ask_about_foreign_book(workspace, job, error)
            if changed := [*report.written, *report.removed]:
                server.soon(lambda: server.session.files_changed(Changes(moved=changed)))
            for path, why in report.skipped.items():
                log.info("skipped %s: %s", book.name(path), why)
            return _outcome(workspace, job, report)._replace(changed=changed)
    except RefusedError as error:
        return Outcome(f"The book was not generated: {error}.", advice=_OTHER_FOLDER)
    except _FAILURES as error:
        return Outcome(f"The book was not generated: {error}.")


def _saved_workspace(job: Job, listener: Listener) -> Workspace:
    """A book is made from the files as they are on the disk, so it gets a workspace without the editor's buffers."""
    # The editor may not have reported the last change of a settings file yet.
    saved = settings.load(job.book.root)
    if problems := dict.fromkeys(saved.problems + job.settings.problems):
        raise UsageError("; ".join(problems))
    exclude = tuple(dict.fromkeys(job.settings.exclude + saved.exclude))
    return Workspace(job.book.root, replace(job.settings, exclude=exclude), listener)


def _jobs_for_workspace(workspace: Workspace) -> list[Job]:
    """Refresh the book that the settings name, or else all that kwlsp wrote here. If there is none, write one."""
    root, out = workspace.root, workspace.settings.generate.out
    default = Book(root, as_on_disk(workspace.files, paths.absolute(out or DEFAULT_FOLDER, root)))
    books = {}
    for page in [*_telling_pages(workspace), default.folder_page(root, FOLDER_INDEX)]:
        book = book_in_workspace(workspace, page)
        if book and book.root == root and (not out or book.folder == default.folder):
            books[book.folder] = book
    return [_job(workspace, book) for book in books.values()] or [_job(workspace, default)._replace(is_new=True)]


def _telling_pages(workspace: Workspace) -> Iterator[str]:
    """Yield a few pages of each book, even of one that is unfinished or has lost its index."""
    tree = workspace.index.tree
    yield from tree.ending(BOOK_INDEX)
    by_folder = defaultdict[str, dict[object, str]](dict)
    for page in tree.files(KEYWORDS_SUFFIX, DOCS_SUFFIX, whole=(FOLDER_INDEX,)):
        by_folder[paths.parent(page)].setdefault(page_kind(page), page)
    for folder, one_of_each_kind in by_folder.items():
        if paths.parent(folder) not in by_folder:
            yield from one_of_each_kind.values()


def _job(workspace: Workspace, book: Book) -> Job:
    """A book stays with or without copies, as it was made, unless the settings say which."""
    book_settings = workspace.settings if book.root == workspace.root else settings.load(book.root)
    options = book_settings.generate
    source = book.source if options.source is None else options.source
    return Job(Book(book.root, book.folder, source, options.include), book_settings)


def _changed_buffers(session: SessionView, book: Book) -> Iterator[tuple[str, str, str]]:
    """Yield each open page of the book that differs from the disk, with its text in the editor and on the disk."""
    workspace = session.workspace(book.folder)
    for page, buffer in session.buffers.items():
        if workspace and page_kind(page) and paths.within(page, book.folder):
            try:
                saved = page_text(workspace.files.data(page))
            except UnreadableError:
                saved = ""
            if saved != buffer.string:
                yield page, buffer.string, saved


def _ask_about_site(job: Job, site: str) -> Outcome:
    name = job.book.name(job.book.folder)
    message = f"{name} is {site}, whose build would take in the book's pages. Nothing was written."
    advice = f'Set "generate.out" to another folder, or to "{name}" to write there anyway.'
    return Outcome(message, True, _elsewhere(job) | {f"Write to {name}/ Anyway": job}, advice)


def _ask_about_foreign_book(workspace: Workspace, job: Job, error: ForeignBookError) -> Outcome:
    forced = _dry_run(workspace, job)
    overwritten, deleted = list(filter(workspace.files.is_file, forced.written)), forced.removed
    message = f"{error}. Replacing it overwrites {counted(len(overwritten), 'page')} and deletes {len(deleted):,}. "
    if lost := unrecoverable(workspace, sorted([*overwritten, *deleted])):
        message += f"Git cannot bring back {len(lost):,} of them: {_named(job.book, lost)}."
    else:
        message += "Git can bring back all of them."
    replacing = job._replace(overwrite=frozenset(overwritten), delete=frozenset(deleted))
    return Outcome(message, True, _elsewhere(job) | {"Replace It": replacing}, _OTHER_FOLDER)


def _dry_run(workspace: Workspace, job: Job) -> Report:
    """Return what the job would write and remove if it spared no page."""
    workspace.new_revision()
    return generate(workspace, job.book, RunOptions(check=True, force=True), job.only)


def _named(book: Book, pages: Sequence[str]) -> str:
    more = f" and {len(pages) - _MOST_NAMED:,} more" if len(pages) > _MOST_NAMED else ""
    return ", ".join(map(book.name, pages[:_MOST_NAMED])) + more


def _elsewhere(job: Job) -> dict[str, Job]:
    """Offer a folder that does not exist yet, unless the settings have chosen this one."""
    if job.settings.generate.out:
        return {}
    names = itertools.chain(["book"], (f"book-{number}" for number in itertools.count(2)))
    name = next(name for name in names if not os.path.lexists(paths.join(job.book.root, name)))
    return {f"Write to {name}/": job._replace(book=job.book._replace(folder=paths.join(job.book.root, name)))}


def _outcome(workspace: Workspace, job: Job, report: Report) -> Outcome:
    book = job.book
    message = f"{paths.relative(book.folder, paths.parent(book.root))}: {report.outcome()}."
    for page, reason in list(report.kept.items())[:_MOST_NAMED]:
        message += f" Kept {book.name(page)}: {reason}."
    if warning := report.ignored_warning(book.root):
        message += f" Note that {warning}."
    if report.not_checked_out:
        message += f" Note that {report.sparse_warning()}."
    edited = frozenset(page for page, reason in report.kept.items() if reason in (EDITED, LEAKING))
    if not edited:
        return Outcome(message, is_warning=bool(report.kept or warning))
    obsolete = edited.intersection(_dry_run(workspace, job).removed)
    choices = {"Overwrite Edited Pages": job._replace(overwrite=edited - obsolete)} if edited - obsolete else {}
    if obsolete:
        message += (
            f" No longer part of the book, and would be deleted with the edits: {_named(book, sorted(obsolete))}."
        )
        choices[f"Delete {counted(len(obsolete), 'Obsolete Page')}"] = job._replace(delete=obsolete)
    return Outcome(message, True, choices, "Delete an edited page to have the book brought up to date.")
