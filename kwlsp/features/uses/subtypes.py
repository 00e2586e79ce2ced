"""Leads down a hierarchy: from a type to those that derive from it or implement it."""

from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import whole_words
from kwlsp.features.uses.candidates import CandidateFile, Candidates
from kwlsp.features.uses.extensions import ExtensionBlock, blocks_with
from kwlsp.features.uses.identity import place, with_overloads
from kwlsp.features.uses.limits import OnProgress
from kwlsp.resolve.documentation import aliased
from kwlsp.resolve.occurrences import supertypes
from kwlsp.source.model import TYPES, Form, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


class Subtype(NamedTuple):
    declaration: LocatedDeclaration  # For a type from outside the workspace, this is the block.
    block: ExtensionBlock | None = None  # the block that says that it is one


def stated_subtypes(
    workspace: Workspace, base: LocatedDeclaration, report: OnProgress | None = None
) -> Iterator[Subtype]:
    """Yield the types that list a base, embed it, or are given it by a block. They may name it by an alias."""
    bases = with_overloads(workspace, [base])
    places, named = set(map(place, bases)), [bases]
    for declarations in named:  # Each alias that is found adds to the list.
        for candidate in Candidates(workspace, declarations).each(report):
            for each in _mentioning(workspace, candidate):
                if each.kind is not Kind.ALIAS and each.kind in TYPES:
                    if not places.isdisjoint(map(place, supertypes(workspace, each))):
                        yield Subtype(each)
                elif place(each) not in places and (target := aliased(workspace, each)) and place(target) in places:
                    places.add(place(each))
                    named.append([each])
            for block in blocks_with(workspace, *candidate):
                if not places.isdisjoint(map(place, block.bases(workspace))):
                    yield Subtype(next(iter(block.extended(workspace)), block.declaration), block)


def _mentioning(workspace: Workspace, candidate: CandidateFile) -> Iterator[LocatedDeclaration]:
    """The declarations of a file that may have a word as a base, or be another name for it."""
    path, word = candidate
    origin = workspace.source_of(path)
    if not origin or not origin.language:
        return
    has_bases_in_body = origin.language.mixin_keywords or origin.language.has_implicit_interfaces
    may_be_alias = {Kind.ALIAS, Kind.VARIABLE} if origin.language.assigns_aliases else {Kind.ALIAS}
    for each in workspace.outlines.declared(path):
        if each.kind in may_be_alias:
            if any(whole_words(origin.string, word, *each.head)):
                yield each
        elif each.kind in TYPES and each.form is not Form.FORWARD and (has_bases_in_body or word in each.bases):
            yield each
