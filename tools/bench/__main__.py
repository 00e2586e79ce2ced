"""Measures kwlsp beside its peers and floors, or beside an earlier commit, and prints Markdown tables."""

import argparse
import compileall
import sys
from pathlib import Path

from tools import setup
from tools.bench import peers, tables
from tools.bench.chart import chart
from tools.bench.rows import ROWS, SETS, ReferenceStep, Row
from tools.bench.stopwatch import WrongAnswerError
from tools.bench.turns import BookRun


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tools.bench",
        description=__doc__,
        epilog=f"The sets of rows are {', '.join(SETS)}. The rows are {', '.join(row.name for row in ROWS)}.",
    )
    add = parser.add_argument
    add("--book", type=Path, help="a repository with its book in docs/ (default: PyTorch's is built, and a tenth)")
    add("--tenth", type=Path, help="a tenth of that book, to show beside it")
    add("--against", metavar="COMMIT", help="compare with a commit, or with a checkout that has its .venv")
    add("--rows", type=chosen_rows, help="comma-separated rows or sets (default: all; with --against, budget)")
    add("--turns", type=int, default=3, help="how often each step runs (default: 3)")
    add("--no-peers", action="store_true", help="measure only kwlsp and the floors")
    add("--no-floors", action="store_true", help="measure only kwlsp and its peers")
    add("--no-marksman", action="store_true", help="leave out this peer, which takes four minutes and 7 GB")
    add("--chart", type=Path, metavar="FILE", help="also draw kwlsp beside its peers as SVG")
    return parser.parse_args()


def chosen_rows(text: str) -> list[Row]:
    known = {row.name: [row] for row in ROWS} | SETS
    chosen = []
    for name in text.split(","):
        if name not in known:
            raise argparse.ArgumentTypeError(f"there is no row {name!r}; --help lists them")
        chosen += known[name]
    return [row for row in ROWS if row in chosen]


def compare(arguments: argparse.Namespace, present: list[str]) -> bool:
    """Print the ratios to an earlier commit. Return whether all answers were right and the budget holds."""
    earlier = [str(setup.installed_kwlsp(arguments.against))]
    run = BookRun(setup.book(arguments.book), {"earlier": earlier, "present": present})
    run.measure(arguments.rows or SETS["budget"], set(), arguments.turns)
    print(tables.comparison_table(run.samples["earlier"], run.samples["present"]))
    return report_failures(run.failures) and tables.is_within_budget(run.samples["earlier"], run.samples["present"])


def measure(arguments: argparse.Namespace, present: list[str]) -> bool:
    """Print the tables of figures. Return whether all answers were right."""
    rows = arguments.rows or ROWS
    runs = {}
    if arguments.tenth or not arguments.book:
        runs["tenth"] = BookRun(setup.book(arguments.tenth, every=10), {"kwlsp": present})
        runs["tenth"].measure(rows, set(), arguments.turns)
    runs["full"] = BookRun(setup.book(arguments.book), {"kwlsp": present})
    runs["full"].measure(rows, reference_steps(rows, arguments), arguments.turns)

    books = {title: run.samples["kwlsp"] | run.references for title, run in runs.items()}
    print(tables.figure_tables(books))
    if arguments.chart:
        arguments.chart.write_text(chart(books["full"]), encoding="utf-8")
    return report_failures([failure for run in runs.values() for failure in run.failures])


def reference_steps(rows: list[Row], arguments: argparse.Namespace) -> set[ReferenceStep]:
    steps: set[ReferenceStep] = set()
    if not arguments.no_peers:
        steps |= {peer.step for row in rows for peer in row.peers}
    if not arguments.no_floors:
        steps |= {row.floor.step for row in rows if row.floor}
    if arguments.no_marksman:
        steps.discard(peers.marksman)
    return steps


def report_failures(failures: list[str]) -> bool:
    for failure in failures:
        print(f"Not measured: {failure}", file=sys.stderr)
    return not failures


def main() -> int:
    arguments = parse_arguments()
    # An install compiles the bytecode too, so no start that is timed should have to.
    compileall.compile_dir(setup.PROJECT / "kwlsp", quiet=1)
    present = [str(setup.installed_kwlsp(str(setup.PROJECT)))]
    try:
        passed = compare(arguments, present) if arguments.against else measure(arguments, present)
    except WrongAnswerError as error:
        sys.exit(f"This book cannot be measured: {error}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
