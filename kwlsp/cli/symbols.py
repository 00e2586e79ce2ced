"""`kwlsp symbols` searches the workspace's declarations, files and keywords."""

import textwrap
from argparse import ArgumentParser, Namespace

from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import complain, paint, place, print_json
from kwlsp.features.symbols import SymbolMatch, summary, symbols
from kwlsp.results.arguments import result_limit
from kwlsp.results.symbols import KIND_NAMES, LANGUAGE_NAMES, json_symbol, symbol_filter
from kwlsp.workspace.workspace import Workspace

_MAX_COLUMN_WIDTH = 44
_MAX_SUMMARY_WIDTH = 100


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help="a name, nn.Linear, initials, a file or a description")
    add("--kind", action="append", default=[], metavar="KINDS", help=f"only these: {', '.join(KIND_NAMES)}")
    add("--lang", action="append", default=[], metavar="LANGS", help=f"only these: {', '.join(LANGUAGE_NAMES)}")
    add("--path", action="append", default=[], metavar="PATTERN", help="only files that match, as in a .gitignore")
    add("--limit", type=int, metavar="N", help="0 for all (default: the setting maxSymbols)")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    query = " ".join(options.query)
    limit = None if options.limit is None else result_limit(options.limit)
    with open_workspace(options) as workspace:
        only = symbol_filter(workspace, options.kind, options.lang, options.path, limit)
        matches = symbols(workspace, query, only)
        if options.format == "json":
            print_json([json_symbol(workspace, symbol) for symbol in matches])
        elif matches:
            _print_table(workspace, matches)
        else:
            is_filtered = options.kind or options.lang or options.path
            complain(f"no symbol matches {query!r}{' and the filters' if is_filtered else ''}")
    return 0 if matches else 1


def _print_table(workspace: Workspace, matches: list[SymbolMatch]) -> None:
    rows = [(symbol.name, symbol.kind, symbol.container) for symbol in matches]
    widths = [min(_MAX_COLUMN_WIDTH, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row, symbol in zip(rows, matches, strict=True):
        columns = zip(row, widths, ("bold", "cyan", "dim"), strict=True)
        cells = [paint(text.ljust(width), colour) for text, width, colour in columns]
        cells.append(paint(place(symbol.location)))
        if sentence := summary(workspace, symbol):
            cells.append(paint(textwrap.shorten(sentence, _MAX_SUMMARY_WIDTH, placeholder="..."), "dim"))
        print(*cells, sep="  ")
