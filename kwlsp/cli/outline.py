"""`kwlsp outline` prints the declarations of a source file as a tree."""

from argparse import ArgumentParser, Namespace

from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import complain, paint, print_json
from kwlsp.markdown.markup import shortened
from kwlsp.results.outline import json_outline, walk

_MAX_NAME_WIDTH = 44
_MAX_SIGNATURE_WIDTH = 100


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a source file, or a page about one")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    with open_workspace(options) as workspace:
        declarations = json_outline(workspace, options.file)
    if options.format == "json":
        print_json(declarations)
    elif declarations:
        rows = [("  " * depth + node["name"], node) for depth, node in walk(declarations)]
        name_width = min(_MAX_NAME_WIDTH, max(len(name) for name, _ in rows))
        kind_width = max(len(node["kind"]) for _, node in rows)
        impl = None
        for name, node in rows:
            if node.get("impl") not in (impl, None):
                indentation = name.removesuffix(node["name"])
                print(" " * 7, paint(indentation + shortened(node["impl"], _MAX_SIGNATURE_WIDTH), "dim"), sep="  ")
            impl = node.get("impl", impl if name.startswith("    ") else None)
            print(
                paint(f"{node['line']:>7}", "dim"),
                paint(name.ljust(name_width), "bold"),
                paint(node["kind"].ljust(kind_width), "cyan"),
                paint(shortened(" ".join(node["signature"].split()), _MAX_SIGNATURE_WIDTH)),
                sep="  ",
            )
    else:
        complain(f"no declarations were found for {options.file}")
    return 0 if declarations else 1
