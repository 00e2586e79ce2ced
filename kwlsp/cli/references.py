"""`kwlsp references` lists the keyword files that have a name."""

from argparse import ArgumentParser, Namespace

from kwlsp.base.text import normalize
from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import complain, paint, place, print_json
from kwlsp.features.name_references import MOST, of_name
from kwlsp.results.arguments import named_file, require_book, result_limit
from kwlsp.results.definitions import look_up
from kwlsp.results.places import json_place

_EFFORT = 500_000  # A command may search for longer than an editor's request.


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as Linear or nn.Linear")
    parser.add_argument("--in", dest="file", metavar="FILE", help="the keyword file or source file that has it")
    parser.add_argument("--limit", type=int, default=MOST, metavar="N", help=f"0 for all (default: {MOST})")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    name, limit = normalize(options.name), result_limit(options.limit)
    with open_workspace(options) as workspace:
        file = named_file(workspace, options.file) if options.file else None
        require_book(workspace)
        resolution = look_up(workspace, name, file)
        references = of_name(workspace, name, resolution, file.path if file else None, limit, _EFFORT)
    if options.format == "json":
        print_json([json_place(location, workspace.root) for location in references.locations])
    elif references.locations:
        print(*(paint(place(location)) for location in references.locations), sep="\n")
    else:
        complain(f"no keyword file lists {name!r}; `kwlsp symbols` finds similar names")
    if references.note:
        complain(f"{references.note} `--limit 0` lists all.")
    return 0 if references.locations else 1
