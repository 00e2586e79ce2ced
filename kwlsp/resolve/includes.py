"""Looks a name up by scope, in the languages whose files include each other.

An include does not say which names it brings. So this finds the files that declare the name, and picks the declaration
that the scope of the use can see, in the nearest file that is included.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base import paths
from kwlsp.index.queries import Declarers
from kwlsp.index.stages import DECLARATIONS
from kwlsp.pages.origin import Origin
from kwlsp.resolve.conditions import active_first
from kwlsp.resolve.include_graph import include_levels, included_files
from kwlsp.resolve.modules import family_files, is_in_family
from kwlsp.resolve.referent import best
from kwlsp.source.chains import type_names
from kwlsp.source.exports import ExportReader
from kwlsp.source.expressions import ANY_KIND, SCOPES
from kwlsp.source.languages import Language, language_of
from kwlsp.source.model import CALLABLES, MEMBERS, TYPES, Form, Kind, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kwlsp.source.source import Source

Scope = tuple[str, ...]

# The distance of a declaration says how many scopes away from the use it is. These two are beyond any enclosing scope.
_OPENED = 1_000  # seen through `using namespace`
_INVISIBLE = 2_000

_MAX_PARSED = 2_000_000  # One answer parses at most this many characters of files that the index lacks.
_MAX_NOT_INCLUDED = 200  # files
_MAX_BASES = 12
_MAX_HEADERS = 40
_CLASSES = TYPES - {Kind.ALIAS}


class _Context(NamedTuple):
    """The scope that a name is used in, and the qualifier that it has there."""

    scope: Scope
    qualifier: Scope = ()
    kinds: frozenset[Kind] = ANY_KIND  # The name must be of one of these kinds.


def counterparts(workspace: Workspace, declarations: Sequence[LocatedDeclaration]) -> list[LocatedDeclaration]:
    """What other files declare of the same thing: the prototype of a body, and the bodies of a prototype."""
    language = language_of(declarations[0].origin)
    if not language or not language.has_includes:
        return []
    own = declarations[0]
    is_body = _is_public_body(own) and own.kind in CALLABLES and all(each.form is Form.BODY for each in declarations)
    headers = included_files(workspace, own.location.path)[:_MAX_HEADERS] if is_body else []
    named = (each for header in headers for each in workspace.outlines.named(header, own.name))
    prototypes = [each for each in named if each.scope == own.scope and each.form is Form.PROTOTYPE]
    is_opaque = all(each.kind is Kind.ALIAS for each in declarations)
    return prototypes + (
        _structs(workspace, own, language) if is_opaque else _bodies(workspace, declarations, language)
    )


def _structs(workspace: Workspace, alias: LocatedDeclaration, language: Language) -> list[LocatedDeclaration]:
    """The struct of `typedef struct a a`, which a library may define in a file of its own."""
    origin = workspace.source_of(alias.location.path)
    if not origin or alias.head.of(origin.string).split()[1:3] != ["struct", alias.name]:
        return []
    groups = workspace.queries.declarers(alias.name, partial(is_in_family, language=language))
    wanted = alias.scope, Kind.STRUCT, Form.BODY
    files = [path for each in groups if (each.scope, each.kind, each.form) == wanted for path in each.source_paths]
    named = (each for path in sorted(files) for each in workspace.outlines.named(path, alias.name))
    return [each for each in named if (each.scope, each.kind, each.form) == wanted]


def _bodies(
    workspace: Workspace, declarations: Sequence[LocatedDeclaration], language: Language
) -> list[LocatedDeclaration]:
    scopes = {
        declaration.scope
        for declaration in declarations
        if declaration.form is Form.PROTOTYPE and declaration.visibility is Visibility.ANYWHERE
    }
    if not scopes:
        return []
    name, header = declarations[0].name, declarations[0].location.path
    tree = workspace.tree_around(header)
    source_paths = {path for file in ModuleSystem.of(language).body_files(header) for path in tree.ending(file)}
    indexed = workspace.queries.bodies(name, scopes)
    source_paths.update(body.source_path for body in indexed if is_in_family(body.origin, language))
    source_paths -= {declaration.location.path for declaration in declarations}
    return [
        body
        for source_path in sorted(source_paths)
        for body in workspace.outlines.named(source_path, name)
        if body.scope in scopes and _is_public_body(body)
        # Two programs may each have a global `run`, so a global's body must include the header.
        if body.scope or header in included_files(workspace, source_path)
    ]


class ScopeLookup:
    """The lookups for one answer, among what one origin includes. They share a budget for parsing."""

    def __init__(self, workspace: Workspace, origin: Origin, source: "Source") -> None:
        self._workspace = workspace
        self._origin = origin
        self._source = source
        self._language = source.language
        self._modules = ModuleSystem.of(source.language)
        self._exports = source.language.implementation(ExportReader)(source.string)
        self._parsed: set[str] = set()
        self._characters_left = _MAX_PARSED
        self._indexed_names: dict[str, list[Declarers]] = {}
        self._found: dict[tuple[Scope, _Context], list[LocatedDeclaration]] = {}
        self._hierarchies: dict[_Context, list[Scope]] = {}

    def find(self, scope: Scope, name: Scope, kinds: frozenset[Kind]) -> list[LocatedDeclaration]:
        """What a name, which may be qualified, means inside `scope`. There is nothing if there is any doubt."""
        name = self._exports.full_name(name[0]) + name[1:]
        if self.is_standard(name[:-1]):
            return []
        context = _Context(scope, name[:-1], kinds)
        if (name, context) not in self._found:
            self._found[name, context] = self.visible(name[-1], context) or self.reexported(name[-1], context)
        return self._found[name, context]

    def is_standard(self, scope: Scope) -> bool:
        return scope[:1] == (self._modules.standard_namespace,)

    def visible(self, name: str, context: _Context, with_bases: bool = True) -> list[LocatedDeclaration]:
        """What the language's own lookup finds: in the innermost scope, its base types or an opened namespace."""
        distance = partial(_distance, context, self._visible_scopes(context, with_bases))
        indexed = [declarers for declarers in self._declarers(name) if declarers.form is not Form.FORWARD]
        least_possible = min(map(distance, indexed), default=_INVISIBLE)
        candidates: list[LocatedDeclaration] = []
        for level in self._included_declarations(name, lambda each: distance(each) < _INVISIBLE):
            candidates += level
            if any(distance(candidate) <= least_possible for candidate in _complete(candidates)):
                break
        if not _complete(candidates):
            files = [path for declarers in indexed if distance(declarers) < _OPENED for path in declarers.source_paths]
            not_included = self._not_included_declarations(name, files)
            candidates += (declaration for declaration in not_included if distance(declaration) < _OPENED)
        if not candidates:
            return []
        complete = _complete(candidates) or candidates
        least = min(map(distance, complete))
        nearest = [candidate for candidate in complete if distance(candidate) == least]
        nearest.sort(key=lambda candidate: candidate.kind is not Kind.MACRO)  # The preprocessor has the first word.
        return _with_overloads(active_first(self._workspace, self._origin.path, nearest)[0], candidates)

    def reexported(self, name: str, context: _Context) -> list[LocatedDeclaration]:
        """A header's `using` may carry a name into another namespace. That is assumed if only one namespace has it."""
        if context.qualifier:
            outer = _Context(context.scope, context.qualifier[:-1])
            owners = self.visible(context.qualifier[-1], outer, with_bases=False)
            if not owners or owners[0].kind is not Kind.NAMESPACE:
                return []
        kinds = context.kinds - MEMBERS - {Kind.NAMESPACE}
        if not context.qualifier:  # An unqualified function is just as likely the standard library's.
            kinds &= TYPES | {Kind.CONSTANT}
        candidates = [
            declaration
            for level in self._included_declarations(name, lambda each: each.kind in kinds)
            for declaration in _complete(level)
            if self._is_in_public_namespace(declaration)
        ]
        candidates = [candidate for candidate in candidates if candidate.kind is not Kind.ALIAS] or candidates
        is_unique = len({candidate.scope for candidate in candidates}) == 1
        return _with_overloads(candidates[0], candidates) if is_unique else []

    def _visible_scopes(self, context: _Context, with_bases: bool) -> dict[Scope, int]:
        """The scopes that a use can see into, each with its distance."""
        enclosing = [context.scope[:size] for size in range(len(context.scope), -1, -1)]
        qualifier = tuple(filter(None, context.qualifier))
        nearest_first = []
        for scope in enclosing:
            nearest_first.append(scope + qualifier)
            if with_bases and not qualifier and scope and self._may_be_type(scope[-1]):
                nearest_first += self._hierarchy(_Context(scope[:-1], scope[-1:]))
        if with_bases and qualifier:
            nearest_first += self._hierarchy(_Context(context.scope, qualifier))
        distances: dict[Scope, int] = {}
        for distance, scope in enumerate(nearest_first):
            distances.setdefault(scope, distance)
        for scope in enclosing:
            for namespace in self._source.opened_namespaces:
                distances.setdefault(scope + namespace + qualifier, _OPENED)
        return distances

    def _hierarchy(self, context: _Context) -> list[Scope]:
        """The scopes of the type that `context.qualifier` names, and of its base types."""
        if context in self._hierarchies:
            return self._hierarchies[context]
        scopes = self._hierarchies[context] = []  # Looking up a base may lead back here, so it is cached now.
        waiting = [context]
        while waiting and len(scopes) < _MAX_BASES:
            scope, written, _ = waiting.pop(0)
            name, type_context = written[-1], _Context(scope, written[:-1], SCOPES)
            if self.is_standard(type_context.qualifier) or self._is_namespace(name):
                continue
            visible = self.visible(name, type_context, with_bases=bool(type_context.qualifier))
            declarations = visible or self.reexported(name, type_context)
            type_ = declarations[0] if declarations else None
            if type_ and type_.kind in TYPES and (*type_.scope, name) not in scopes:
                scopes.append((*type_.scope, name))
                waiting += (_Context(type_.scope, base) for base in type_names(type_.bases))
        return scopes

    def _may_be_type(self, name: str) -> bool:
        kinds = {declaration.kind for declaration in self._source.named(name)}
        return not kinds or Kind.CONSTRUCTOR in kinds or not kinds.isdisjoint(TYPES)

    def _is_namespace(self, name: str) -> bool:
        return any(declaration.kind is Kind.NAMESPACE for declaration in self._source.named(name))

    def _is_in_public_namespace(self, declaration: LocatedDeclaration) -> bool:
        scope = declaration.scope
        if not scope or self.is_standard(scope) or scope[-1] in self._modules.private_namespaces:
            return False
        owners = self._workspace.outlines.named(declaration.location.path, scope[-1])
        return any(owner.kind is Kind.NAMESPACE for owner in owners)

    def _declarers(self, name: str) -> list[Declarers]:
        if name not in self._indexed_names:
            workspace = self._workspace
            query = partial(workspace.queries.declarers, name, partial(is_in_family, language=self._language))
            if workspace.index.is_full(DECLARATIONS) and not workspace.index.is_behind:
                self._indexed_names[name] = workspace.remember(("name", self._language.family, name), query, _weight)
            else:
                self._indexed_names[name] = query()
        return self._indexed_names[name]

    def _included_declarations(
        self, name: str, is_wanted: Callable[[LocatedDeclaration | Declarers], bool]
    ) -> Iterator[list[LocatedDeclaration]]:
        """The name's wanted declarations in the origin, then those in each further level of its includes."""
        groups, buffers = list(filter(is_wanted, self._declarers(name))), self._workspace.files.buffers
        for level in include_levels(self._workspace, self._origin, self._language):
            source_paths = {path for group in groups for path in level.files.intersection(group.source_paths)}
            source_paths.update(level.files.intersection(buffers))
            source_paths.update(path for path in level.unindexed if self._is_worth_parsing(path, name))
            declarations = self._declarations_in(self._nearest_first(source_paths), name)
            found = [each for each in declarations if each.visibility is not Visibility.FUNCTION and is_wanted(each)]
            yield found
            # Thousands of files may reopen a namespace, and only the nearest is offered.
            opened = {each.scope for each in found if each.kind is Kind.NAMESPACE}
            groups = [group for group in groups if group.kind is not Kind.NAMESPACE or group.scope not in opened]

    def _not_included_declarations(self, name: str, indexed: list[str]) -> list[LocatedDeclaration]:
        """Without an include, the qualified name is the only evidence. Among global names, only a class's is enough."""
        source_paths = set(indexed)
        if not self._workspace.index.is_full(DECLARATIONS):
            beside = family_files(self._workspace, self._language, paths.parent(self._origin.file.path))
            source_paths.update(path for path in beside[:_MAX_NOT_INCLUDED] if self._is_worth_parsing(path, name))
        return [
            declaration
            for declaration in self._declarations_in(self._nearest_first(source_paths)[:_MAX_NOT_INCLUDED], name)
            if declaration.visibility is Visibility.ANYWHERE and declaration.kind is not Kind.MACRO
            if declaration.scope or declaration.kind in _CLASSES
        ]

    def _nearest_first(self, source_paths: Iterable[str]) -> list[str]:
        return sorted(source_paths, key=lambda path: (paths.distance(path, self._origin.file.path), path))

    def _declarations_in(self, source_paths: list[str], name: str) -> Iterator[LocatedDeclaration]:
        for source_path in source_paths:
            yield from self._workspace.outlines.named(source_path, name)

    def _is_worth_parsing(self, source_path: str, name: str) -> bool:
        """Whether a file that the index lacks has the name in its text, and fits in the budget."""
        if self._characters_left <= 0 and source_path not in self._parsed:
            return False
        file = self._workspace.files.read(source_path)
        if not file or name not in file.string:
            return False
        if source_path not in self._parsed:
            self._parsed.add(source_path)
            self._characters_left -= len(file.string)
        return True


def _distance(context: _Context, scopes: dict[Scope, int], declaration: LocatedDeclaration | Declarers) -> int:
    if declaration.kind not in context.kinds:
        return _INVISIBLE
    if declaration.kind is Kind.MACRO:
        return _INVISIBLE if context.qualifier else 0
    if declaration.kind is Kind.CONSTRUCTOR:
        return _INVISIBLE
    distance = scopes.get(declaration.scope, _INVISIBLE)
    if declaration.kind is Kind.ENUMERATOR:  # It may be named without its enum.
        return min(distance, scopes.get(declaration.scope[:-1], _INVISIBLE))
    return distance


def _complete(declarations: list[LocatedDeclaration]) -> list[LocatedDeclaration]:
    return [declaration for declaration in declarations if declaration.form is not Form.FORWARD]


def _is_public_body(declaration: LocatedDeclaration) -> bool:
    is_public = declaration.visibility is Visibility.ANYWHERE
    return is_public and declaration.form is Form.BODY and declaration.kind not in TYPES


def _weight(groups: list[Declarers]) -> int:
    return 2 + sum(len(group.source_paths) for group in groups)


def _with_overloads(chosen: LocatedDeclaration, candidates: list[LocatedDeclaration]) -> list[LocatedDeclaration]:
    """The declarations of the chosen file come first. Those of other files are overloads, or for other builds."""
    same = best([candidate for candidate in candidates if candidate.scope == chosen.scope])
    if chosen.kind in (Kind.FUNCTION, Kind.METHOD):
        return same
    own = [each for each in same if each.location.path == chosen.location.path]
    return own + [each for each in same if each not in own and each.kind is chosen.kind]
