"""What `uses` and `implementations` share: their arguments, and the frame of their answers."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import normalize
from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import ProgressBar, complain, paint, place, print_json, shown_path
from kwlsp.features.uses.limits import Limits, OnProgress
from kwlsp.results.arguments import named_file, result_limit
from kwlsp.results.symbols import path_test
from kwlsp.results.uses import choose, json_named
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MOST = 200

JsonObject = Mapping[str, Any]


class Listing(NamedTuple):
    certain: Sequence[JsonObject]
    possible: Sequence[JsonObject]
    is_cut: bool


Search = Callable[[Workspace, list[LocatedDeclaration], Limits, OnProgress], Listing]


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="such as Linear, nn.Linear or Linear.forward")
    add("--in", dest="file", metavar="FILE", help="the keyword file or source file that has it")
    add("--path", action="append", default=[], metavar="PATTERN", help="only files that match, as in a .gitignore")
    add("--limit", type=int, default=_MOST, metavar="N", help=f"0 for all (default: {_MOST})")
    workspace_arguments(parser)


def run(options: Namespace, key: str, search: Search, describe: Callable[[JsonObject], str]) -> int:
    """`key` names the items, and `describe` gives the text after an item's place."""
    name, most, bar = normalize(options.name), result_limit(options.limit), ProgressBar()
    with open_workspace(options) as workspace:
        limits = Limits(most, path_test(workspace, options.path) if options.path else None)
        chosen = choose(workspace, name, named_file(workspace, options.file) if options.file else None)
        listing = Listing([], [], False)
        try:
            if chosen:
                listing = search(workspace, chosen.declarations, limits, lambda *done: bar.update("Searching", *done))
        finally:
            bar.clear()
    if options.format == "json":
        about = {
            "name": name,
            "declaration": json_named(workspace, chosen.declarations[0]) if chosen else None,
            "namesakes": [json_named(workspace, each) for each in chosen.namesakes] if chosen else [],
        }
        print_json({**about, key: listing.certain, "possible": listing.possible, "truncated": listing.is_cut})
    elif chosen:
        _print(workspace, chosen.declarations[0], listing, describe)
    is_found = bool(listing.certain or listing.possible)
    if not chosen:
        where = f"as {options.file} means it" if options.file else "in the workspace"
        complain(f"no declaration of {name!r} was found {where}; `kwlsp symbols` finds similar names")
    elif not is_found:
        complain(f"no {key} were found{' in the files that --path leaves in' if options.path else ''}")
    if listing.is_cut:
        complain(f"there are more than these {key}; `--limit 0` lists all")
    if chosen and chosen.namesakes:
        complain(f"{chosen.namesakes_note(workspace)}; qualify it, or give --in FILE")
    return 0 if is_found else 1


def _print(
    workspace: Workspace, declaration: LocatedDeclaration, listing: Listing, describe: Callable[[JsonObject], str]
) -> None:
    title = f"{declaration.kind.value} {declaration.qualified(workspace.root)}"
    print(paint(title, "bold"), paint(place(declaration.location), "dim"), sep="  ")
    for heading, items in (("", listing.certain), ("Possible, but not confirmed:", listing.possible)):
        if heading and items:
            print(f"\n{paint(heading, 'bold')}")
        for item in items:
            path = shown_path(paths.join(workspace.root, item["path"]))
            print(paint(f"{path}:{item['line']}:{item['column']}", "cyan"), describe(item), sep="  ")
