"""The commands `kwlsp.generate` and `kwlsp.regeneratePage`, and the code action that runs the second."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types

from kwlsp.base import paths, settings
from kwlsp.base.text import decode, normalize
from kwlsp.book.pages import page_kind
from kwlsp.index.index import Listener
from kwlsp.index.indexer import Progress
from kwlsp.server.progress import Phase, request_progress
from kwlsp.server.server import Server
from kwlsp.server.view import RequestedFile, SessionView
from kwlsp.vfs.files import UnreadableError
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kwlsp.generate.book import Book

_PHASES = {"outlines": Phase("reading files", 0, 50), "pages": Phase("writing pages", 50, 100)}
_MOST_NAMED = 3  # A message names no more pages than this.


class _GenerateJob(NamedTuple):
    book: "Book"
    settings: settings.Settings
    unsaved: list[str]  # These pages have edits in the editor, and are kept.
    only: list[str]  # If it is empty, the whole book is written.


def register(server: Server) -> None:
    one_at_a_time = asyncio.Lock()

    async def run_jobs(plan: Callable[[SessionView], list[_GenerateJob]], if_none: str) -> None:
        async with one_at_a_time:
            jobs = await server.run(plan)
            if not jobs:
                server.warn(if_none)
                return
            with request_progress(server, "Generating the book", _PHASES) as bar:
                bar.begin()
                for job in jobs:
                    await server.run(partial(_generate, server, job, bar.report))

    @server.command("kwlsp.generate")
    async def generate(uri: Any = None, *_: Any) -> None:
        if uri:
            await run_jobs(lambda session: _jobs_for_folder(session, str(uri)), f"{uri} is not a workspace folder.")
        else:
            await run_jobs(_jobs_for_all_folders, "Open a folder to generate its book.")

    @server.command("kwlsp.regeneratePage")
    async def regenerate_page(uri: Any = "", *_: Any) -> None:
        await run_jobs(lambda session: _jobs_for_page(session, str(uri)), "This is not a page that kwlsp wrote.")

    server.action_providers.append(_regenerate_action)


def _regenerate_action(session: SessionView, document: RequestedFile) -> list[types.CodeAction]:
    if not page_kind(document.path) or not _book_of(document.workspace, document.path):
        return []
    title = "Regenerate this page"
    command = types.Command(title, "kwlsp.regeneratePage", arguments=[session.uri(document.path)])
    return [types.CodeAction(title, kind=types.CodeActionKind.Source, command=command)]


def _jobs_for_all_folders(session: SessionView) -> list[_GenerateJob]:
    return [job for workspace in session.workspaces.values() for job in _jobs_for_workspace(workspace)]


def _jobs_for_folder(session: SessionView, uri: str) -> list[_GenerateJob]:
    workspace = session.workspaces.get(session.path(uri))
    return _jobs_for_workspace(workspace) if workspace else []


def _jobs_for_workspace(workspace: Workspace) -> list[_GenerateJob]:
    """The books that kwlsp wrote here are refreshed as they were made. If there is none, a new one is written."""
    from kwlsp.generate.book import BOOK_INDEX, DEFAULT_FOLDER, FOLDER_INDEX, Book

    root = workspace.root
    default = Book(root, paths.join(root, DEFAULT_FOLDER))
    books = {}
    for page in [*workspace.index.tree.ending(BOOK_INDEX), default.folder_page(root, FOLDER_INDEX)]:
        book = _book_of(workspace, page)
        if book and book.root == root:
            books[book.folder] = book
    return [_job(workspace, book, []) for book in books.values() or [default]]


def _jobs_for_page(session: SessionView, uri: str) -> list[_GenerateJob]:
    page = session.path(uri)
    workspace = session.workspace(page)
    book = _book_of(workspace, page) if workspace else None
    return [_job(workspace, book, [page])] if workspace and book else []


def _book_of(workspace: Workspace, page: str) -> "Book | None":
    """Anyone can write a page's mark, so a book that it places outside the workspace does not count."""
    from kwlsp.generate.book import book_of

    files = workspace.files
    book = book_of(files, page)
    if book and all(files.inside(path) and files.really_inside(paths.real(path)) for path in (book.root, book.folder)):
        return book
    return None


def _job(workspace: Workspace, book: "Book", only: list[str]) -> _GenerateJob:
    unsaved = [page for page in workspace.files.buffers if page_kind(page) and not _is_saved(workspace, page)]
    book_settings = workspace.settings if book.root == workspace.root else settings.load(book.root).settings
    return _GenerateJob(book, book_settings, unsaved, only)


def _is_saved(workspace: Workspace, page: str) -> bool:
    try:
        saved = decode(workspace.files.data(page))
    except UnreadableError:
        return False
    return saved is not None and normalize(saved.string) == workspace.files.buffers[page].string


def _generate(server: Server, job: _GenerateJob, report_progress: Callable[[Progress], None], _: SessionView) -> None:
    """A book is made from the files as they are on the disk, so it gets a workspace without the editor's buffers."""
    from kwlsp.generate.run import RefusedError, generate
    from kwlsp.generate.updating import Rules

    book = job.book
    try:
        loaded = settings.load(book.root)
        if loaded.unreadable:  # Going on might copy files that the settings exclude.
            raise RefusedError("; ".join(loaded.problems))
        with Workspace(book.root, job.settings, Listener(report_progress)) as workspace:
            report = generate(workspace, book, Rules(unsaved=job.unsaved), job.only)
    except (RefusedError, OSError) as error:
        server.warn(f"`kwlsp generate` could not run: {error}.")
        return
    if report.written or report.removed:
        server.soon(lambda: server.session.files_changed(Changes(moved=[*report.written, *report.removed])))
    message = f"{paths.relative(book.folder, paths.parent(book.root))}: {report.outcome()}."
    for verb, reasons in (("Kept", report.kept), ("Skipped", report.skipped)):
        for path, reason in list(reasons.items())[:_MOST_NAMED]:
            message += f" {verb} {book.name(path)}: {reason}."
    if report.kept:
        server.warn(f"{message} On the command line, `kwlsp generate --force` overwrites edited pages.")
    else:
        server.tell(message)
