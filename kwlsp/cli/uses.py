"""`kwlsp uses` lists the places in the source files that use a declaration."""

from argparse import Namespace

from kwlsp.cli import named_search
from kwlsp.cli.named_search import JsonObject, Listing
from kwlsp.cli.terminal import paint
from kwlsp.features.uses.limits import Limits, OnProgress
from kwlsp.features.uses.search import uses
from kwlsp.results.uses import json_uses
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

arguments = named_search.arguments


def run(options: Namespace) -> int:
    return named_search.run(options, "uses", _search, _describe)


def _search(
    workspace: Workspace, declarations: list[LocatedDeclaration], limits: Limits, report: OnProgress
) -> Listing:
    found = uses(workspace, declarations, limits, report)
    is_cut = found.is_cut or found.possible_count > len(found.possible)
    return Listing(list(json_uses(workspace, found.certain)), list(json_uses(workspace, found.possible)), is_cut)


def _describe(use: JsonObject) -> str:
    role = f"{use['role']} in {use['container']}" if use["container"] else use["role"]
    return f"{paint(role, 'dim')}  {paint(use['text'].expandtabs(1))}"
