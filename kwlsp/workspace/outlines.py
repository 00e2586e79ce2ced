"""What a source file declares and imports: from the index while that is fresh, else from parsing the file."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Span
from kwlsp.index.queries import Placed, Queries
from kwlsp.pages.reader import Origin, Reader
from kwlsp.source.languages import language_of
from kwlsp.source.model import Declaration, Form, Import, Kind, Visibility
from kwlsp.source.modules import ModuleSystem

if TYPE_CHECKING:
    from kwlsp.source.declarations import Parts

_KINDS, _FORMS, _VISIBILITIES = {kind.value: kind for kind in Kind}, list(Form), list(Visibility)  # quicker than a call
_OPERATORS = "+-*/%^&|~!=<>,()[]"  # `operator==` may be written with spaces


class Declared(NamedTuple):
    """A declaration, and where it is."""

    name: str
    kind: Kind
    scope: tuple[str, ...]
    form: Form
    visibility: Visibility
    location: Location  # of its name
    origin: str  # the source file; `location` is in its embedded copy if it is missing
    head: Span  # in the origin's text, up to its body
    bases: str  # as written

    def container(self, root: str) -> str:
        return container(self.origin, self.scope, root)

    def qualified(self, root: str) -> str:
        return self.separator.join(filter(None, (self.container(root), self.name)))

    @property
    def separator(self) -> str:
        language = language_of(self.origin)
        return language.separator if language else "."


class Outlines:
    def __init__(self, reader: Reader, queries: Queries) -> None:
        self._reader = reader
        self._queries = queries
        self._indexed = lru_cache(maxsize=256)(queries.indexed)

    def new_revision(self) -> None:
        self._indexed.cache_clear()

    def named(self, source_path: str, name: str) -> list[Declared]:
        if self._fresh(source_path):
            return [from_index(placed) for placed in self._queries.declared(name, source_path)]
        origin = self._reader.source_of(source_path)
        if not origin or not origin.source or name.partition(" ")[0].rstrip(_OPERATORS) not in origin.string:
            return []
        return [_declared(origin, found, origin.source.parts(found)) for found in origin.source.named(name)]

    def imports(self, source_path: str) -> list[Import]:
        """Their spans are empty if they come from the index."""
        if indexed := self._fresh(source_path):
            return [Import(module, member, name, Span(0, 0)) for module, member, name in json.loads(indexed[2])]
        origin = self._reader.source_of(source_path)
        return origin.source.imports if origin and origin.source else []

    def origin_path(self, source_path: str) -> str:
        """The source file that `source_path` is, or has a copy of."""
        chain = self._reader.chain(source_path)
        return chain.subject if chain and chain.subject else source_path

    def signature_and_doc(self, found: Declared) -> tuple[str, str]:
        """Read from the file as it is now."""
        from kwlsp.source import docs

        origin, current = self._reader.source_of(found.location.path), self.named(found.location.path, found.name)
        now = found if found in current else next((each for each in current if each.scope == found.scope), None)
        if not origin or not origin.language or not now:
            return found.name, ""
        declaration = Declaration(now.name, now.kind, now.scope, now.head, now.head)
        signature = docs.signature(origin.string, now.head, declaration, origin.language)
        return signature, docs.doc(origin.string, now.head, origin.language)

    def _fresh(self, source_path: str) -> tuple[int, str, str] | None:
        indexed = self._indexed(source_path)
        return indexed if indexed and indexed[0] == self._reader.files.fingerprint(source_path) else None


def container(origin: str, scope: tuple[str, ...], root: str) -> str:
    """A declaration's module and scope, as its language writes them."""
    separator, module = _module(origin, root)
    return separator.join(module + scope)


@lru_cache(maxsize=4096)
def _module(origin: str, root: str) -> tuple[str, tuple[str, ...]]:
    language = language_of(origin)
    return (
        (language.separator, ModuleSystem.of(language).scope(paths.relative(origin, root))) if language else (".", ())
    )


def from_index(placed: Placed) -> Declared:
    row = placed.row
    return Declared(
        row.name,
        _KINDS[row.kind],
        placed.scope,
        _FORMS[row.form],
        _VISIBILITIES[row.visibility],
        placed.location,
        placed.origin,
        Span(row.head_start, row.head_end),
        row.bases,
    )


def _declared(origin: Origin, found: Declaration, parts: "Parts") -> Declared:
    head, _, bases = parts
    where = origin.locate(found.span), origin.path, head, bases.of(origin.string) if bases else ""
    return Declared(found.name, found.kind, found.scope, found.form, found.visibility, *where)
