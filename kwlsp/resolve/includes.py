"""Rule 3 of a definition for C, C++ and CUDA: which of the files that declare a name does a use mean?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.index.queries import Declarers
from kwlsp.index.stages import DECLARATIONS
from kwlsp.pages.reader import Origin
from kwlsp.resolve.imports import best, module_files, siblings
from kwlsp.source.chains import type_names
from kwlsp.source.languages import language_of
from kwlsp.source.model import MEMBERS, TYPES, Form, Kind, Visibility
from kwlsp.workspace.outlines import Declared
from kwlsp.workspace.workspace import Workspace

Scope = tuple[str, ...]

STANDARD = "std"  # programs reopen it to specialise templates, which does not make it theirs
_OPENED = 1_000  # the distance of a name seen through `using namespace`: beyond any enclosing scope
_UNSEEN = 2_000
_MOST_PARSED = 2_000_000  # characters, for one answer, of files that the index does not have
_MOST_SIBLINGS = 200
_MOST_BASES = 12
_CLASSES = TYPES - {Kind.ALIAS}


class Question(NamedTuple):
    """A name's qualifier, and the scope that it is used in."""

    scope: Scope
    qualifier: Scope = ()


class _Level(NamedTuple):
    files: frozenset[str]
    unindexed: list[str]


class _Known(NamedTuple):
    """What the index has of one name."""

    declarers: list[Declarers]
    source_paths: frozenset[str]


def elsewhere(workspace: Workspace, origin: Origin, name: str, questions: Sequence[Question]) -> list[Declared]:
    """The declarations that the first answerable question means. Nothing, if there is any doubt."""
    lookup = _Lookup(workspace, origin)
    ours = [question for question in questions if STANDARD not in question.qualifier[:1]]
    found = next(filter(None, (lookup.visible(name, question) for question in ours)), [])
    if not found and len(ours) == len(questions):
        found = next(filter(None, (lookup.reexported(name, question) for question in ours)), [])
    return found


def bodies(workspace: Workspace, declarations: Sequence[Declared]) -> list[Declared]:
    """The bodies that other files give to these prototypes."""
    wanted = {
        each.scope for each in declarations if each.form is Form.PROTOTYPE and each.visibility is Visibility.ANYWHERE
    }
    if not wanted or not _is_c(declarations[0].origin):
        return []
    name, header = declarations[0].name, declarations[0].location.path
    stem = paths.name(header).rpartition(".")[0]
    tree = workspace.tree_around(header)
    source_paths = {path for suffix in ("c", "cc", "cpp", "cxx", "cu") for path in tree.ending(f"{stem}.{suffix}")}
    source_paths.update(each.source_path for each in workspace.queries.bodies(name, wanted) if _is_c(each.origin))
    source_paths -= {each.location.path for each in declarations}
    return [
        each
        for source_path in sorted(source_paths)
        for each in workspace.outlines.named(source_path, name)
        if each.scope in wanted
        and each.form is Form.BODY
        and each.kind not in TYPES
        and each.visibility is Visibility.ANYWHERE
        if each.scope or header in _included(workspace, source_path)  # two programs may each have a global `run`
    ]


class _Lookup:
    def __init__(self, workspace: Workspace, origin: Origin) -> None:
        self.workspace = workspace
        self.origin = origin
        self._parsed: set[str] = set()
        self._budget = _MOST_PARSED
        self._known: dict[str, _Known] = {}
        self._families: dict[Question, list[Scope]] = {}

    def visible(self, name: str, question: Question, inherited: bool = True) -> list[Declared]:
        """What the language's own lookup finds: in the innermost scope, its base types or an opened namespace."""
        scopes = self._scopes(question, inherited)

        def distance(scope: Scope, kind: Kind) -> int:
            if kind is Kind.MACRO:
                return _UNSEEN if question.qualifier else 0
            outer = scopes.get(scope[:-1], _UNSEEN) if kind is Kind.ENUMERATOR else _UNSEEN
            return _UNSEEN if kind is Kind.CONSTRUCTOR else min(scopes.get(scope, _UNSEEN), outer)

        indexed = (each for each in self._indexed(name).declarers if each.form is not Form.FORWARD)
        known = [(distance(each.scope, each.kind), each.source_paths) for each in indexed]
        nearest = min((far for far, _ in known if far < _UNSEEN), default=_UNSEEN - 1)
        found: list[tuple[int, Declared]] = []
        for level in self._declaring(name):
            found += ((far, each) for each in level if (far := distance(each.scope, each.kind)) < _UNSEEN)
            if any(far <= nearest and each.form is not Form.FORWARD for far, each in found):
                break
        if not any(each.form is not Form.FORWARD for _, each in found):
            apart = self._not_included(
                name, [each for far, source_paths in known if far < _OPENED for each in source_paths]
            )
            found += ((far, each) for each in apart if (far := distance(each.scope, each.kind)) < _OPENED)
        chosen = min(found, key=lambda pair: (pair[1].form is Form.FORWARD, pair[0]), default=(0, None))[1]
        return _with_overloads(chosen, [each for _, each in found]) if chosen else []

    def reexported(self, name: str, question: Question) -> list[Declared]:
        """A header's `using` may carry a name into another namespace. Trust that only if one included thing fits."""
        if question.qualifier:
            owner = self.visible(question.qualifier[-1], Question(question.scope, question.qualifier[:-1]), False)
            if not owner or owner[0].kind is not Kind.NAMESPACE:
                return []
        found = [
            each
            for level in self._declaring(name)
            for each in level
            if each.form is not Form.FORWARD and each.kind not in MEMBERS and each.kind is not Kind.NAMESPACE
            # An unqualified function is as likely the C library's.
            if question.qualifier or each.kind in TYPES or each.kind is Kind.CONSTANT
            if each.scope and each.scope[0] != STANDARD and self._in_namespace(each)
        ]
        found = [each for each in found if each.kind is not Kind.ALIAS] or found
        return _with_overloads(found[0], found) if len({each.scope for each in found}) == 1 else []

    def _scopes(self, question: Question, inherited: bool) -> dict[Scope, int]:
        """The scopes that a question can see into, and how far away each is."""
        around = [question.scope[:size] for size in range(len(question.scope), -1, -1)]
        qualifier = tuple(filter(None, question.qualifier))
        near = []
        for scope in around:
            near.append(scope + qualifier)
            if inherited and not qualifier and scope and self._may_be_type(scope[-1]):
                near += self._family(Question(scope[:-1], scope[-1:]))
        if inherited and qualifier:
            near += self._family(Question(question.scope, qualifier))
        opened = self.origin.source.opened if self.origin.source else []
        far = {scope + namespace + qualifier: _OPENED for scope in around for namespace in opened}
        return far | {scope: distance for distance, scope in reversed(list(enumerate(near)))}

    def _family(self, asked: Question) -> list[Scope]:
        """The scopes of the type that `asked.qualifier` names, and of its base types."""
        if asked not in self._families:
            family: list[Scope] = []
            waiting = [asked]
            while waiting and len(family) < _MOST_BASES:
                scope, (*qualifier, name) = waiting.pop(0)
                question = Question(scope, tuple(qualifier))
                if STANDARD in qualifier[:1] or self._is_namespace(name):
                    continue
                for each in (self.visible(name, question, False) or self.reexported(name, question))[:1]:
                    if each.kind in TYPES and (*each.scope, name) not in family:
                        family.append((*each.scope, name))
                        waiting += (Question(each.scope, base) for base in type_names(each.bases) if base)
            self._families[asked] = family
        return self._families[asked]

    def _may_be_type(self, name: str) -> bool:
        own = self.origin.source.named(name) if self.origin.source else []
        return not own or any(each.kind in TYPES or each.kind is Kind.CONSTRUCTOR for each in own)

    def _is_namespace(self, name: str) -> bool:
        return bool(self.origin.source and any(each.kind is Kind.NAMESPACE for each in self.origin.source.named(name)))

    def _in_namespace(self, found: Declared) -> bool:
        owners = self.workspace.outlines.named(found.location.path, found.scope[-1])
        return any(owner.kind is Kind.NAMESPACE for owner in owners) and found.scope[-1] not in ("detail", "impl")

    def _indexed(self, name: str) -> _Known:
        workspace = self.workspace

        def ask() -> _Known:
            found = workspace.queries.declarers(name, _is_c)
            return _Known(found, frozenset(source_path for each in found for source_path in each.source_paths))

        if name not in self._known:
            settled = workspace.index.is_full(DECLARATIONS) and not workspace.index.is_behind
            self._known[name] = workspace.remember(("known", name), ask, _weight) if settled else ask()
        return self._known[name]

    def _declaring(self, name: str) -> Iterator[list[Declared]]:
        """The name's declarations in the origin, then in each further step of its includes."""
        known, buffers = self._indexed(name).source_paths, self.workspace.files.buffers
        for level in _levels(self.workspace, self.origin):
            source_paths = {*(level.files & known), *level.files.intersection(buffers)}
            source_paths.update(each for each in level.unindexed if self._holds(each, name))
            ordered = sorted(source_paths, key=lambda path: (paths.distance(path, self.origin.file.path), path))
            found = (each for source_path in ordered for each in self.workspace.outlines.named(source_path, name))
            yield [each for each in found if each.visibility is not Visibility.FUNCTION]

    def _not_included(self, name: str, source_paths: list[str]) -> list[Declared]:
        """Without an include, the qualified name is the only evidence; of global names, only a class's is enough."""
        here = self.origin.file.path
        if not self.workspace.index.is_full(DECLARATIONS) and self.origin.language:
            beside = siblings(self.workspace, self.origin.language, paths.parent(here))
            source_paths = source_paths + [each for each in beside[:_MOST_SIBLINGS] if self._holds(each, name)]
        ordered = sorted(set(source_paths), key=lambda path: (paths.distance(path, here), path))[:_MOST_SIBLINGS]
        found = (each for source_path in ordered for each in self.workspace.outlines.named(source_path, name))
        return [
            each
            for each in found
            if each.visibility is Visibility.ANYWHERE
            and each.kind is not Kind.MACRO
            and (each.scope or each.kind in _CLASSES)
        ]

    def _holds(self, source_path: str, name: str) -> bool:
        """Whether a file that the index lacks is worth parsing."""
        file = self.workspace.files.read(source_path) if self._budget > 0 or source_path in self._parsed else None
        if not file or name not in file.string:
            return False
        if source_path not in self._parsed:
            self._parsed.add(source_path)
            self._budget -= len(file.string)
        return True


def _weight(known: _Known) -> int:
    return 2 + len(known.source_paths)


def _with_overloads(chosen: Declared, found: list[Declared]) -> list[Declared]:
    same = [each for each in found if each.scope == chosen.scope]
    callable_ = chosen.kind in (Kind.FUNCTION, Kind.METHOD)
    return best([each for each in same if callable_ or each.location.path == chosen.location.path])


def _levels(workspace: Workspace, origin: Origin) -> Iterator[_Level]:
    """The origin, what it includes, what those include, and so on. Walked only as far as it is needed."""
    source_path = origin.file.path
    edits = tuple(file.fingerprint for path, file in workspace.files.buffers.items() if _is_c(path))
    levels = workspace.remember(
        ("levels", source_path, origin.file.fingerprint, edits),
        lambda: [_Level(frozenset([source_path]), [source_path])],
        weight=500,
    )
    depth = 0
    while levels[depth].files:
        yield levels[depth]
        depth += 1
        if depth == len(levels):
            files = {each for file in levels[-1].files for each in _included(workspace, file)}
            files = files.difference(*(level.files for level in levels))
            unindexed = [each for each in sorted(files) if not _is_indexed(workspace, each)]
            levels.append(_Level(frozenset(files), unindexed))


def _included(workspace: Workspace, source_path: str) -> list[str]:
    def find() -> list[str]:
        imports = workspace.outlines.imports(source_path)
        return [file for each in imports for file in module_files(workspace, source_path, each.module)]

    return find() if source_path in workspace.files.buffers else workspace.remember(("included", source_path), find)


def _is_indexed(workspace: Workspace, source_path: str) -> bool:
    return workspace.remember(("indexed", source_path), lambda: workspace.queries.indexed(source_path) is not None)


def _is_c(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.family == "c"
