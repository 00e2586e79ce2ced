"""Go to definition."""

from collections.abc import Sequence
from typing import NamedTuple

from kwlsp.base.text import Location
from kwlsp.resolve.cursor import cursor
from kwlsp.resolve.lookup import resolve
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


class Definition(NamedTuple):
    source: Location  # This is the text under the cursor, which the editor underlines.
    locations: Sequence[Location]
    declarations: Sequence[LocatedDeclaration]


def definition(workspace: Workspace, path: str, offset: int) -> Definition | None:
    page = workspace.files.read(path)
    reference = cursor(workspace, page, offset) if page else None
    if not page or not reference:
        return None
    resolution = resolve(workspace, page, reference)
    if resolution is None:
        return None
    # An editor cannot open a folder, or a file that is gone.
    locations = [location for location in resolution.locations if workspace.files.is_file(location.path)]
    return Definition(page.locate(reference.span), locations, resolution.declarations) if locations else None


def whole_target(workspace: Workspace, result: Definition, location: Location) -> Location:
    """Widen one of a result's locations from a name to its whole declaration."""
    extent = next((each.extent for each in result.declarations if each.location == location), None)
    origin = workspace.source_of(location.path) if extent else None
    if not extent or not origin:
        return location
    whole = origin.locate(extent)
    return Location(location.path, min(whole.start, location.start), max(whole.end, location.end))
