"""`kwlsp symbols`."""

from argparse import ArgumentParser, Namespace

from kwlsp.cli.opening import open_workspace, require_book, workspace_arguments
from kwlsp.cli.terminal import complain, json_place, paint, place, print_json
from kwlsp.features.symbols import symbols

_WIDEST = 44


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="such as Linear, nn.Linear, bdp or `Node lazy`")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    query = " ".join(options.query)
    with open_workspace(options) as workspace:
        require_book(workspace)
        found = symbols(workspace, query)
    if options.format == "json":
        print_json(
            [
                {"name": it.name, "kind": it.kind, "container": it.container, **json_place(it.location, workspace.root)}
                for it in found
            ]
        )
    elif found:
        rows = [(it.name, it.kind, it.container) for it in found]
        widths = [min(_WIDEST, max(map(len, column))) for column in zip(*rows, strict=True)]
        for row, symbol in zip(rows, found, strict=True):
            cells = zip(row, widths, ("bold", "cyan", "dim"), strict=True)
            print(
                *(paint(text.ljust(width), colour) for text, width, colour in cells),
                paint(place(symbol.location)),
                sep="  ",
            )
    else:
        complain(f"no symbol matches {query!r}")
    return 0 if found else 1
