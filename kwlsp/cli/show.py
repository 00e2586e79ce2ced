"""`kwlsp show` prints the hover and the definitions of names."""

from argparse import ArgumentParser, Namespace

from kwlsp.base.text import normalize
from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import complain, paint, place, print_json
from kwlsp.features.hover import describe
from kwlsp.markdown.markup import MARKDOWN, PLAIN
from kwlsp.resolve.resolution import Resolution
from kwlsp.results.arguments import named_file
from kwlsp.results.definitions import json_definition, look_up
from kwlsp.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="such as Linear or nn.Linear")
    parser.add_argument("--in", dest="file", metavar="FILE", help="the keyword file or source file that has it")
    parser.add_argument("--source", action="store_true", help="print the text of each declaration")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    with open_workspace(options) as workspace:
        file = named_file(workspace, options.file) if options.file else None
        page = file.path if file else None
        resolved = [(name, look_up(workspace, name, file)) for name in map(normalize, options.names)]
        if options.format == "json":
            results = [_as_json(workspace, name, resolution, page, options.source) for name, resolution in resolved]
            print_json(results if len(results) > 1 else results[0])
        else:
            where = f"{options.file} or its origin" if file else "any keyword file or source"
            texts = []
            for name, resolution in resolved:
                if resolution is None:
                    complain(f"{name!r} is not in {where}; `kwlsp symbols` finds similar names")
                elif options.source:
                    texts += _sources(workspace, resolution)
                else:
                    texts.append(_hover(workspace, resolution, page))
            if texts:
                print(*texts, sep="\n\n")
    return 0 if all(resolution for _, resolution in resolved) else 1


def _as_json(
    workspace: Workspace, name: str, resolution: Resolution | None, page: str | None, with_source: bool
) -> dict[str, object]:
    if resolution is None:
        return {"name": name, "hover": "", "definitions": []}
    definitions = [json_definition(workspace, resolution, location, with_source) for location in resolution.locations]
    return {"name": name, "hover": describe(workspace, resolution, page, MARKDOWN), "definitions": definitions}


def _hover(workspace: Workspace, resolution: Resolution, page: str | None) -> str:
    head, _, rest = describe(workspace, resolution, page, PLAIN).partition("\n\n")
    places = "\n".join(paint(place(location), "cyan") for location in resolution.locations)
    return f"{_painted(head, 'bold')}\n\n{_painted(rest)}\n\n{places}"


def _sources(workspace: Workspace, resolution: Resolution) -> list[str]:
    texts = []
    for location in resolution.locations:
        source = json_definition(workspace, resolution, location, with_source=True)["source"]
        # Tabs stay, since they matter in a recipe of make and to whoever copies the text.
        lines = ("\t".join(map(paint, line.split("\t"))) for line in source.split("\n"))
        texts.append("\n".join([paint(place(location), "cyan"), *lines]))
    return texts


def _painted(text: str, colour: str = "") -> str:
    return "\n".join(paint(line, colour) for line in text.expandtabs(4).split("\n"))
