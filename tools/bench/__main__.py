import argparse
import compileall
import gc
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.reference import PROJECT
from tools import setup
from tools.bench import floors, ours, peers, probes, report

SEED = 1
_TURNS = 3


def measure(book, with_peers, with_marksman):
    pages = probes.pages(book, 290, SEED)
    known = [entry for entries in pages for entry in entries if entry.lands][::3]
    names = sorted({entry.name for entries in pages for entry in entries if entry.name.isidentifier()})
    queries = probes.queries(names, SEED)
    gc.freeze()  # else collecting these would stop the stopwatch's own process for 40 ms, within an answer
    # A shared machine's speed drifts, so each peer runs next to what it is compared with, and the two take turns.
    steps = [
        *[(peers.bare,), (ours.first_definition, known)] * _TURNS,
        *[(ours.server, pages, known, queries), (peers.rumdl, queries)] * _TURNS,
        (floors.floors,),
        *[(peers.lychee,), (ours.check, pages[0][0].page)] * _TURNS,
        (ours.generate,),
        *[(peers.marksman, queries)] * with_marksman,
    ]
    figures = defaultdict(list)
    for step, *arguments in steps:
        if with_peers or step.__module__ == ours.__name__:
            probes.warm(book)
            measured = step(book, *arguments)
            print(f"{book.name}: {json.dumps(measured)}", file=sys.stderr)  # so that a later failure loses nothing
            for name, value in measured.items():
                figures[name].append(value)
    return {name: median(values) for name, values in figures.items()}


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.bench")
    parser.add_argument("book", nargs="?", help="a repository with its book in docs/ (default: the PyTorch book)")
    parser.add_argument("tenth", nargs="?", help="a tenth of it, to show beside it")
    parser.add_argument("--no-marksman", action="store_true", help="it takes four minutes and 6 GB")
    parser.add_argument("--chart", type=Path, default=setup.WORK / "performance.svg", help="where to draw the chart")
    options = parser.parse_args()
    compileall.compile_dir(PROJECT / "kwlsp", quiet=1)  # as pip does for every package that it installs
    tenth = setup.book(options.tenth, every=10) if options.tenth or not options.book else None
    small = measure(tenth, False, False) if tenth else {}
    full = measure(setup.book(options.book), True, not options.no_marksman)
    setup.WORK.mkdir(exist_ok=True)
    (setup.WORK / "performance.json").write_text(json.dumps({"full": full, "tenth": small}, indent=2))
    options.chart.write_text(report.chart(full), encoding="utf-8")
    print(report.table(full, small))


main()
