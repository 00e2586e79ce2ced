"""The commands `kwlsp.generate` and `kwlsp.regeneratePage`, and the code actions that run the second."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.book.mark import read_mark
from kwlsp.book.pages import page_kind
from kwlsp.diagnostics.freshness import RUN_GENERATE
from kwlsp.server.diagnostics import REGENERATE, diagnostic, page_findings
from kwlsp.server.outdated_pages import OutdatedPages
from kwlsp.server.progress import Phase, request_progress
from kwlsp.server.server import Server, as_plain_message
from kwlsp.server.view import RequestedFile, SessionView

if TYPE_CHECKING:  # The generator is slow to import, so that waits until it is needed.
    from kwlsp.server.generating import Job, Outcome

_PHASES = {"outlines": Phase("reading files", 0, 50), "pages": Phase("writing pages", 50, 100)}


class _Runner:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._one_at_a_time = asyncio.Lock()
        self._unfinished: list[Job] = []  # These are running, or waiting for their turn.
        self._outdated = OutdatedPages(server)

    async def run_all(self, plan: Callable[[SessionView], list["Job"]], if_none: str) -> None:
        jobs = await self._server.run(plan)
        if not jobs:
            self._server.warn(if_none)
        # No job waits for another's question, which may never be answered.
        await asyncio.gather(*map(self._run, jobs))

    async def _run(self, job: "Job | None") -> None:
        """A job that is asked for again before it has finished, as by a double click, runs once."""
        while job and job not in self._unfinished:
            self._unfinished.append(job)
            try:
                async with self._one_at_a_time, self._outdated.paused():
                    outcome = await self._generate(await self._with_own_edits_saved(job))
                    self._outdated.forget(set(outcome.changed))
            finally:
                self._unfinished.remove(job)
            job = await self._show(outcome)

    async def _generate(self, job: "Job") -> "Outcome":
        from kwlsp.server.generating import run_job

        with request_progress(self._server, "Generating the book", _PHASES) as bar:
            bar.begin()
            try:
                return await self._server.run(partial(run_job, self._server, job, bar.report))
            except asyncio.CancelledError:
                self._server.warn("Generating was cancelled, so the book may be unfinished. Generate it again.")
                raise

    async def _with_own_edits_saved(self, job: "Job") -> "Job":
        """A rename leaves kwlsp's edits unsaved, and they would conflict with the pages that the job writes."""
        from kwlsp.server.generating import pages_with_own_edits

        server = self._server
        can_save = server.session.supports_experimental("savePages")
        pages = await server.run(partial(pages_with_own_edits, job.book)) if can_save else []
        if not pages:
            return job
        with contextlib.suppress(JsonRpcException):
            await server.protocol.send_request_async("kwlsp/savePages", {"uris": [*map(server.session.uri, pages)]})
        # Saving may run a formatter, whose changes are no person's either.
        return job._replace(overwrite=job.overwrite.union(pages), delete=job.delete.union(pages))

    async def _show(self, outcome: "Outcome") -> "Job | None":
        """Show a job's outcome, and return the job that the user chooses to follow it."""
        server = self._server
        if not (outcome.choices and server.session.supports("window.show_message")):
            (server.warn if outcome.is_warning else server.tell)(f"{outcome.message} {outcome.advice}".rstrip())
            return None
        message = f"kwlsp: {as_plain_message(outcome.message)}"
        buttons = [types.MessageActionItem(title) for title in outcome.choices]
        try:
            answer = await server.window_show_message_request_async(
                types.ShowMessageRequestParams(types.MessageType.Warning, message, buttons)
            )
        except JsonRpcException:
            return None
        return outcome.choices.get(answer.title) if answer else None


def register(server: Server) -> None:
    runner = _Runner(server)

    @server.command("kwlsp.generate")
    async def generate(uri: Any = None, *_: Any) -> None:
        from kwlsp.server.generating import jobs_for_all_folders, jobs_for_folder

        if uri:
            await runner.run_all(partial(jobs_for_folder, str(uri)), f"{uri} is not a workspace folder.")
        else:
            await runner.run_all(jobs_for_all_folders, "Open a folder to generate its book.")

    @server.command("kwlsp.regeneratePage")
    async def regenerate_page(uri: Any = "", *_: Any) -> None:
        from kwlsp.server.generating import jobs_for_page

        await runner.run_all(partial(jobs_for_page, str(uri)), "This is not a page that kwlsp wrote.")

    server.action_providers.append(_regenerate_action)


def _regenerate_action(session: SessionView, document: RequestedFile) -> list[types.CodeAction]:
    """It is a quick fix where it mends a finding, and otherwise a source action."""
    workspace, path = document.workspace, document.path
    if not page_kind(path) or not read_mark(document.file.string):
        return []
    from kwlsp.server.generating import book_in_workspace

    if not book_in_workspace(workspace, path):
        return []
    title = REGENERATE
    command = types.Command(title, "kwlsp.regeneratePage", arguments=[session.uri(path)])
    mended = [finding for finding in page_findings(workspace, path) if RUN_GENERATE in finding.message]
    if not mended:
        return [types.CodeAction(title, types.CodeActionKind.Source, command=command)]
    diagnostics = [diagnostic(session, finding, workspace.settings.severity) for finding in mended]
    return [types.CodeAction(title, types.CodeActionKind.QuickFix, diagnostics, is_preferred=True, command=command)]
