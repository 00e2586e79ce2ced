"""Semantic tokens: an entry that leads to a declaration takes the colour of its kind, and a mere word is dimmed."""

import math
import time
from bisect import bisect_left
from typing import NamedTuple

from kwlsp.base.text import Location, Span, whole_words
from kwlsp.book.keywords import Keywords
from kwlsp.book.pages import PageKind, page_kind
from kwlsp.features.entry_targets import entry_targets
from kwlsp.features.limits import MOST_ITEMS, beginning
from kwlsp.pages.origin import Origin
from kwlsp.source.model import Kind
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class SemanticToken(NamedTuple):
    location: Location
    kind: Kind | None  # None for a mere word


def semantic_tokens(
    workspace: Workspace, page: File, span: Span, seconds: float = math.inf
) -> list[SemanticToken] | None:
    """An entry gets no token if nothing is known of it: its origin is missing, or `seconds` ran out before its turn."""
    if page_kind(page.path) is not PageKind.KEYWORDS:
        return None
    if not workspace.settings.semantic_tokens:
        return []  # Neovim would keep its old colours after a null answer.
    page = beginning(page)
    keywords, origin = workspace.keywords(page), workspace.origin(page.path)
    if not keywords or not origin:
        return []
    first = bisect_left(keywords.entries, span.start + 1, key=lambda entry: entry.span.end)
    last = bisect_left(keywords.entries, span.end, key=lambda entry: entry.span.start)
    entries = keywords.entries[first : min(last, first + MOST_ITEMS)]
    kinds = _kinds(workspace, origin, keywords, {entry.name for entry in entries}, time.monotonic() + seconds)
    tokens = (SemanticToken(page.locate(entry.span), kinds[entry.name]) for entry in entries if entry.name in kinds)
    return [token for token in tokens if token.location.start.line == token.location.end.line]


def _kinds(
    workspace: Workspace, origin: Origin, keywords: Keywords, names: set[str], deadline: float
) -> dict[str, Kind | None]:
    if not origin.source:  # Prose declares nothing, so only the words that it lacks are noise.
        return {name: None for name in names if not any(whole_words(origin.string, name))}
    targets = entry_targets(workspace, origin, keywords, names, deadline)
    return {name: (target.kind or Kind.NAMESPACE) if target else None for name, target in targets.items()}
