"""Prints how the CPU time of each command and request grows from a usual size of input to ten times that."""

import argparse
import compileall
import math
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tools import setup
from tools.bench.growth.operations import COMMANDS, REQUESTS, measure_commands, measure_requests, write_workspace
from tools.bench.growth.sizes import SIZES, Files, Size, many_findings
from tools.bench.installation import Installation
from tools.bench.stopwatch import FAILURES, Figures, require
from tools.bench.tables import markdown_table, with_unit

MOST_GROWTH = 15
ATTEMPTS = 3
FINDINGS = 400_000
MOST_MEMORY = 300


class Growth(NamedTuple):
    operation: str
    usual: float
    tenfold: float

    @property
    def factor(self) -> float:
        return math.inf if self.tenfold == math.inf else self.tenfold / self.usual

    def __str__(self) -> str:
        if self.factor == math.inf:
            return f"`{self.operation}` **ran out of time**"
        unit = "s" if self.operation in COMMANDS else "ms"
        factor = f"{self.factor:.1f} ×" if self.factor <= MOST_GROWTH else f"**{self.factor:.0f} ×**"
        return f"`{self.operation}` {with_unit(self.usual, unit)} to {with_unit(self.tenfold, unit)}, {factor}"


def measure_growth(kwlsp: Installation, size: Size, operations: list[str]) -> list[Growth]:
    """A busy machine only ever adds time, so what seems too steep is measured again, and the least times count."""
    growths = {operation: Growth(operation, math.inf, math.inf) for operation in operations}
    for _ in range(ATTEMPTS):
        if doubtful := [operation for operation, growth in growths.items() if growth.factor > MOST_GROWTH]:
            usual = measure(kwlsp, size.files(size.usual), doubtful)
            tenfold = measure(kwlsp, size.files(10 * size.usual), doubtful)
            for name in doubtful:
                before = growths[name]
                growths[name] = Growth(name, min(before.usual, usual[name]), min(before.tenfold, tenfold[name]))
    return list(growths.values())


def measure(kwlsp: Installation, files: Files, operations: list[str]) -> Figures:
    cursor = write_workspace(kwlsp.root, files)
    kwlsp.empty_cache()
    return measure_requests(kwlsp, cursor, operations) | measure_commands(kwlsp, cursor, operations)


def print_growth(kwlsp: Installation, sizes: list[Size], operations: list[str]) -> bool:
    """Print the steepest command and request for each size, and any other that is too steep."""
    lines = []
    passed = True
    for size in sizes:
        growths = measure_growth(kwlsp, size, operations)
        for growth in growths:
            print(f"{size.name}: {growth}", file=sys.stderr)
        commands = [growth for growth in growths if growth.operation in COMMANDS]
        requests = [growth for growth in growths if growth.operation in REQUESTS]
        lines.append([f"`{size.name}`", f"{size.usual:,} {size.description}", steepest(commands), steepest(requests)])
        passed &= all(growth.factor <= MOST_GROWTH for growth in growths)
    print(markdown_table(["row", "usual size", "steepest command", "steepest request"], lines))
    return passed


def steepest(growths: list[Growth]) -> str:
    ordered = sorted(growths, key=lambda growth: growth.factor, reverse=True)
    too_steep = [growth for growth in ordered if growth.factor > MOST_GROWTH]
    return "; ".join(map(str, too_steep or ordered[:1]))


def print_memory(kwlsp: Installation) -> bool:
    write_workspace(kwlsp.root, many_findings(FINDINGS))
    kwlsp.empty_cache()
    run = kwlsp.run("check")
    require(f"{FINDINGS:,}" in run.output[-1000:] + run.errors, f"`kwlsp check` did not count {FINDINGS:,} findings")
    print(f"\n`check` with {FINDINGS:,} findings takes {with_unit(run.peak_memory, 'MB')} at the peak.")
    return run.peak_memory < MOST_MEMORY


def parse_arguments() -> argparse.Namespace:
    rows = [*(size.name for size in SIZES), "memory"]
    parser = argparse.ArgumentParser(prog="python -m tools.bench.growth", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)} (default: all)")
    parser.add_argument(
        "--only",
        type=chosen_operations,
        default=[*COMMANDS, *REQUESTS],
        metavar="OPERATIONS",
        help=f"comma-separated: commands, requests, {', '.join(COMMANDS)}, or a request such as hover",
    )
    parser.add_argument("--of", default=str(setup.PROJECT), metavar="COMMIT", help="measure a commit or a checkout")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the last workspace in FOLDER/workspace")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.rows) - set(rows)):
        parser.error(f"there is no row {unknown[0]!r}; --help lists them")
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists; --keep needs a new folder")
    arguments.rows = arguments.rows or rows
    return arguments


def chosen_operations(text: str) -> list[str]:
    known = {"commands": list(COMMANDS), "requests": REQUESTS}
    for operation in [*COMMANDS, *REQUESTS]:
        known.setdefault(operation.rpartition("/")[2], []).append(operation)
    chosen = []
    for name in text.split(","):
        if name not in known:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(known)}")
        chosen += known[name]
    return list(dict.fromkeys(chosen))


def main() -> int:
    arguments = parse_arguments()
    compileall.compile_dir(setup.PROJECT / "kwlsp", quiet=1)
    command = [str(setup.installed_kwlsp(arguments.of))]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(arguments.keep or scratch).resolve()
        kwlsp = Installation(command, folder / "workspace", Path(scratch, "cache"))
        try:
            passed = print_growth(kwlsp, [size for size in SIZES if size.name in arguments.rows], arguments.only)
            if "memory" in arguments.rows:
                passed &= print_memory(kwlsp)
        except FAILURES as error:
            sys.exit(f"Not measured: {error}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
