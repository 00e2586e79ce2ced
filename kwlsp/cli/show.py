"""`kwlsp show`."""

from argparse import ArgumentParser, Namespace

from kwlsp.base.text import normalize
from kwlsp.cli.opening import keyword_file, open_workspace, require_book, workspace_arguments
from kwlsp.cli.terminal import complain, json_place, paint, place, print_json
from kwlsp.features.definition import anywhere, on_page
from kwlsp.features.hover import describe
from kwlsp.markdown.markup import MARKDOWN, PLAIN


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
        meant = on_page(workspace, page, name) if page else anywhere(workspace, name)
        style = MARKDOWN if options.format == "json" else PLAIN
        text = describe(workspace, meant, page.path if page else None, style) if meant else ""
    locations = meant.locations if meant else []
    if options.format == "json":
        print_json({"name": name, "hover": text, "definitions": [json_place(it, workspace.root) for it in locations]})
    elif meant:
        head, _, rest = text.partition("\n\n")
        print(*(paint(line, "bold") for line in head.expandtabs(4).split("\n")), "", sep="\n")
        print(*map(paint, rest.expandtabs(4).split("\n")), "", sep="\n")
        print(*(paint(place(it), "cyan") for it in locations), sep="\n")
    else:
        where = f"{options.file} or its origin" if page else "any keyword file or origin"
        complain(f"{name!r} is not in {where}; `kwlsp symbols` finds similar names")
    return 0 if meant else 1
