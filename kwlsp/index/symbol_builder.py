"""Builds the symbol table from the store: gathers each symbol's signals of quality, and has them weighed."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.index import store
from kwlsp.index.declarations import FREE, MEMBER, file_name
from kwlsp.index.ranking import FILE, WORD, Quality, Trait, quality
from kwlsp.index.symbol_table import KINDS, SourceFile, SymbolTable, SymbolTableBuilder
from kwlsp.index.traits import is_private
from kwlsp.index.usage import UsageCounts, module_of, namespace_qualifiers
from kwlsp.source.languages import LANGUAGES, Language
from kwlsp.source.modules import ModuleSystem

# The rows are stored in the order of the GROUP BY, so nothing is sorted, and `min` picks each symbol's first row.
_SYMBOLS = f"""
SELECT name, rank, scope, owner, file, kind, traits, sum(traits & {Trait.DOCUMENTED}) > 0,
    line, column, utf8, utf16, min(preference)
FROM declarations WHERE {{condition}} GROUP BY name, rank, depth, scope, owner"""
_REFERENCED = _SYMBOLS.format(condition=f"name IN (SELECT value FROM json_each(?)) AND rank <= {FREE}")
_KIND_INDEXES = {kind: index for index, kind in enumerate(KINDS)}
_LANGUAGES = {language.name: language for language in LANGUAGES}

_Symbol = tuple[float, int, int, str, int, int, int, int, int]


class _Source(NamedTuple):
    number: int  # in the table
    name: str
    module: str
    has_namespaces: bool  # Its declarations are qualified by their scopes, and not by its module.
    depth: int
    traits: int
    is_package: bool


def build_table(db: sqlite3.Connection, root: str, pages_by_name: dict[str, int]) -> SymbolTable:
    """`pages_by_name` counts the pages that list each name other than as a template word. It is used up."""
    return _Build(db, root).run(pages_by_name).table()


def stored_source_file(path: bytes, origin: bytes, language: str, *, root: str) -> SourceFile:
    return source_file(store.decoded(path), store.decoded(origin), _LANGUAGES.get(language), root)


def source_file(source_path: str, origin: str, language: Language | None, root: str) -> SourceFile:
    relative_path = paths.relative(origin, root)
    if language is None:
        return SourceFile(source_path, origin, relative_path, "", "", "")
    module = ModuleSystem.of(language).scope(relative_path)
    return SourceFile(source_path, origin, relative_path, language.name, language.separator, "\t".join(module))


class _Build:
    def __init__(self, db: sqlite3.Connection, root: str) -> None:
        self._db = db
        self._builder = SymbolTableBuilder()
        self._sources = dict(self._read_sources(root))
        packages = db.execute("SELECT file, exports FROM imports WHERE exports IS NOT NULL")
        self._usage = UsageCounts(
            (source.module for source in self._sources.values()),
            (references for (references,) in db.execute("SELECT refs FROM imports")),
            ((self._sources[file].module, exports) for file, exports in packages),
        )
        self._users = dict(self._count_users())

    def run(self, pages_by_name: dict[str, int]) -> SymbolTableBuilder:
        files_by_name = defaultdict(list)
        for file, source in self._sources.items():
            files_by_name[source.name].append(self._file(file, source))
        for name, rows in groupby(self._db.execute(_SYMBOLS.format(condition="1")), itemgetter(0)):
            check_cancelled()
            pages = pages_by_name.pop(name, 0)
            if "\n" not in name:
                self._builder.add_name(name, [self._symbol(row, pages) for row in rows] + files_by_name.pop(name, []))
        for name, files in files_by_name.items():
            pages_by_name.pop(name, 0)
            self._builder.add_name(name, files)
        qualities = {
            pages: quality(Quality(WORD, 0 if pages else Trait.TEMPLATE_WORD, pages))
            for pages in set(pages_by_name.values())
        }
        words = [name for name in pages_by_name if "\n" not in name]
        self._builder.add_words(words, (qualities[pages_by_name[word]] for word in words))
        return self._builder

    def _read_sources(self, root: str) -> Iterator[tuple[int, _Source]]:
        query = """
            SELECT file, path, origin, language, traits, exports IS NOT NULL FROM sources JOIN imports USING (file)
            ORDER BY file"""
        for file, path, origin, language, traits, is_package in self._db.execute(query):
            source = stored_source_file(path, origin, language, root=root)
            number = self._builder.add_file(source)
            module = module_of(source.relative_path, _LANGUAGES.get(language))
            has_namespaces = module == source.relative_path
            depth = module.count("/") + 1
            yield file, _Source(number, file_name(source.origin), module, has_namespaces, depth, traits, is_package)

    def _count_users(self) -> Iterator[tuple[tuple[str, int], int]]:
        """Yield the users of each symbol that has any, by its owner and by the scope that its members would have."""
        rows = self._db.execute(_REFERENCED, (json.dumps(list(self._usage.name_users)),))
        for name, namesakes in groupby(rows, itemgetter(0)):
            check_cancelled()
            unclaimed = self._usage.name_users[name]
            # Of the symbols that a qualifier may mean, it means the one with the shortest scope.
            for _, _, scope, owner, file, *_ in sorted(namesakes, key=lambda row: len(row[2])):
                source = self._sources[file]
                if source.has_namespaces:
                    qualifiers = list(namespace_qualifiers(scope))
                else:
                    qualifiers = [] if scope else [source.module, *self._usage.exporters(source.module, name)]
                if users := sum(unclaimed.pop(qualifier, 0) for qualifier in qualifiers):
                    yield (f"{scope}\t{name}" if scope else name, owner), users

    def _symbol(self, row: Any, pages: int) -> _Symbol:
        name, rank, scope, owner, file, kind, traits, is_documented, line, column, utf8, utf16, _ = row
        source = self._sources[file]
        traits |= source.traits | (Trait.DOCUMENTED if is_documented else 0)
        depth = scope.count("\t") + 1 if source.has_namespaces else source.depth
        users = type_users = 0
        file_users = self._usage.module_users.get(source.module, 0)
        if rank == MEMBER:
            type_users = self._users.get((scope, owner), 0)
            if traits & Trait.INTERNAL and self._public_package(source, scope) is not None:
                traits &= ~Trait.INTERNAL
        elif rank <= FREE:
            users = self._users.get((f"{scope}\t{name}" if scope else name, owner), 0)
            is_public = not traits & Trait.PRIVATE
            if source.has_namespaces:
                if is_public and file_users and depth == 1 and not traits & Trait.INTERNAL:
                    traits |= Trait.EXPORTED
            elif is_public and not scope and (package := self._public_package(source, name)) is not None:
                traits = traits & ~Trait.INTERNAL | Trait.EXPORTED
                depth = min(depth, package.count("/") + 1)
        points = quality(Quality(kind, traits, pages, users, type_users, file_users, depth))
        return points, _KIND_INDEXES[kind], source.number, scope, owner, line, column, utf8, utf16

    def _public_package(self, source: _Source, name: str) -> str | None:
        """Return the public package nearest to the root that has the name."""
        packages = self._usage.exporters(source.module, name)
        if source.is_package:
            packages.append(source.module)
        if not packages:
            return None
        public = (package for package in packages if not any(map(is_private, package.split("/"))))
        return min(public, key=lambda package: package.count("/"), default=None)

    def _file(self, file: int, source: _Source) -> _Symbol:
        users = self._usage.module_users.get(source.module, 0)
        points = quality(Quality(FILE, source.traits, type_users=users, depth=source.depth))
        return points, _KIND_INDEXES[FILE], source.number, "", file, 0, 0, 0, 0
