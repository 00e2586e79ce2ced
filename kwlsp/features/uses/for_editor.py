"""What an editor's request is about, and what its answer must say of what it leaves out."""

from collections.abc import Sequence

from kwlsp.book.pages import is_markdown
from kwlsp.features.in_source import source_word
from kwlsp.features.limits import beginning
from kwlsp.features.uses.limits import Limits
from kwlsp.features.uses.search import Uses
from kwlsp.index.stages import DECLARATIONS
from kwlsp.markdown.markup import counted
from kwlsp.resolve.cursor import Name, cursor
from kwlsp.resolve.lookup import resolve
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

LIMITS = Limits(500)


def declarations_at(workspace: Workspace, file: File, offset: int) -> Sequence[LocatedDeclaration]:
    """Return what the name at the cursor refers to, on a page or in a source file."""
    if not is_markdown(file.path):
        if workspace.settings.source_navigation:
            workspace.index.settle()
        word = source_word(workspace, file, offset)
        return word.resolution.declarations if word else ()
    workspace.index.settle()
    page = beginning(file)
    name = cursor(workspace, page, offset) if offset <= len(page.string) else None
    resolution = resolve(workspace, page, name) if isinstance(name, Name) else None
    return resolution.declarations if resolution else ()


def uses_note(workspace: Workspace, name: str, found: Uses) -> str:
    return note(workspace, name, "use", found.is_cut, found.possible_count)


def note(workspace: Workspace, name: str, noun: str, is_cut: bool, possible_count: int) -> str:
    """LSP cannot mark a result as unsure, so an editor gets only the certain ones, and this message."""
    command = f"`kwlsp {noun}s {name}`"
    if is_cut:
        return f"These are the first {LIMITS.most:,} {noun}s of {name}; {command} can list all."
    if not workspace.index.is_full(DECLARATIONS):
        return f"The index is still being filled, so {noun}s may be missing."
    if possible_count:
        left_out = counted(possible_count, f"possible {noun}")
        return f"This leaves out {left_out} of {name} that could not be confirmed; {command} lists those too."
    return ""
