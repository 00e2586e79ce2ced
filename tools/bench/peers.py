"""What kwlsp is measured against."""

import sys
from statistics import median

from tools.bench.watch import LONG, Server, command, require, timed
from tools.setup import program

_BARE = "from pygls.lsp.server import LanguageServer; LanguageServer('bare', '0').start_io()"


def bare(book):
    times = []
    for _ in range(7):
        with Server([sys.executable, "-c", _BARE], book) as server:
            times.append(server.initialized)
    return {"bare start": median(times)}


def rumdl(book, queries):
    with Server([program("rumdl"), "server"], book) as server:
        require(server.indexed.wait(LONG), "rumdl never finished indexing")
        indexed, times = server.progress[-1][0], []
        found = [timed(times, server.symbols, query) for query, _ in queries[:25]]
        require(any(found), "rumdl found no symbol")
        rest = server.memory.now()
        return {
            "rumdl index": indexed,
            "rumdl query": median(times),
            "rumdl rest": rest,
            "rumdl peak": server.memory.peak,
        }


def marksman(book, queries):
    prefix = program("marksman").parents[1]
    environment = {"CONDA_PREFIX": str(prefix), "DOTNET_ROOT": str(prefix / "lib" / "dotnet")}
    with Server([program("marksman"), "server"], book, **environment) as server:
        require(server.symbols("Keyword Index"), "marksman found no symbol")
        indexed, times = server.elapsed(), []
        for query, _ in [each for each in queries if len(each[0]) > 8][:5]:
            timed(times, server.symbols, query)
        return {"marksman index": indexed, "marksman query": median(times), "marksman rest": server.memory.now()}


def lychee(book):
    seconds, _, status, out = command(
        [program("lychee"), "--offline", "--include-fragments", "--no-progress", "docs"], book
    )
    require(status in (0, 2) and "Total" in out, f"lychee failed: {out[-300:]}")
    return {"lychee": seconds}
