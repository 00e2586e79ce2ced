"""What many entries of one keyword file lead to. Hints, semantic tokens and the title's hover share these lookups."""

import time
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from kwlsp.base.cancellation import check_cancelled
from kwlsp.base.text import Location
from kwlsp.book.keywords import Keywords
from kwlsp.book.pages import is_markdown
from kwlsp.pages.origin import Origin
from kwlsp.resolve import names
from kwlsp.source.model import Kind
from kwlsp.workspace.workspace import Workspace


class EntryTarget(NamedTuple):
    kind: Kind | None  # None for a whole file
    location: Location


def entry_targets(
    workspace: Workspace, origin: Origin, keywords: Keywords, wanted: Iterable[str], deadline: float
) -> dict[str, EntryTarget | None]:
    """A mere word maps to None. The names that are not reached by `deadline`, on the monotonic clock, are left out.

    The names that the origin declares are looked up first, since they need no other file.
    """
    unsaved = tuple(buffer.fingerprint for buffer in workspace.files.buffers.values() if not is_markdown(buffer.path))
    targets = {}
    for name in sorted(set(wanted), key=lambda name: (not workspace.outlines.named(origin.file.path, name), name)):
        check_cancelled()
        key = "entry target", origin.file.path, origin.file.fingerprint, unsaved, keywords.is_lower_case, name
        targets[name] = workspace.remember(key, partial(_target, workspace, origin, keywords, name))
        if time.monotonic() >= deadline:
            break
    return targets


def _target(workspace: Workspace, origin: Origin, keywords: Keywords, name: str) -> EntryTarget | None:
    resolution = names.in_code(workspace, origin, names.as_spelt(workspace, origin, keywords, name))
    if resolution is None:
        return None
    kind = resolution.declarations[0].kind if resolution.declarations else None
    return EntryTarget(kind, resolution.locations[0])
