"""`kwlsp implementations` lists the subtypes of a type, or the overrides of a member."""

from argparse import Namespace

from kwlsp.cli import named_search
from kwlsp.cli.named_search import JsonObject, Listing
from kwlsp.cli.terminal import paint
from kwlsp.features.uses.implementations import implementations
from kwlsp.features.uses.limits import Limits, OnProgress
from kwlsp.results.uses import json_implementations
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

arguments = named_search.arguments


def run(options: Namespace) -> int:
    return named_search.run(options, "implementations", _search, _describe)


def _search(
    workspace: Workspace, declarations: list[LocatedDeclaration], limits: Limits, report: OnProgress
) -> Listing:
    found = implementations(workspace, declarations, limits, report)
    certain, possible = (list(json_implementations(workspace, each)) for each in (found.certain, found.possible))
    return Listing(certain, possible, found.is_cut)


def _describe(item: JsonObject) -> str:
    name = item["qualified_name"] + ("" if item["direct"] else " (indirect)")
    return f"{paint(name, 'dim')}  {paint(item['signature'])}"
