"""`kwlsp show` prints a name's hover and definitions."""

from argparse import ArgumentParser, Namespace

from kwlsp.base.text import normalize
from kwlsp.cli.opening import keyword_file, open_workspace, require_book, workspace_arguments
from kwlsp.cli.terminal import complain, json_place, paint, place, print_json
from kwlsp.features.hover import describe
from kwlsp.markdown.markup import MARKDOWN, PLAIN
from kwlsp.resolve.lookup import anywhere, on_page


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as Linear or nn.Linear")
    parser.add_argument("--in", dest="file", metavar="FILE", help="the keyword file that lists it")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    name = normalize(options.name)
    with open_workspace(options) as workspace:
        page = keyword_file(workspace, options.file) if options.file else None
        if page is None:
            require_book(workspace)
        resolution = on_page(workspace, page, name) if page else anywhere(workspace, name)
        style = MARKDOWN if options.format == "json" else PLAIN
        text = describe(workspace, resolution, page.path if page else None, style) if resolution else ""
    locations = resolution.locations if resolution else []
    if options.format == "json":
        print_json(
            {
                "name": name,
                "hover": text,
                "definitions": [json_place(location, workspace.root) for location in locations],
            }
        )
    elif resolution:
        head, _, rest = text.partition("\n\n")
        print(*(paint(line, "bold") for line in head.expandtabs(4).split("\n")), "", sep="\n")
        print(*map(paint, rest.expandtabs(4).split("\n")), "", sep="\n")
        print(*(paint(place(location), "cyan") for location in locations), sep="\n")
    else:
        where = f"{options.file} or its origin" if page else "any keyword file or origin"
        complain(f"{name!r} is not in {where}; `kwlsp symbols` finds similar names")
    return 0 if resolution else 1
