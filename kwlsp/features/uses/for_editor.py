"""What an editor's request is about, and what its answer must say of what it leaves out."""

from collections.abc import Sequence

from kwlsp.book.pages import is_markdown
from kwlsp.features.in_source import source_word
from kwlsp.features.limits import beginning
from kwlsp.features.uses.implementations import Implementations
from kwlsp.features.uses.limits import Limits
from kwlsp.features.uses.search import Uses
from kwlsp.index.stages import DECLARATIONS
from kwlsp.markdown.markup import counted
from kwlsp.resolve.cursor import Mention, cursor
from kwlsp.resolve.lookup import resolve
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

LIMITS = Limits(500, seconds=15.0)  # Not every editor can cancel a request.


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
    resolution = resolve(workspace, page, name) if isinstance(name, Mention) else None
    return resolution.declarations if resolution else ()


def search_note(workspace: Workspace, name: str, found: Uses | Implementations) -> str:
    """LSP cannot mark a result as unsure, so an editor gets only the certain ones, and this message."""
    noun, possible = (
        ("use", found.possible_count) if isinstance(found, Uses) else ("implementation", len(found.possible))
    )
    command = f"`kwlsp {noun}s {name} --limit 0`"
    if found.is_cut:
        return f"These are the first {LIMITS.most:,} {noun}s of {name}; {command} lists all."
    if found.is_unfinished:
        return (
            f"Only the nearest files were searched for {noun}s of {name}, as the time was up; {command} searches all."
        )
    if not workspace.index.is_full(DECLARATIONS):
        return f"The index is still being filled, so {noun}s may be missing."
    if possible:
        left_out = counted(possible, f"possible {noun}")
        return f"This leaves out {left_out} of {name} that could not be confirmed; {command} lists those too."
    return ""
