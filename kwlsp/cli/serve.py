"""`kwlsp serve`."""

import gc
from argparse import SUPPRESS, ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="talk on standard input and output (the only way)")
    parser.add_argument("--clientProcessId", help=SUPPRESS)  # some clients add it; `initialize` says the same


def run(_: Namespace) -> int:
    gc.disable()  # until the server is built: collecting takes a fifth of the time that lsprotocol needs to import
    from kwlsp.server.main import serve

    serve()
