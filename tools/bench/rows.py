"""Lists the rows of the benchmark, each with the step that measures it, its peers, its floor and its budget."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tools.bench import command_steps, floors, peers, server_steps, stall_steps, uses_steps
from tools.bench.installation import Installation
from tools.bench.questions import Questions
from tools.bench.stopwatch import Figures

Step = Callable[[Installation, Questions], Figures]
ReferenceStep = Callable[[Path, Questions], Figures]


class Reference(NamedTuple):
    """A peer's figure or a floor. It has the unit of the row that shows it."""

    name: str
    label: str
    step: ReferenceStep


class Row(NamedTuple):
    name: str
    title: str
    unit: str
    step: Step
    peers: tuple[Reference, ...] = ()
    floor: Reference | None = None
    budget: float | None = None  # The figure may be at most this multiple of commit 360940c's.


RUMDL_INDEX = Reference("rumdl-index", "rumdl", peers.rumdl)
RUMDL_QUERY = Reference("rumdl-query", "rumdl", peers.rumdl)
RUMDL_RESTING = Reference("rumdl-resting", "rumdl", peers.rumdl)
RUMDL_PEAK = Reference("rumdl-peak", "rumdl", peers.rumdl)
MARKSMAN_INDEX = Reference("marksman-index", "marksman", peers.marksman)
MARKSMAN_QUERY = Reference("marksman-query", "marksman", peers.marksman)
MARKSMAN_RESTING = Reference("marksman-resting", "marksman", peers.marksman)
LYCHEE = Reference("lychee", "lychee", peers.lychee)

INDEXERS = (RUMDL_INDEX, MARKSMAN_INDEX)
SEARCHERS = (RUMDL_QUERY, MARKSMAN_QUERY)

START = Reference("bare-start", "start", floors.bare_server)
ANSWER = Reference("bare-answer", "answer", floors.bare_server)
MEMORY = Reference("bare-memory", "bare server", floors.bare_server)
STAT = Reference("stat", "stat", floors.file_work)
READ = Reference("read", "read", floors.file_work)
POSTINGS = Reference("postings", "postings", floors.file_work)
PARSE = Reference("parse", "parse", floors.parsing)
WORD_SEARCH = Reference("word-search", "`rg -w`", uses_steps.word_search)

# fmt: off
MAIN_ROWS = [
    Row("first-definition", "First definition, empty cache", "s", server_steps.first_definition,
        floor=START, budget=1.1),
    Row("names-searchable", "Every listed name searchable, empty cache", "s", server_steps.indexing,
        peers=INDEXERS, floor=POSTINGS, budget=1.5),
    Row("declarations", "Every declaration indexed, empty cache", "s", server_steps.indexing,
        peers=INDEXERS, floor=PARSE),
    Row("whole-index", "The whole index, empty cache", "s", server_steps.indexing,
        peers=INDEXERS, floor=PARSE, budget=0.65),
    Row("warm-start", "First symbol answer, warm cache", "s", server_steps.warm_start,
        peers=INDEXERS, floor=START),
    Row("symbols", "Workspace symbol, p95", "ms", server_steps.lookups,
        peers=SEARCHERS, floor=ANSWER, budget=1.1),
    Row("qualified-symbols", "Qualified workspace symbol, median", "ms", server_steps.lookups,
        floor=ANSWER),
    Row("definition", "Definition and hover, p95", "ms", server_steps.lookups,
        floor=ANSWER, budget=1.1),
    Row("while-indexing", "Definition and hover while indexing, median", "ms", server_steps.lookups_while_indexing,
        floor=ANSWER),
    Row("navigation", "Completion, outline, hints: worst p95", "ms", server_steps.editing_session,
        floor=ANSWER),
    Row("uses", "Uses of a declaration in six projects, median", "ms", uses_steps.in_projects, floor=WORD_SEARCH),
    Row("references", "References of an entry, with its uses: median", "ms", uses_steps.of_entries),
    Row("slow-references", "References of an entry, with its uses: p95", "ms", uses_steps.of_entries),
    Row("first-uses", "The first 200 uses of `at::Tensor`", "s", uses_steps.in_book),
    Row("first-uses-memory", "That search, memory at the peak", "MB", uses_steps.in_book),
    Row("editing", "Folds, links, highlights, rename, move: worst p95", "ms", server_steps.editing_session,
        floor=ANSWER),
    Row("keystroke", "Keystroke to diagnostics, 200 entries, p95", "ms", server_steps.editing_session,
        floor=ANSWER),
    Row("resting-memory", "Memory at rest", "MB", server_steps.editing_session,
        peers=(RUMDL_RESTING, MARKSMAN_RESTING), floor=MEMORY),
    Row("peak-memory", "Memory at the peak", "MB", server_steps.indexing,
        peers=(RUMDL_PEAK,), floor=MEMORY, budget=1.1),
    Row("idle", "Idle, share of a core", "%", server_steps.editing_session),
    Row("index-size", "Index, share of the workspace's size", "%", server_steps.index_size),
    Row("check-links", "`check` of links, anchors and fences, empty cache", "s", command_steps.check_links,
        peers=(LYCHEE,), floor=READ),
    Row("check-cold", "`check` of everything, empty cache", "s", command_steps.check,
        peers=(LYCHEE,), floor=READ, budget=0.85),
    Row("check-warm", "`check` after one edit", "s", command_steps.check,
        peers=(LYCHEE,), floor=STAT, budget=1.1),
    Row("sources-change", "500 sources change, until their new names are found", "s", server_steps.sources_change,
        budget=0.4),
    Row("symbols-command", "`symbols`, warm cache", "s", command_steps.symbols, floor=STAT),
    Row("generate", "`generate`", "s", command_steps.generate, floor=PARSE),
    Row("generate-memory", "`generate`, memory at the peak", "MB", command_steps.generate),
    Row("generate-again", "`generate` with nothing to do", "s", command_steps.generate, floor=STAT),
    Row("check-generated", "First `check` of the generated book", "s", command_steps.generate),
    Row("move-folder", "Edits for moving `docs/`", "s", stall_steps.move, floor=READ),
    Row("edit-while-indexing", "Edit on disk to symbol search, while indexing: worst", "s",
        stall_steps.edits_while_indexing),
]
# fmt: on
STALL_ROWS = [
    Row("stall-indexing", "indexing, empty cache", "ms", stall_steps.indexing),
    Row("stall-move", "moving `docs/`", "ms", stall_steps.move),
    Row("stall-cancel", "that move, once it is cancelled", "ms", stall_steps.move),
    Row("stall-open", "opening 1 MB of broken links", "ms", stall_steps.large_page),
    Row("stall-typing", "typing in that page", "ms", stall_steps.large_page),
    Row("stall-references", "references to the most listed name", "ms", stall_steps.workspace_requests),
    Row("stall-findings", "findings for the whole workspace", "ms", stall_steps.workspace_requests),
    Row("stall-generate", "`kwlsp.generate`", "ms", stall_steps.generate),
]
ROWS = MAIN_ROWS + STALL_ROWS

# `--rows` takes the name of a row or of one of these sets.
SETS = {
    "all": ROWS,
    "main": [row for row in MAIN_ROWS if row.step.__module__ != stall_steps.__name__],
    "budget": [row for row in ROWS if row.budget],
    "stalls": [row for row in ROWS if row.step.__module__ == stall_steps.__name__],
}
