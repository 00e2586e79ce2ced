"""Prints C++ entries that lead to another file, for a reader to judge.

No oracle knows where a C++ name leads without compiling the project, so this is not a section with a score.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

from kwlsp.base import paths
from kwlsp.workspace.workspace import Workspace
from tools import setup
from tools.accuracy.oracles import Place
from tools.accuracy.samples import C_SUFFIXES, ListedEntry, landing, quote, sample, shuffled_entries

JUMPS = 50


def print_jumps(workspace: Workspace, seed: int) -> None:
    def is_jump(listed: ListedEntry) -> bool:
        if listed.origin.suffix not in C_SUFFIXES or not listed.entry.name.isidentifier():
            return False
        landed = landing(workspace, listed)
        # An entry that names a file lands on its first line.
        return landed is not None and landed.path != listed.origin and landed.line > 1

    root = Path(workspace.root)
    for listed in sample(shuffled_entries(workspace, seed), JUMPS, is_jump):
        print(listed.entry.name)
        print(f"  used   {quote(root, _first_use(listed))}")
        print(f"  landed {quote(root, landing(workspace, listed))}")


def _first_use(listed: ListedEntry) -> Place | None:
    """Return the first line of the origin that has the name, other than a comment or an include."""
    name = re.compile(rf"\b{listed.entry.name}\b")
    lines = listed.origin.read_text(encoding="utf-8", errors="replace").split("\n")
    for number, line in enumerate(lines, start=1):
        code = line.partition("//")[0].strip()
        if name.search(code) and not code.startswith(("#include", "/*", "* ")):
            return Place(listed.origin, number)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy.jumps", description=__doc__)
    parser.add_argument("--book", type=Path, help="a repository that has a book (default: PyTorch's is built)")
    parser.add_argument("--seed", type=int, default=0, help="draws another sample")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ["KWLSP_CACHE_DIR"] = cache
        with Workspace(paths.absolute(str(setup.book(arguments.book)))) as workspace:
            print_jumps(workspace, arguments.seed)


if __name__ == "__main__":
    main()
