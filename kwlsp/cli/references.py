"""`kwlsp references` lists the keyword files that have a name."""

from argparse import ArgumentParser, Namespace

from kwlsp.base.text import normalize
from kwlsp.cli.opening import keyword_file, open_workspace, require_book, workspace_arguments
from kwlsp.cli.terminal import UsageError, complain, json_place, paint, place, print_json
from kwlsp.features.name_references import MOST, of_name
from kwlsp.resolve.lookup import anywhere, on_page

_NO_LIMIT = 10**9
_EFFORT = 500_000  # A command may search for longer than an editor's request.


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as Linear or nn.Linear")
    parser.add_argument("--in", dest="file", metavar="FILE", help="the keyword file that says which one is meant")
    parser.add_argument("--limit", type=int, default=MOST, metavar="N", help=f"0 for all (default: {MOST})")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    name = normalize(options.name)
    if options.limit < 0:
        raise UsageError(f"--limit must be 0 or more, not {options.limit}")
    with open_workspace(options) as workspace:
        page = keyword_file(workspace, options.file) if options.file else None
        require_book(workspace)
        resolution = on_page(workspace, page, name) if page else anywhere(workspace, name)
        limit = min(options.limit or _NO_LIMIT, _NO_LIMIT)
        references = of_name(workspace, name, resolution, page.path if page else None, limit, _EFFORT)
    if options.format == "json":
        print_json([json_place(location, workspace.root) for location in references.locations])
    elif references.locations:
        print(*(paint(place(location)) for location in references.locations), sep="\n")
    else:
        complain(f"no keyword file lists {name!r}; `kwlsp symbols` finds similar names")
    if references.note:
        complain(f"{references.note} `--limit 0` lists all.")
    return 0 if references.locations else 1
