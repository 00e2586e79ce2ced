"""Lists the files that may name a declaration, each with the word that it would use. No file is parsed for that."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import whole_words
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.features.uses.identity import place
from kwlsp.features.uses.limits import OnProgress
from kwlsp.resolve.imports import ImportSearch
from kwlsp.resolve.modules import family_files, source_language
from kwlsp.source.exports import ExportReader
from kwlsp.source.expressions import ANY_KIND
from kwlsp.source.languages import Language, language_of
from kwlsp.source.model import MEMBERS, Import, Kind
from kwlsp.workspace.names import sources_with_word
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_DEFAULT = "default"
_NEW_NAME = lazy_regex(r"\s++as\s++([\w$]++)")


class CandidateFile(NamedTuple):
    path: str
    word: str


class Candidates:
    """The files nearest to the declarations come first. Each new name that an import or an export gives adds files."""

    def __init__(self, workspace: Workspace, declarations: Sequence[LocatedDeclaration]) -> None:
        self._workspace = workspace
        self._declarations = declarations
        self._places = set(map(place, declarations))
        self._language = source_language(workspace, declarations[0].location.path)
        self._can_be_imported = any(each.kind not in MEMBERS - {Kind.ENUMERATOR} for each in declarations)
        self._waiting = deque[CandidateFile]()
        self._seen: set[CandidateFile] = set()
        self._names = {each.name for each in declarations}
        self._default_exporters: set[str] = set()

    def each(self, report: OnProgress | None = None) -> Iterator[CandidateFile]:
        # The index may lack a declaring file, as when git ignores it.
        self._add([CandidateFile(each.location.path, each.name) for each in self._declarations])
        for name in sorted(self._names):
            self._add(
                [CandidateFile(path, name) for path in related_sources(self._workspace, self._declarations[0], name)]
            )
        while self._waiting:
            if report:
                report(len(self._seen) - len(self._waiting), len(self._seen))
            candidate = self._waiting.popleft()
            yield candidate
            if self._can_be_imported:
                self._follow_imports(candidate)
                self._follow_exports(candidate)

    def _add(self, candidates: list[CandidateFile]) -> None:
        new = [each for each in dict.fromkeys(candidates) if each not in self._seen]
        self._seen.update(new)
        self._waiting += new

    def _follow_imports(self, candidate: CandidateFile) -> None:
        path, word = candidate
        for statement in self._workspace.outlines.imports(path):
            if statement.member == word and statement.name not in ("", word) and self._binds(path, statement):
                self._add_name(path, statement.name)

    def _follow_exports(self, candidate: CandidateFile) -> None:
        path, word = candidate
        language = source_language(self._workspace, path)
        reader = language.implementation(ExportReader) if language else ExportReader
        origin = self._workspace.source_of(path) if reader.local_name is not ExportReader.local_name else None
        if origin is None:
            return
        exports = reader(origin.string)
        renamings = (_NEW_NAME.match(origin.string, span.end) for span in whole_words(origin.string, word))
        names = dict.fromkeys([*(each[1] for each in renamings if each), _DEFAULT])
        for name in names:
            if exports.local_name(name) == word and self._binds_name(path, word):
                self._add_name(path, name)

    def _add_name(self, path: str, name: str) -> None:
        """The file at `path` has this name for the declaration, and other files may take it from there."""
        if name == _DEFAULT:
            self._add_importers_of_default(path)
            return
        self._add([CandidateFile(path, name)])
        if name not in self._names:
            self._names.add(name)
            others = with_checkpoints(related_sources(self._workspace, self._declarations[0], name))
            self._add([CandidateFile(other, name) for other in others if self._may_take(other, name)])

    def _add_importers_of_default(self, exporter: str) -> None:
        """An importer chooses the name. It is found by the file or folder that its import names, or in that folder."""
        if exporter in self._default_exporters or self._language is None:
            return
        self._default_exporters.add(exporter)
        folder, stem = paths.parent(exporter), paths.name(exporter).partition(".")[0]
        is_index = stem in self._language.folder_files
        words = [stem, paths.name(folder), paths.name(paths.parent(folder))] if is_index else [stem]
        files = [path for word in words for path in related_sources(self._workspace, self._declarations[0], word)]
        for path in with_checkpoints(dict.fromkeys(files + family_files(self._workspace, self._language, folder))):
            for statement in self._workspace.outlines.imports(path):
                is_likely = not statement.module.strip("./") or any(word in statement.module for word in words)
                if statement.member in ("", _DEFAULT) and statement.name and is_likely and self._binds(path, statement):
                    self._add_name(path, statement.name)

    def _may_take(self, path: str, name: str) -> bool:
        if any(statement.member in (name, "*") for statement in self._workspace.outlines.imports(path)):
            return True
        file = self._workspace.files.read(path)
        return file is not None and (f".{name}" in file.string or f"::{name}" in file.string)

    def _binds(self, path: str, statement: Import) -> bool:
        """Where names are global, an import is not followed to a file, so it may bind any declaration of the name."""
        found = ImportSearch(self._workspace).follow(path, statement, ANY_KIND).declarations
        language = source_language(self._workspace, path)
        is_global = language is not None and language.has_global_names and not found
        return is_global or not self._places.isdisjoint(map(place, found))

    def _binds_name(self, path: str, name: str) -> bool:
        found, _ = ImportSearch(self._workspace).start(path, (), (name,), ANY_KIND)
        return not self._places.isdisjoint(map(place, found.declarations))


def related_sources(workspace: Workspace, declaration: LocatedDeclaration, word: str) -> list[str]:
    """Return the sources that have a word and are in a language that can name the declaration, the nearest first."""
    home = declaration.location.path
    language = source_language(workspace, home)
    distance = cache(lambda folder: paths.distance(f"{folder}/", home))
    found = [path for path in sources_with_word(workspace, word) if _can_name(workspace, path, language)]
    return sorted(found, key=lambda path: (distance(paths.parent(path)), path))


def _can_name(workspace: Workspace, path: str, declaring: Language | None) -> bool:
    language = language_of(path.removesuffix(DOCS_SUFFIX)) or source_language(workspace, path)
    return bool(language and declaring and declaring.family in (language.family, language.sees_family))
