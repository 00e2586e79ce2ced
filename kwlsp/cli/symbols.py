"""`kwlsp symbols` searches the workspace's declarations, files and keywords."""

import textwrap
from argparse import ArgumentParser, Namespace

from kwlsp.cli.opening import open_workspace, require_book, workspace_arguments
from kwlsp.cli.terminal import complain, json_place, paint, place, print_json
from kwlsp.features.symbols import summary, symbols

_MAX_COLUMN_WIDTH = 44
_MAX_SUMMARY_WIDTH = 100


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", metavar="QUERY", help="a name, nn.Linear, initials, a file or a description"
    )
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    query = " ".join(options.query)
    with open_workspace(options) as workspace:
        require_book(workspace)
        matches = symbols(workspace, query)
        summaries = [summary(workspace, symbol) for symbol in matches]
    if options.format == "json":
        print_json(
            [
                {
                    "name": symbol.name,
                    "kind": symbol.kind,
                    "container": symbol.container,
                    **json_place(symbol.location, workspace.root),
                    "summary": sentence,
                }
                for symbol, sentence in zip(matches, summaries, strict=True)
            ]
        )
    elif matches:
        rows = [(symbol.name, symbol.kind, symbol.container) for symbol in matches]
        widths = [min(_MAX_COLUMN_WIDTH, max(map(len, column))) for column in zip(*rows, strict=True)]
        for row, symbol, sentence in zip(rows, matches, summaries, strict=True):
            cells = zip(row, widths, ("bold", "cyan", "dim"), strict=True)
            print(
                *(paint(text.ljust(width), colour) for text, width, colour in cells),
                paint(place(symbol.location)),
                *(
                    [paint(textwrap.shorten(sentence, _MAX_SUMMARY_WIDTH, placeholder="..."), "dim")]
                    if sentence
                    else []
                ),
                sep="  ",
            )
    else:
        complain(f"no symbol matches {query!r}")
    return 0 if matches else 1
