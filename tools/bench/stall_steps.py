"""The steps that measure how long the user waits while the server does slow work."""

import time
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from statistics import mode

from tools.bench.command_steps import copy_of_sources
from tools.bench.installation import Installation
from tools.bench.questions import ENTRY_COLUMN, KeywordEntry, Questions
from tools.bench.server_steps import class_declaration
from tools.bench.stopwatch import PULL_CAPABILITIES, Figures, TimedServer, require, timed
from tools.client import TIMEOUT, Request, file_move, position
from tools.flawed_book import keyword_file

PAUSE = 0.02  # This many seconds pass between a hover's answer and the next hover.
EDIT_SECONDS = 2  # This many pass between finding one edit and making the next.


def indexing(kwlsp: Installation, questions: Questions) -> Figures:
    with kwlsp.with_empty_cache().serve() as server:
        entry = _open_and_hover(server, questions.classes[0])
        return {"stall-indexing": _slowest_hover(server, entry, server.indexed.is_set)}


def edits_while_indexing(kwlsp: Installation, questions: Questions) -> Figures:
    """Add a class to a source on disk, again and again, and wait each time until a search finds it."""
    source = questions.classes[0].definition
    assert source
    original = source.file.read_bytes()
    times: list[float] = []
    try:
        with kwlsp.with_empty_cache().serve() as server:
            while not server.indexed.wait(EDIT_SECONDS) or not times:
                name = f"AddedWhileIndexing{len(times)}"
                source.file.write_bytes(original + class_declaration(source.file, name))
                with timed(times):
                    while not any(symbol["name"] == name for symbol in server.symbols(name)):
                        require(server.elapsed() < TIMEOUT, f"{name} was never found")
                        time.sleep(5 * PAUSE)
    finally:
        source.file.write_bytes(original)
    return {"edit-while-indexing": max(times)}


def move(kwlsp: Installation, questions: Questions) -> Figures:
    """Ask for the edits that moving `docs/` needs: alone, beside hovers, and to cancel it. Nothing is moved on disk."""
    kwlsp.ensure_index()
    params = file_move(kwlsp.root / "docs", kwlsp.root / "manual" / "pages")
    with kwlsp.serve() as server:
        server.wait_until_idle()
        entry = _open_and_hover(server, questions.classes[0])
        durations: list[float] = []
        with timed(durations):
            require(server.request("workspace/willRenameFiles", params), "moving docs/ needs no edits")
        during = _slowest_hover_during(server, entry, server.send_request("workspace/willRenameFiles", params))
        request = server.send_request("workspace/willRenameFiles", params)
        time.sleep(durations[0] / 10)
        server.cancel(request)
        after_cancel = _slowest_hover(server, entry, request.done)
    return {"move-folder": durations[0], "stall-move": during, "stall-cancel": after_cancel}


def large_page(kwlsp: Installation, questions: Questions) -> Figures:
    """Open an unsaved page with 1 MB of broken links, and then type in it."""
    kwlsp.ensure_index()
    page = kwlsp.root / "docs" / "unsaved_docs.md"
    text = "".join(f"- [link {number:05}](gone/page-{number:05}.md)\n" for number in range(28_000))
    with kwlsp.serve() as server:
        server.wait_until_idle()
        entry = _open_and_hover(server, questions.classes[0])
        server.open(page, text)
        opening = _slowest_hover(server, entry, lambda: _has_published(server, page, "page-00000.md"))
        server.insert(page, 0, 0, "- [typed](typed.md)\n")
        typing = _slowest_hover(server, entry, lambda: _has_published(server, page, "typed.md"))
    return {"stall-open": opening, "stall-typing": typing}


def workspace_requests(kwlsp: Installation, questions: Questions) -> Figures:
    """Ask for the references of the most listed name, and for the findings of all pages."""
    kwlsp.ensure_index()
    with kwlsp.serve(PULL_CAPABILITIES, {"workspaceDiagnostics": True}) as server:
        server.wait_until_idle()
        entry = _open_and_hover(server, questions.classes[0])
        entries = [entry for page in questions.lookup_pages for entry in page]
        common_name = mode(entry.name for entry in entries)
        common = next(entry for entry in entries if entry.name == common_name)
        params = {
            "textDocument": {"uri": common.page.as_uri()},
            "position": position(common.line, ENTRY_COLUMN),
            "context": {"includeDeclaration": False},
        }
        references = _slowest_hover_during(server, entry, server.send_request("textDocument/references", params))
        request = server.send_request("workspace/diagnostic", {"previousResultIds": []})
        return {"stall-references": references, "stall-findings": _slowest_hover_during(server, entry, request)}


def generate(kwlsp: Installation, questions: Questions) -> Figures:
    """Generate a book for a copy of the sources. The hovers are on a small page outside that book."""
    source = questions.classes[0].definition
    assert source
    with copy_of_sources(kwlsp.root) as root:
        subject = PurePosixPath(source.file.relative_to(kwlsp.root).as_posix())
        name = questions.classes[0].name
        text = keyword_file(subject, {"Classes": [name]})
        page = root / "notes" / f"{subject}_kw.md"
        page.parent.mkdir(parents=True)
        page.write_text(text, encoding="utf-8")
        line = text[: text.index(f"- **`{name}`")].count("\n")
        with kwlsp.with_empty_cache(root).serve() as server:
            server.wait_until_idle()
            entry = _open_and_hover(server, KeywordEntry(page, name, line, None))
            request = server.send_request("workspace/executeCommand", {"command": "kwlsp.generate", "arguments": []})
            slowest = _slowest_hover_during(server, entry, request)
        require(any(root.glob("docs/**/*_docs.md")), "`kwlsp.generate` wrote no page")
    return {"stall-generate": slowest}


def _open_and_hover(server: TimedServer, entry: KeywordEntry) -> KeywordEntry:
    """The first hover loads a grammar and parses the origin, which is not a stall."""
    server.open(entry.page)
    server.ask("hover", entry.page, entry.line, ENTRY_COLUMN)
    return entry


def _slowest_hover_during(server: TimedServer, entry: KeywordEntry, request: Request) -> float:
    slowest = _slowest_hover(server, entry, request.done)
    request.result()
    return slowest


def _slowest_hover(server: TimedServer, entry: KeywordEntry, is_done: Callable[[], bool]) -> float:
    times: list[float] = []
    while not times or not is_done():
        require(server.elapsed() < TIMEOUT, "the slow work never ended")
        with timed(times):
            hover = server.ask("hover", entry.page, entry.line, ENTRY_COLUMN)
        require(hover, f"no hover for {entry.name} in {entry.page}")
        time.sleep(PAUSE)
    return max(times)


def _has_published(server: TimedServer, page: Path, text: str) -> bool:
    """Say whether a finding with this text has come for the page since the last call."""
    while not server.published.empty():
        report = server.published.get()
        if report["uri"] == page.as_uri() and any(text in finding["message"] for finding in report["diagnostics"]):
            return True
    return False
