"""Counts the direct subtypes of a type for its hover, where the search is too small to be noticed."""

from kwlsp.features.uses.identity import place
from kwlsp.features.uses.subtypes import stated_subtypes
from kwlsp.index.indexer import is_larger
from kwlsp.index.stages import DECLARATIONS
from kwlsp.markdown.markup import counted
from kwlsp.resolve.modules import source_language
from kwlsp.source.model import Kind
from kwlsp.workspace.names import sources_with_word
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MOST_FILES = 5_000  # In a larger workspace, even finding the files that have a word takes longer than a hover.
_MOST_BYTES = 100_000  # in the files that have the type's name


def subtype_count(workspace: Workspace, type_: LocatedDeclaration) -> str:
    """It is empty if there is none, or if the search would cost something."""
    if type_.kind not in (Kind.CLASS, Kind.STRUCT, Kind.INTERFACE) or not workspace.index.is_full(DECLARATIONS):
        return ""
    language = source_language(workspace, type_.location.path)
    if not language or language.has_implicit_interfaces or workspace.index.tree.size > _MOST_FILES:
        return ""
    if is_larger(workspace.files, sources_with_word(workspace, type_.name), _MOST_BYTES):
        return ""
    count = len({place(each.declaration) for each in stated_subtypes(workspace, type_)})
    return (
        counted(count, "direct implementation" if type_.kind is Kind.INTERFACE else "direct subtype") if count else ""
    )
