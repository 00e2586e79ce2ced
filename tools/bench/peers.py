"""The steps that measure the programs that kwlsp is compared with."""

from pathlib import Path
from statistics import median

from tools.bench.questions import Query, Questions
from tools.bench.stopwatch import Figures, TimedServer, require, run_command, timed
from tools.setup import program


def rumdl(book: Path, questions: Questions) -> Figures:
    with TimedServer([program("rumdl"), "server"], book) as server:
        indexed = server.wait_until_indexed()
        require(server.symbols("Keyword Index"), "rumdl found no symbol")
        return {
            "rumdl-index": indexed,
            "rumdl-query": _median_search_time(server, questions.queries[:25]),
            "rumdl-resting": server.memory.sample(),
            "rumdl-peak": server.memory.peak,
        }


def marksman(book: Path, questions: Questions) -> Figures:
    # The program is a script that finds .NET through these variables.
    prefix = program("marksman").parents[1]
    environment = {"CONDA_PREFIX": str(prefix), "DOTNET_ROOT": str(prefix / "lib" / "dotnet")}
    long_queries = [query for query in questions.queries if len(query.text) > 8]
    with TimedServer([program("marksman"), "server"], book, environment) as server:
        require(server.symbols("Keyword Index"), "marksman found no symbol")
        return {
            "marksman-index": server.elapsed(),
            "marksman-query": _median_search_time(server, long_queries[:5]),
            "marksman-resting": server.memory.sample(),
        }


def lychee(book: Path, questions: Questions) -> Figures:
    run = run_command([program("lychee"), "--offline", "--include-fragments", "--no-progress", "docs"], book)
    require(run.status in (0, 2) and "Total" in run.output, f"lychee failed: {run.errors[-300:]}")
    return {"lychee": run.seconds}


def _median_search_time(server: TimedServer, queries: list[Query]) -> float:
    times: list[float] = []
    for query in queries:
        with timed(times):
            server.symbols(query.text)
    return median(times)
