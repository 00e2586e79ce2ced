"""What the hover of a keyword file's title says about the list below it."""

import time
from collections.abc import Iterator

from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.entry_targets import entry_targets
from kwlsp.features.hover.files import main_declarations
from kwlsp.features.hover.parts import name_list
from kwlsp.features.limits import beginning
from kwlsp.markdown.markup import Style, counted
from kwlsp.resolve.cursor import Pointer
from kwlsp.resolve.names import bare
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_SECONDS = 2.0  # The entries that are not resolved in this time are not counted.
_MOST_LACKING = 6


def entries_blocks(workspace: Workspace, page: File, pointer: Pointer, style: Style) -> Iterator[str]:
    chain = workspace.chain(page.path)
    is_heading = page.line(page.line_at(pointer.span.start)).lstrip().startswith("#")
    is_title = is_heading and chain and chain.subject == pointer.place.path
    if not is_title or page_kind(page.path) is not PageKind.KEYWORDS:
        return
    keywords, origin = workspace.keywords(beginning(page)), workspace.origin(page.path)
    if not keywords or not origin or not origin.source:
        return
    names = keywords.names
    targets = entry_targets(workspace, origin, keywords, names, time.monotonic() + _SECONDS)
    found = [target for name in names if (target := targets.get(name))]
    declared = sum(target.kind is not None for target in found)
    at_least = "" if len(targets) == len(set(names)) else "at least "
    files = f", and {len(found) - declared:,} to a file" if len(found) > declared else ""
    verb = "leads" if declared == 1 else "lead"
    entries = counted(len(names), "entry", "entries")
    yield f"Of this page's {entries}, {at_least}{declared:,} {verb} to a declaration{files}."
    listed = set(map(bare, names))
    main = main_declarations(workspace.outlines.declared(origin.file.path))
    if lacking := [name for name in main if name not in listed]:
        yield f"It does not list {name_list(lacking, _MOST_LACKING, style)}."
