"""The steps that measure kwlsp's server. Each returns its figures by the names in `rows.py`."""

import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from tools.bench.installation import Installation
from tools.bench.questions import ENTRY_COLUMN, KeywordEntry, Query, Questions
from tools.bench.stopwatch import Figures, TimedServer, p95, require, timed
from tools.client import TIMEOUT, Json, file_move, position

STARTS = 5
KEYSTROKES = 30
IDLE_SECONDS = 10
CHANGED_SOURCES = 500


def first_definition(kwlsp: Installation, questions: Questions) -> Figures:
    times = []
    for entry in questions.classes[:STARTS]:
        with kwlsp.with_empty_cache().serve() as server:
            server.open(entry.page)
            _ask_definition(server, entry)
            times.append(server.elapsed())
    return {"first-definition": median(times)}


def indexing(kwlsp: Installation, questions: Questions) -> Figures:
    kwlsp.empty_cache()
    with kwlsp.serve() as server:
        whole_index = server.wait_until_indexed()
        for entry in questions.classes[:20]:
            _search_class(server, entry)
        server.memory.sample()
        kwlsp.is_indexed = True
        return {
            "names-searchable": _stage_end(server, "keyword files"),
            "declarations": _stage_end(server, "declarations"),
            "whole-index": whole_index,
            "peak-memory": server.memory.peak,
        }


def index_size(kwlsp: Installation, questions: Questions) -> Figures:
    kwlsp.ensure_index()
    return {"index-size": _folder_size(kwlsp.cache) / _folder_size(kwlsp.root)}


def warm_start(kwlsp: Installation, questions: Questions) -> Figures:
    kwlsp.ensure_index()
    times = []
    for entry in questions.classes[:STARTS]:
        with kwlsp.serve() as server:
            _search_class(server, entry)
            times.append(server.elapsed())
    return {"warm-start": median(times)}


def lookups(kwlsp: Installation, questions: Questions) -> Figures:
    kwlsp.ensure_index()
    with kwlsp.serve() as server:
        server.wait_until_idle()
        return {
            "symbols": p95(_search_times(server, questions.queries)),
            "qualified-symbols": median(_search_times(server, questions.qualified_queries)),
            "definition": p95([seconds for page in questions.lookup_pages for seconds in _lookup_times(server, page)]),
        }


def lookups_while_indexing(kwlsp: Installation, questions: Questions) -> Figures:
    times = []
    with kwlsp.with_empty_cache().serve() as server:
        for page in questions.indexing_pages:
            times += _lookup_times(server, page)
            if server.indexed.wait(0.2):
                break
    return {"while-indexing": median(times)}


def editing_session(kwlsp: Installation, questions: Questions) -> Figures:
    """Ask every other kind of request, and then see what the server takes at rest."""
    kwlsp.ensure_index()
    with kwlsp.serve() as server:
        server.wait_until_idle()
        _search_times(server, questions.queries)
        figures = {
            "navigation": _worst_navigation_p95(server, questions.navigation_pages),
            "editing": _worst_editing_p95(server, questions.navigation_pages),
            "keystroke": _keystroke_p95(server, questions.long_page()),
        }
        server.wait_until_idle()
        before = server.cpu_time()
        time.sleep(IDLE_SECONDS)
        figures["idle"] = max(0, server.cpu_time() - before) / IDLE_SECONDS
        figures["resting-memory"] = server.memory.sample()
    return figures


def sources_change(kwlsp: Installation, questions: Questions) -> Figures:
    """Add a class to many sources at once, as a checkout would, and wait until a search finds them all."""
    kwlsp.ensure_index()
    originals = {source: source.read_bytes() for source in questions.sources(CHANGED_SOURCES)}
    names = [f"AddedByCheckout{number}" for number in range(len(originals))]
    times: list[float] = []
    with kwlsp.serve(settings={"maxSymbols": 2 * CHANGED_SOURCES}) as server:
        server.wait_until_idle()
        try:
            with timed(times):
                for name, (source, original) in zip(names, originals.items(), strict=True):
                    source.write_bytes(original + class_declaration(source, name))
                while not {symbol["name"] for symbol in server.symbols("AddedByCheckout")}.issuperset(names):
                    require(server.elapsed() < TIMEOUT, "some of the new names were never found")
                    time.sleep(0.1)
        finally:
            for source, original in originals.items():
                source.write_bytes(original)
    return {"sources-change": times[0]}


def class_declaration(source: Path, name: str) -> bytes:
    return (f"\nclass {name}: ...\n" if source.suffix == ".py" else f"\nstruct {name} {{}};\n").encode()


def _stage_end(server: TimedServer, stage: str) -> float:
    """A stage of indexing sends its last report when its results can be searched."""
    times = [report.seconds for report in server.progress if report.message.startswith(stage)]
    require(times, f"no progress report began with {stage!r}")
    return max(times)


def _folder_size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _search_times(server: TimedServer, queries: list[Query]) -> list[float]:
    times: list[float] = []
    for query in queries:
        with timed(times):
            symbols = server.symbols(query.text)
        if query.expected_name:
            require(any(symbol["name"] == query.expected_name for symbol in symbols), f"no symbol for {query.text}")
    return times


def _lookup_times(server: TimedServer, entries: list[KeywordEntry]) -> list[float]:
    """Open a page, and at once ask for the definition and the hover of three of its entries."""
    page = entries[0].page
    times: list[float] = []
    server.open(page)
    for entry in random.Random(page.name).sample(entries, min(3, len(entries))):
        with timed(times):
            _ask_definition(server, entry)
        with timed(times):
            hover = server.ask("hover", page, entry.line, ENTRY_COLUMN)
        require(hover, f"no hover for {entry.name} in {page}")
    server.close(page)
    return times


def _worst_navigation_p95(server: TimedServer, pages: list[list[KeywordEntry]]) -> float:
    requests: dict[str, Json] = {
        "completion": {},
        "documentSymbol": {},
        "inlayHint": {"range": {"start": position(0, 0), "end": position(100_000, 0)}},
    }
    times: dict[str, list[float]] = defaultdict(list)
    for entries in pages:
        entry = random.Random(entries[0].page.name).choice(entries)
        server.open(entry.page)
        for method, params in requests.items():
            with timed(times[method]):
                result = server.ask(method, entry.page, entry.line, ENTRY_COLUMN + 1, **params)
            require(result or method in ("completion", "inlayHint"), f"no {method} for {entry.name} in {entry.page}")
        server.close(entry.page)
    return max(map(p95, times.values()))


def _worst_editing_p95(server: TimedServer, pages: list[list[KeywordEntry]]) -> float:
    """On docs pages, time what an editor asks by itself, and the edits for a renamed heading and a moved page."""
    first_section = (2, 6)
    times: dict[str, list[float]] = defaultdict(list)
    for entries in pages:
        keyword_file = entries[0].page
        page = keyword_file.with_name(keyword_file.name.removesuffix("_kw.md") + "_docs.md")
        server.open(page)
        for method in ("foldingRange", "documentLink", "documentHighlight", "rename"):
            with timed(times[method]):
                result = server.ask(method, page, *first_section, newName="Facts")
            require(result or method in ("documentLink", "documentHighlight"), f"no {method} for {page}")
        with timed(times["move"]):
            edit = server.request("workspace/willRenameFiles", file_move(page, page.with_name("moved.md")))
        require(edit and keyword_file.as_uri() in edit["changes"], f"moving {page} leaves its keyword file as it is")
        server.close(page)
    return max(map(p95, times.values()))


def _keystroke_p95(server: TimedServer, page: Path) -> float:
    """Type into a broken link, and after each letter wait for the finding that quotes the new text."""
    text = page.read_text(encoding="utf-8") + "\n[new](gone)"
    server.open(page, text)
    times: list[float] = []
    for count in range(1, KEYSTROKES + 1):
        with timed(times):
            server.insert(page, text.count("\n"), len("[new](gone"), "x")
            _wait_for_finding(server, "gone" + "x" * count)
        time.sleep(0.1)
    server.close(page)
    return p95(times)


def _wait_for_finding(server: TimedServer, text: str) -> None:
    while True:
        findings = server.published.get(timeout=60)["diagnostics"]
        if any(text in finding["message"] for finding in findings):
            return


def _ask_definition(server: TimedServer, entry: KeywordEntry) -> None:
    locations = server.ask("definition", entry.page, entry.line, ENTRY_COLUMN)
    require(locations, f"no definition for {entry.name} in {entry.page}")
    if entry.definition:
        require(_is_definition(locations[0], entry), f"{entry.name} in {entry.page} led to {locations[0]}")


def _search_class(server: TimedServer, entry: KeywordEntry) -> None:
    assert entry.definition
    query = f"{entry.name} {entry.definition.file.stem}"
    symbols = server.symbols(query)
    require(any(_is_definition(symbol["location"], entry) for symbol in symbols), f"no symbol for {query}")


def _is_definition(location: Json, entry: KeywordEntry) -> bool:
    assert entry.definition
    is_in_file = location["uri"] == entry.definition.file.as_uri()
    return bool(is_in_file and location["range"]["start"]["line"] == entry.definition.number)
