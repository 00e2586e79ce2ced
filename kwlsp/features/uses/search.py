"""Finds the uses of a declaration in the source files."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.text import Location
from kwlsp.features.uses.candidates import Candidates
from kwlsp.features.uses.identity import is_alike, one_per_scope, place, with_overloads
from kwlsp.features.uses.kinds import UseKind, declaration_around, use_kind
from kwlsp.features.uses.limits import Clock, Limits, OnProgress
from kwlsp.features.uses.supertypes import overridden, owner_of
from kwlsp.resolve.evaluator import Evaluator
from kwlsp.resolve.occurrences import Meaning, Verdict, of_use
from kwlsp.source.model import MEMBERS, NOT_CODE, TYPES, Form, Kind, Role, Use, Visibility
from kwlsp.source.source import Source
from kwlsp.workspace.outlines import LocatedDeclaration, located
from kwlsp.workspace.workspace import Workspace


class FoundUse(NamedTuple):
    location: Location
    kind: UseKind
    around: LocatedDeclaration | None  # It is None at the top level of a file.
    is_certain: bool


class Uses(NamedTuple):
    certain: list[FoundUse]
    possible: list[FoundUse]  # The resolver can neither confirm these nor rule them out.
    possible_count: int  # It includes those past the limit.
    is_cut: bool  # There are more certain uses than the limit.
    is_unfinished: bool  # The time was up.


def uses(
    workspace: Workspace,
    declarations: Sequence[LocatedDeclaration],
    limits: Limits,
    report: OnProgress | None = None,
    only: UseKind | None = None,
) -> Uses:
    """Return the uses of any of the declarations or their overloads. Those in the nearest files come first."""
    search = _Search(workspace, with_overloads(workspace, declarations))
    certain: list[FoundUse] = []
    possible: list[FoundUse] = []
    with Clock(limits.seconds, report) as clock:
        for found in search.everywhere(limits.is_wanted, clock.report):
            if only in (None, found.kind):
                (certain if found.is_certain else possible).append(found)
            if len(certain) > limits.most:
                break
    most = limits.most
    return Uses(certain[:most], possible[:most], len(possible), len(certain) > most, clock.is_up)


class _Search:
    def __init__(self, workspace: Workspace, targets: list[LocatedDeclaration]) -> None:
        self._workspace = workspace
        self._targets = targets
        self._places = set(map(place, targets))
        self._names = {each.name for each in targets}
        # Code calls a constructor by the name of its type.
        owners = (owner_of(workspace, each) for each in targets if each.kind is Kind.CONSTRUCTOR)
        made = [] if any(each.kind in TYPES for each in targets) else list(filter(None, owners))
        self._made = set(map(place, made))
        self._named = targets + made

    def everywhere(self, is_wanted: Callable[[str], bool] | None, report: OnProgress) -> Iterator[FoundUse]:
        for path, word in Candidates(self._workspace, self._named).each(report):
            if not is_wanted or is_wanted(self._workspace.outlines.origin_path(path)):
                yield from self._in_file(path, word)

    def _in_file(self, path: str, word: str) -> Iterator[FoundUse]:
        origin = self._workspace.source_of(path)
        if not origin or not (source := origin.source):
            return
        for use in with_checkpoints(source.uses(word)):
            location = origin.locate(use.span)
            # This test comes first, as resolving each of many overloads would go through them all.
            if (path, location.start) in self._places or (path, location.start) in self._made:
                continue
            found = of_use(Evaluator(self._workspace, path), origin, use)
            if found.verdict is Verdict.OUTSIDE and not source.is_markup(use.span) and not _is_quoted(source, use):
                continue
            is_certain = self._judge(source, use, found)
            if is_certain is not None:
                around = declaration_around(source, use.span)
                container = located(origin, around, source.parts(around)) if around else None
                yield FoundUse(location, use_kind(source, use, self._targets[0].kind), container, is_certain)

    def _judge(self, source: Source, use: Use, found: Meaning) -> bool | None:
        """True for a certain use, False for a possible one, and None for an occurrence that is no use."""
        word = use.span.of(source.string)
        places = set(map(place, found.declarations))
        if source.is_markup(use.span):  # It is not parsed, so the word may be prose or a member of anything.
            before = source.string[max(0, use.span.start - 20) : use.span.start].rstrip()
            is_operand = before.endswith(tuple("<\"'{([,:=!/"))
            return True if is_operand and places & self._places else False if word in self._names else None
        if not found.declarations and not found.module:
            return False if word in self._names and self._could_be(source, use) else None
        if any(each.span.start == use.span.start for each in source.named(word)):
            return True if source.gives_member(use.span) and places & self._places else None
        if places & self._places or any(self._is_promised(source, each) for each in found.declarations):
            return True
        if places & self._made:
            kind = use_kind(source, use, Kind.CLASS)
            may_construct = kind is UseKind.TYPE and source.language.has_includes  # as in `Point origin(0, 0);`
            return True if kind is UseKind.CALL else False if may_construct else None
        if any(each.scope for each in found.declarations) and places & self._overridden:
            return False  # The value may be of the subtype.
        is_reopened = source.language.has_global_names and any(map(self._has_same_name, found.declarations))
        return False if is_reopened else None

    def _could_be(self, source: Source, use: Use) -> bool:
        """Whether the way that a word is written fits the declaration, where its meaning is not known."""
        language = source.language
        kinds = {each.kind for each in self._targets}
        if use.role is Role.TEXT:
            return not kinds <= NOT_CODE
        if use.role is Role.STRING:  # A field's name in quotes is mostly the key of some data.
            return not kinds <= NOT_CODE | {Kind.FIELD}
        is_plain = use.role is Role.NAME and not use.qualifier and not source.string.endswith("::", 0, use.span.start)
        if is_plain and language.members_need_self and language.grammar and not source.is_key(use.span):
            return not kinds <= MEMBERS - {Kind.ENUMERATOR}
        if use.role is Role.MEMBER and language.has_scope_operator and not language.dot_follows_modules:
            return not kinds.isdisjoint(MEMBERS) or not source.string.endswith((".", "->"), 0, use.span.start)
        return True

    def _is_promised(self, source: Source, declaration: LocatedDeclaration) -> bool:
        """A prototype, a forward declaration or `typedef struct a a` stands for the definition of that name."""
        is_tag_alias = declaration.kind is Kind.ALIAS and all(each.kind is not Kind.ALIAS for each in self._targets)
        is_promise = source.language.has_includes and (declaration.form is not Form.BODY or is_tag_alias)
        return is_promise and self._has_same_name(declaration)

    def _has_same_name(self, declaration: LocatedDeclaration) -> bool:
        return declaration.visibility is Visibility.ANYWHERE and any(
            each.visibility is Visibility.ANYWHERE and is_alike(each, declaration) for each in self._targets
        )

    @cached_property
    def _overridden(self) -> set[object]:
        return {place(base) for each in one_per_scope(self._targets) for base in overridden(self._workspace, each)}


def _is_quoted(source: Source, use: Use) -> bool:
    """Whether a string is the name or a path to it, as for reflection. In SQL, a whole INSERT counts as a string."""
    if use.role is not Role.STRING:
        return False
    before, after = source.string[use.span.start - 1], source.string[use.span.end : use.span.end + 1]
    return source.language.words_are_text or (after in ("'", '"') and before in (after, "."))
