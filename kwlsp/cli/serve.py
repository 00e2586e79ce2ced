"""`kwlsp serve` runs the language server."""

import gc
from argparse import SUPPRESS, ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="talk on standard input and output (the only way)")
    parser.add_argument("--clientProcessId", help=SUPPRESS)  # Some clients add it. `initialize` says the same.


def run(_: Namespace) -> int:
    # Garbage collection would take a fifth of lsprotocol's import time. The server turns it on again once it is built.
    gc.disable()
    from kwlsp.server.main import serve

    serve()
