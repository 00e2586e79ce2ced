"""The call hierarchy: who calls a declaration, and what it calls."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span
from kwlsp.features.uses.kinds import UseKind, declaration_around, use_kind
from kwlsp.features.uses.search import FoundUse
from kwlsp.resolve.occurrences import meaning
from kwlsp.resolve.referent import name_span
from kwlsp.source.model import TYPES, Form, Kind, Role
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_WORD = lazy_regex(r"(?<![\w$])(?!\d)[\w$]++")


class Calls(NamedTuple):
    """The calls between the declaration that was asked about and one other."""

    other: LocatedDeclaration | None  # It is None for the top level of a file.
    locations: list[Location]  # in the caller


def by_caller(calls: Iterable[FoundUse]) -> list[Calls]:
    groups = defaultdict[tuple[str, LocatedDeclaration | None], list[Location]](list)
    for call in calls:
        groups[call.location.path, call.around].append(call.location)
    return [Calls(caller, locations) for (_, caller), locations in groups.items()]


def callees(workspace: Workspace, caller: LocatedDeclaration) -> list[Calls]:
    """What a function inside the caller calls is left to that function."""
    origin = workspace.source_of(caller.location.path)
    if not origin or not (source := origin.source):
        return []
    start = name_span(origin, caller).start
    own = next((each for each in source.named(caller.name) if each.span.start == start), None)
    groups = defaultdict[LocatedDeclaration, list[Location]](list)
    for word in with_checkpoints(_WORD.finditer(source.string, *own.extent) if own else ()):
        use = source.use_at(Span(*word.span()))
        if use.role not in (Role.NAME, Role.MEMBER) or use_kind(source, use, Kind.FUNCTION) is not UseKind.CALL:
            continue
        if any(each.span == use.span for each in source.named(word[0])) or declaration_around(source, use.span) != own:
            continue
        callee = with_body(meaning(workspace, origin, use.span).declarations)
        if callee and use_kind(source, use, callee.kind) is UseKind.CALL:
            groups[callee].append(origin.locate(use.span))
    return [Calls(callee, locations) for callee, locations in groups.items()]


def with_body(declarations: Iterable[LocatedDeclaration]) -> LocatedDeclaration | None:
    """The first that has a body, since only that has calls, else the first."""
    return min(declarations, key=lambda each: each.form is not Form.BODY and each.kind not in TYPES, default=None)
