"""The steps that measure the search for uses: in the projects of the accuracy check, and in the book."""

import json
import random
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from kwlsp.base.text import whole_words
from tools.accuracy.sections.occurrences import answered_projects
from tools.bench.agents import McpClient
from tools.bench.installation import Installation
from tools.bench.questions import ENTRY_COLUMN, Questions
from tools.bench.stopwatch import Figures, MemorySampler, TimedServer, p95, require, timed
from tools.client import Json
from tools.setup import program

COMMON_TYPE = "at::Tensor"
FIRST = 200
ENTRIES = 50
_CONTEXT: Json = {"includeDeclaration": False}


def in_projects(kwlsp: Installation, questions: Questions) -> Figures:
    """Ask once for the references of each declaration. The index is full, and no answer is cached."""
    times: list[float] = []
    for root, declarations in _projects():
        with kwlsp.with_empty_cache(root).serve(settings={"sourceNavigation": True}) as server:
            server.wait_until_idle()
            answers = [_references(server, root, each, times) for each in declarations]
        require(sum(map(bool, answers)) > len(answers) / 2, f"most declarations of {root.name} have no uses")
    return {"uses": median(times)}


def word_search(book: Path, questions: Questions) -> Figures:
    times: list[float] = []
    ripgrep = program("rg")
    for root, declarations in _projects():
        for declaration in declarations:
            with timed(times):
                subprocess.run([ripgrep, "-nwF", declaration["name"], "."], cwd=root, capture_output=True, check=True)
    return {"word-search": median(times)}


def in_book(kwlsp: Installation, questions: Questions) -> Figures:
    """Ask an MCP server, since only that takes a limit and keeps running. It has parsed no source yet."""
    kwlsp.ensure_index()
    times: list[float] = []
    with closing(McpClient(kwlsp.root, kwlsp.command, kwlsp.environment)) as agent:
        agent.call("symbols", query=COMMON_TYPE)  # This waits for the index.
        memory = MemorySampler(agent.process.pid)
        with timed(times):
            answer = agent.call("uses", name=COMMON_TYPE, limit=FIRST)
        memory.sample()
        memory.stop()
    require(answer["structuredContent"]["uses"], f"{COMMON_TYPE} has no uses")
    return {"first-uses": times[0], "first-uses-memory": memory.peak}


def of_entries(kwlsp: Installation, questions: Questions) -> Figures:
    kwlsp.ensure_index()
    times: list[float] = []
    with kwlsp.serve() as server:
        server.wait_until_idle()
        for entries in questions.navigation_pages[:ENTRIES]:
            entry = random.Random(entries[0].page.name).choice(entries)
            with timed(times):
                answer = server.ask("references", entry.page, entry.line, ENTRY_COLUMN, context=_CONTEXT)
            require(answer, f"no references for {entry.name} in {entry.page}")
    return {"references": median(times), "slow-references": p95(times)}


def _projects() -> Iterator[tuple[Path, list[Any]]]:
    projects = answered_projects()
    require(projects, "there are no compilers' answers, which name the declarations to ask for")
    for file, root in projects:
        yield root, json.loads(file.read_text(encoding="utf-8"))["declarations"]


def _references(server: TimedServer, root: Path, declaration: Any, times: list[float]) -> Any:
    file, line = root / declaration["path"], declaration["line"] - 1
    text = file.read_text(encoding="utf-8").split("\n")[line]
    word = next(whole_words(text, declaration["name"]))
    with timed(times):
        return server.ask("references", file, line, word.start, context=_CONTEXT)
