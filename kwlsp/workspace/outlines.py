"""What a source file declares and imports: from the index while that is fresh, else from parsing the file."""

import json
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span
from kwlsp.index.queries import Queries, StoredDeclaration
from kwlsp.index.ranking import Trait
from kwlsp.pages.origin import Origin
from kwlsp.pages.reader import Reader
from kwlsp.source.languages import language_of
from kwlsp.source.model import MEMBERS, Declaration, Form, Import, Kind, Parts, Visibility
from kwlsp.source.modules import ModuleSystem

_CACHED_ANSWERS = 4096
_MOST_SCANS = 100  # Scanning a file for many more names would cost more than parsing it.
# `operator==` may be written with spaces, and a heading with markup, so only the first word of a name is looked for.
_FIRST_WORD = lazy_regex(r"\w+")


class LocatedDeclaration(NamedTuple):
    """A declaration, and where it is."""

    name: str
    kind: Kind
    scope: tuple[str, ...]
    form: Form
    visibility: Visibility
    location: Location  # of its name
    origin: str  # The source file. If that is missing, `location` is in its embedded copy.
    head: Span  # in the origin's text, up to its body
    extent: Span  # in the origin's text, with its body
    bases: str  # as written
    is_private: bool = False

    def container(self, root: str) -> str:
        return container(self.origin, self.scope, root)

    def qualified(self, root: str) -> str:
        return self.separator.join(filter(None, (self.container(root), self.name)))

    @property
    def separator(self) -> str:
        language = language_of(self.origin)
        return language.separator_before(self.kind in MEMBERS) if language else "."


class Outlines:
    def __init__(self, reader: Reader, queries: Queries, quotable: Callable[[Origin], str]) -> None:
        self._quotable = quotable
        self._reader = reader
        self._queries = queries
        self.new_revision()

    def new_revision(self) -> None:
        """The lookups of one request ask the index the same questions many times, so its answers are cached."""
        cached = lru_cache(maxsize=_CACHED_ANSWERS)
        self._indexed = cached(self._queries.indexed)
        self._stored = cached(partial(_stored_declarations, self._queries))
        self._stored_imports = cached(_stored_imports)
        self._scans = Counter[str]()

    def is_indexed(self, source_path: str) -> bool:
        return self._indexed(source_path) is not None

    def named(self, source_path: str, name: str) -> list[LocatedDeclaration]:
        if self._fresh(source_path):
            return list(self._stored(source_path, name))
        origin = self._reader.source_of(source_path)
        if not origin or not origin.source:
            return []
        self._scans[source_path] += 1
        first_word = word[0] if (word := _FIRST_WORD.search(name)) else ""
        if self._scans[source_path] <= _MOST_SCANS and first_word not in origin.string:  # This saves parsing the file.
            return []
        source = origin.source
        return [located(origin, declaration, source.parts(declaration)) for declaration in source.named(name)]

    def declared(self, source_path: str, scope: tuple[str, ...] | None = None) -> list[LocatedDeclaration]:
        """What a file declares, in file order. With `scope`, only what it declares directly in that."""
        if self._fresh(source_path):
            return [from_index(stored) for stored in self._queries.declared_in(source_path, scope)]
        origin = self._reader.source_of(source_path)
        if not origin or not (source := origin.source):
            return []
        return [
            located(origin, each, source.parts(each)) for each in source.declarations if scope in (None, each.scope)
        ]

    def imports(self, source_path: str) -> list[Import]:
        """A file's imports. Their spans are empty if they come from the index."""
        if indexed := self._fresh(source_path):
            _, _, imports = indexed
            return list(self._stored_imports(imports))
        origin = self._reader.source_of(source_path)
        return origin.source.imports if origin and origin.source else []

    def origin_path(self, source_path: str) -> str:
        """The origin's path. For a docs page, that is the path of the file that it embeds."""
        chain = self._reader.chain(source_path)
        return chain.subject if chain and chain.subject else source_path

    def signature_and_doc(self, declaration: LocatedDeclaration) -> tuple[str, str]:
        """Both are read from the file as it is now, in which the declaration may have moved."""
        from kwlsp.source.docs import DocReader  # This is slow to import, and `check` does not need it.

        source_path = declaration.location.path
        origin = self._reader.source_of(source_path)
        namesakes = [declaration] if self._fresh(source_path) else self.named(source_path, declaration.name)
        in_same_scope = [namesake for namesake in namesakes if namesake.scope == declaration.scope]
        if not origin or not origin.language or not in_same_scope:
            return declaration.name, ""
        current = declaration if declaration in in_same_scope else in_same_scope[0]
        docs, text = DocReader.of(origin.language), self._quotable(origin)
        return docs.signature(text, current.head, current.kind) or declaration.name, docs.doc(text, current.head)

    def _fresh(self, source_path: str) -> tuple[int, str, str] | None:
        indexed = self._indexed(source_path)
        return indexed if indexed and indexed[0] == self._reader.files.fingerprint(source_path) else None


def container(origin: str, scope: tuple[str, ...], root: str) -> str:
    """A declaration's module and scope, as its language writes them."""
    separator, module = _module(origin, root)
    return separator.join(module + scope)


@lru_cache(maxsize=4096)
def _module(origin: str, root: str) -> tuple[str, tuple[str, ...]]:
    """The separator of a file's language, and the qualifier that the file gives its declarations."""
    language = language_of(origin)
    if language is None:
        return ".", ()
    return language.separator, ModuleSystem.of(language).scope(paths.relative(origin, root))


def _stored_declarations(queries: Queries, source_path: str, name: str) -> list[LocatedDeclaration]:
    return list(map(from_index, queries.declared(name, source_path)))


def _stored_imports(stored: str) -> list[Import]:
    nowhere = Span(0, 0)
    return [Import(module, member, name, nowhere) for module, member, name in json.loads(stored)]


def from_index(stored: StoredDeclaration) -> LocatedDeclaration:
    row = stored.row
    return LocatedDeclaration(
        row.name,
        Kind(row.kind),
        stored.scope,
        Form(row.form),
        Visibility(row.visibility),
        stored.location,
        stored.origin,
        Span(row.head_start, row.head_end),
        Span(row.extent_start, row.extent_end),
        row.bases,
        bool(row.traits & Trait.DECLARED_PRIVATE),
    )


def located(origin: Origin, declaration: Declaration, parts: Parts) -> LocatedDeclaration:
    return LocatedDeclaration(
        declaration.name,
        declaration.kind,
        declaration.scope,
        declaration.form,
        declaration.visibility,
        origin.locate(declaration.span),
        origin.path,
        parts.head,
        declaration.extent,
        parts.bases.of(origin.string) if parts.bases else "",
        declaration.is_private,
    )
