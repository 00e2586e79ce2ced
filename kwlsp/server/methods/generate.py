"""The commands `kwlsp.generate` and `kwlsp.regeneratePage`, and the code action that runs the second."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.base import paths, settings
from kwlsp.base.text import decode, normalize
from kwlsp.book.pages import page_kind
from kwlsp.index.index import Listener
from kwlsp.index.indexer import Progress
from kwlsp.server.server import Server
from kwlsp.server.session import Document, Session
from kwlsp.vfs.files import UnreadableError
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kwlsp.generate.book import Book

_STAGES = {"outlines": ("reading files", 0), "pages": ("writing pages", 50)}
_EVERY = 0.2  # seconds
_NAMED = 3  # pages, in one message


class _Order(NamedTuple):
    book: "Book"
    settings: settings.Settings
    unsaved: list[str]
    only: list[str]


def register(server: Server) -> None:
    session, turn = server.session, asyncio.Lock()

    async def serve(plan: Callable[[], list[_Order]], otherwise: str) -> None:
        async with turn, _progress(server) as progress:
            orders = await server.run(plan)
            for order in orders:
                await asyncio.to_thread(_carry_out, server, order, progress)
        if not orders:
            server.warn(otherwise)

    @server.command("kwlsp.generate")
    async def generate(*uris: Any) -> None:
        problem = f"{uris[0]} is not a workspace folder." if uris else "Open a folder to generate its book."
        await serve(lambda: _for_folders(session, [str(uri) for uri in uris[:1] if uri]), problem)

    @server.command("kwlsp.regeneratePage")
    async def regenerate_page(*uris: Any) -> None:
        await serve(lambda: _for_page(session, str(uris[0])) if uris else [], "This is not a page that kwlsp wrote.")

    server.actions.append(lambda document: _actions(session, document))


def _actions(session: Session, document: Document) -> list[types.CodeAction]:
    if not page_kind(document.path) or not _book_of(document.workspace, document.path):
        return []
    title = "Regenerate this page"
    command = types.Command(title, "kwlsp.regeneratePage", arguments=[session.uri(document.path)])
    return [types.CodeAction(title, kind=types.CodeActionKind.Source, command=command)]


def _for_folders(session: Session, uris: list[str]) -> list[_Order]:
    """Each folder's own books as they were made, else a new one."""
    from kwlsp.generate.book import BOOK_INDEX, DEFAULT_FOLDER, FOLDER_INDEX, Book

    orders: list[_Order] = []
    for root, workspace in session.workspaces.items():
        if not uris or session.path(uris[0]) == root:
            default = Book(root, paths.join(root, DEFAULT_FOLDER))
            pages = [*workspace.index.tree.ending(BOOK_INDEX), default.folder_page(root, FOLDER_INDEX)]
            found = (_book_of(workspace, page) for page in pages)
            books = {book.folder: book for book in found if book and book.root == root}
            orders += (_order(workspace, book, []) for book in books.values() or [default])
    return orders


def _for_page(session: Session, uri: str) -> list[_Order]:
    page = session.path(uri)
    workspace = session.workspace(page)
    book = _book_of(workspace, page) if workspace else None
    return [_order(workspace, book, [page])] if workspace and book else []


def _book_of(workspace: Workspace, page: str) -> "Book | None":
    """A mark is anyone's text, and may not lead out of the workspace."""
    from kwlsp.generate.book import book_of

    book = book_of(workspace.files, page)
    places = (book.root, book.folder) if book else ()
    inside = all(workspace.files.inside(path) and workspace.files.really_inside(paths.real(path)) for path in places)
    return book if inside else None


def _order(workspace: Workspace, book: "Book", only: list[str]) -> _Order:
    def is_saved(page: str) -> bool:
        try:
            saved = decode(workspace.files.data(page))
        except UnreadableError:
            return False
        return saved is not None and normalize(saved.string) == workspace.files.buffers[page].string

    unsaved = [page for page in workspace.files.buffers if page_kind(page) and not is_saved(page)]
    own = workspace.settings if book.root == workspace.root else settings.load(book.root).settings
    return _Order(book, own, unsaved, only)


def _carry_out(server: Server, order: _Order, progress: Callable[[Progress], None]) -> None:
    """On a thread of its own, and so with a Workspace of its own."""
    from kwlsp.generate.run import RefusedError, generate
    from kwlsp.generate.updating import Rules

    book = order.book
    try:
        if (loaded := settings.load(book.root)).unreadable:  # going on might copy files that it excludes
            raise RefusedError("; ".join(loaded.problems))
        with Workspace(book.root, order.settings, Listener(progress)) as workspace:
            report = generate(workspace, book, Rules(unsaved=order.unsaved), order.only)
    except (RefusedError, OSError) as error:
        server.warn(f"`kwlsp generate` could not run: {error}.")
        return
    if report.written or report.removed:
        server.post(lambda: server.session.changed(Changes(moved=[*report.written, *report.removed])))
    message = f"{paths.relative(book.folder, paths.parent(book.root))}: {report.outcome()}."
    for verb, found in (("Kept", report.kept), ("Skipped", report.skipped)):
        message += "".join(f" {verb} {book.name(path)}: {why}." for path, why in list(found.items())[:_NAMED])
    if report.kept:
        server.warn(f"{message} On the command line, `kwlsp generate --force` overwrites edited pages.")
    else:
        server.tell(message)


@contextlib.asynccontextmanager
async def _progress(server: Server) -> AsyncIterator[Callable[[Progress], None]]:
    """Gives a function that any thread may call."""
    token, shown, last = f"kwlsp-{uuid.uuid4()}", False, 0.0
    if server.supports("window.work_done_progress"):
        with contextlib.suppress(JsonRpcException):
            await server.window_work_done_progress_create_async(types.WorkDoneProgressCreateParams(token))
            shown = True

    def send(value: object) -> None:
        if shown:
            server.soon(lambda: server.progress(types.ProgressParams(token, value)))

    def report(at: Progress) -> None:
        nonlocal last
        if time.monotonic() > last + _EVERY:
            last, (label, start) = time.monotonic(), _STAGES[at.stage]
            message, percentage = f"{label} {at.done:,}/{at.total:,}", start + 50 * at.done // at.total
            send(types.WorkDoneProgressReport(message=message, percentage=percentage))

    send(types.WorkDoneProgressBegin(title="Generating the book", percentage=0))
    try:
        yield report
    finally:
        send(types.WorkDoneProgressEnd())
