"""Scores kwlsp's answers against independent oracles, and fails if a section misses a target."""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

from tools.accuracy import sections


def main() -> int:
    names = [module.name for module in pkgutil.iter_modules(sections.__path__)]
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(names)} (default: all)")
    parser.add_argument("--book", type=Path, help="a repository that has a book (default: PyTorch's is built)")
    parser.add_argument("--seed", type=int, default=0, help="draws other samples")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.sections) - set(names)):
        parser.error(f"there is no section {unknown[0]}; the sections are {', '.join(names)}")

    failed = []
    for name in arguments.sections or names:
        print(f"\n== {name} ==", flush=True)
        section = importlib.import_module(f"{sections.__name__}.{name}")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
            os.environ["KWLSP_CACHE_DIR"] = cache
            if not section.run(sections.Options(arguments.book, arguments.seed)):
                failed.append(name)
    if failed:
        print(f"\nBelow target: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
