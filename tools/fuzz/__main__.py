"""Fuzzes the parsers, and checks that nothing raises and that every span lies in the text.

    python -m tools.fuzz {page,source,settings} CORPUS -max_total_time=60

It needs atheris, which the project does not depend on. The other options are libFuzzer's. An empty CORPUS folder is
filled with the tests' own inputs. A failing input is saved as `crash-*`: give it in place of CORPUS to run it again.
"""

import argparse
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.fuzz", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("target", choices=["page", "source", "settings"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    try:
        import atheris
    except ImportError:
        sys.exit("The fuzzer needs atheris: pip install atheris")
    # atheris can follow the coverage only of the modules that are first imported here.
    with atheris.instrument_imports(include=["kwlsp"]):
        from tools.fuzz.targets import TARGETS, fill_corpus

    if not arguments.corpus.is_file() and not any(arguments.corpus.glob("*")):
        fill_corpus(arguments.target, arguments.corpus)
    atheris.Setup([sys.argv[0], str(arguments.corpus), *arguments.options], TARGETS[arguments.target])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
