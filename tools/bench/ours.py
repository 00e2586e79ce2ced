"""kwlsp's own figures, in seconds and megabytes."""

import json
import random
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tools.bench import probes
from tools.bench.watch import LONG, Server, command, p95, require, timed

KWLSP = [sys.executable, "-m", "kwlsp"]
_LINK_CODES = "broken-link,broken-anchor,broken-fence"
_IDLE = 20  # seconds


@contextmanager
def empty_cache():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield {"KWLSP_CACHE_DIR": folder}


def first_definition(book, known):
    times = []
    for entry in known[:7]:
        with empty_cache() as cache, Server(KWLSP, book, **cache) as server:
            server.show(entry.page)
            _definition([], server, entry)
            times.append(server.elapsed())
    return {"first definition": median(times)}


def server(book, pages, known, queries):
    with empty_cache() as cache:
        figures = _cold(book, cache, known) | _while_indexing(book, pages[-40:])
        stored = sum(file.stat().st_size for file in Path(cache["KWLSP_CACHE_DIR"]).iterdir())
        figures["index share"] = stored / sum(file.stat().st_size for file in book.rglob("*") if file.is_file())
        starts, runs = [], []
        for entry in known[:5]:
            with Server(KWLSP, book, **cache) as warm:
                _find(warm, entry)
                starts.append(warm.elapsed())
            seconds, _, status, _ = command([*KWLSP, "symbols", entry.name], book, **cache)
            require(status == 0, f"`kwlsp symbols {entry.name}` found nothing")
            runs.append(seconds)
        with Server(KWLSP, book, **cache) as warm:
            warm.indexed.wait(LONG)
            time.sleep(1)  # it verifies the store once
            figures |= _symbols(warm, queries) | _names(warm, pages[:150]) | _navigation(warm, pages[150:250])
            figures |= _editing(warm, pages[150:250])
            figures |= _keystrokes(warm, probes.longest_page(book)) | _idle(warm)
            figures["rest"] = max(figures["rest"], warm.memory.now())
        return figures | {"warm start": median(starts), "symbols command": median(runs)}


def check(book, page):
    figures = {}
    with empty_cache() as cache:
        figures["check links"], _, status, _ = command([*KWLSP, "check", "--select", _LINK_CODES], book, **cache)
        require(status in (0, 1), "`kwlsp check` could not run")
    with empty_cache() as cache:
        figures["check all"] = command([*KWLSP, "check"], book, **cache)[0]
        before = json.loads(command([*KWLSP, "check", "--format", "json"], book, **cache)[3])
        original, times = page.read_bytes(), []
        try:
            for attempt in range(3):
                page.write_bytes(original + b"\n[new](gone-%d.md)\n" % attempt)
                seconds, _, _, out = command([*KWLSP, "check"], book, **cache)
                require(f"gone-{attempt}.md" in out, "a warm `kwlsp check` missed the edit")
                times.append(seconds)
        finally:
            page.write_bytes(original)
        after = json.loads(command([*KWLSP, "check", "--format", "json"], book, **cache)[3])
        require(after == before, "a warm `kwlsp check` differs from a cold one")
    return figures | {"check warm": median(times), "findings": len(before)}


def generate(book):
    with tempfile.TemporaryDirectory() as scratch, empty_cache() as cache:
        sources = Path(scratch, "sources")
        shutil.copytree(book, sources, ignore=lambda folder, _: ["docs"] if Path(folder) == book else [])
        first, peak, status, out = command([*KWLSP, "generate"], sources, **cache)
        require(status == 0, f"`kwlsp generate` failed: {out[-300:]}")
        written = {page: page.stat().st_ctime_ns for page in sources.rglob("*.md")}
        again = command([*KWLSP, "generate"], sources, **cache)[0]
        require(written == {page: page.stat().st_ctime_ns for page in sources.rglob("*.md")}, "a second run wrote")
        require(command([*KWLSP, "check"], sources, **cache)[2] == 0, "the generated book has findings")
    return {"generate": first, "generate peak": peak, "generate again": again}


def _cold(book, cache, known):
    with Server(KWLSP, book, **cache) as cold:
        require(cold.indexed.wait(LONG), "indexing never ended")

        def reached(stage):
            """A stage's last report, N/N, comes when it can be searched."""
            return max(at for at, value in cold.progress if value.get("message", "").startswith(stage))

        for entry in known:
            _find(cold, entry)
        figures = {
            "listed": reached("keyword files"),
            "declared": reached("declarations"),
            "indexed": cold.progress[-1][0],
        }
        return figures | {"rest": cold.memory.now(), "peak": cold.memory.peak}


def _while_indexing(book, pages):
    with empty_cache() as cache, Server(KWLSP, book, **cache) as busy:
        times = []
        for entries in pages:
            if not times or not busy.indexed.is_set():
                times += _ask_about(busy, entries)
                time.sleep(0.2)
        return {"while indexing": median(times)}


def _symbols(warm, queries):
    times = []
    for query, wanted in queries:
        found = timed(times, warm.symbols, query)
        require(wanted is None or wanted in (each["name"] for each in found), f"no symbol for {query}")
    return {"symbols": p95(times)}


def _names(warm, pages):
    return {"names": p95([seconds for entries in pages for seconds in _ask_about(warm, entries)])}


def _ask_about(server, entries):
    """Open a page, and at once ask about three of its entries."""
    times = []
    server.show(entries[0].page)
    for entry in random.Random(entries[0].page.name).sample(entries, min(3, len(entries))):
        _definition(times, server, entry)
        require(timed(times, server.ask, "hover", entry.page.as_uri(), entry.line, 5), f"no hover for {entry}")
    server.hide(entries[0].page)
    return times


def _navigation(warm, pages):
    times = {method: [] for method in ("references", "completion", "documentSymbol", "inlayHint")}
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 100_000, "character": 0}}
    more = {"references": {"context": {"includeDeclaration": False}}, "inlayHint": {"range": whole}}
    for entries in pages:
        entry = random.Random(entries[0].page.name).choice(entries)
        warm.show(entry.page)
        for method, seconds in times.items():
            found = timed(seconds, warm.ask, method, entry.page.as_uri(), entry.line, 6, **more.get(method, {}))
            require(found or method in ("completion", "inlayHint"), f"no {method} for {entry}")
        warm.hide(entry.page)
    return {"navigation": max(map(p95, times.values()))} | {method: p95(each) for method, each in times.items()}


def _editing(warm, pages):
    """On docs pages: what an editor asks unbidden, and the edits for a renamed heading and a moved page."""
    times = {method: [] for method in ("foldingRange", "documentLink", "documentHighlight", "rename", "move")}
    for entries in pages:
        page = entries[0].page.with_name(entries[0].page.name.removesuffix("_kw.md") + "_docs.md")
        warm.show(page)
        for method in ("foldingRange", "documentLink", "documentHighlight", "rename"):
            found = timed(times[method], warm.ask, method, page.as_uri(), 2, 6, newName="Facts")
            require(found or method.startswith("document"), f"no {method} for {page}")
        files = [{"oldUri": page.as_uri(), "newUri": page.with_name("moved.md").as_uri()}]
        edits = timed(times["move"], warm.request, "workspace/willRenameFiles", {"files": files}, LONG)["result"]
        require(entries[0].page.as_uri() in edits["changes"], f"moving {page} leaves its keyword file as it is")
        warm.hide(page)
    return {"editing": max(map(p95, times.values()))} | {method: p95(each) for method, each in times.items()}


def _keystrokes(warm, page):
    warm.open(page.as_uri(), page.read_text(encoding="utf-8") + "\n[new](gone)")
    line, times = page.read_text(encoding="utf-8").count("\n") + 1, []

    def keystroke(count):
        at = {"line": line, "character": len("[new](gone")}
        change = {"range": {"start": at, "end": at}, "text": "x"}
        document = {"uri": page.as_uri(), "version": count + 1}
        warm.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        while not any(f"gone{'x' * count}" in it["message"] for it in warm.published.get(timeout=60)["diagnostics"]):
            pass

    for count in range(1, 31):
        timed(times, keystroke, count)
        time.sleep(0.1)
    warm.hide(page)
    return {"keystroke": p95(times)}


def _idle(warm):
    time.sleep(1)
    before = sum(warm.memory.process.cpu_times()[:2])
    time.sleep(_IDLE)
    return {"idle": (sum(warm.memory.process.cpu_times()[:2]) - before) / _IDLE}


def _definition(times, server, entry):
    found = timed(times, server.ask, "definition", entry.page.as_uri(), entry.line, 5)
    require(found, f"no definition for {entry}")
    require(not entry.lands or _is_at(found[0], entry), f"{entry} landed on {found[0]}")


def _find(server, entry):
    found = server.symbols(f"{entry.name} {entry.lands[0].stem}")
    require(any(_is_at(each["location"], entry) for each in found), f"no symbol for {entry}")


def _is_at(location, entry):
    return (location["uri"], location["range"]["start"]["line"]) == (entry.lands[0].as_uri(), entry.lands[1])
