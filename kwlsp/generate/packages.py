"""Finds a repository's own packages. Only a manifest that gets pages is read, and what is quoted of it is masked."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.generate.outline import Outline
from kwlsp.markdown.markup import first_paragraph
from kwlsp.pages.quoting import manifest_value
from kwlsp.resolve.modules import module_files
from kwlsp.source.languages import LANGUAGES, Language
from kwlsp.source.manifests import EntryPoint, Manifest, ManifestReader
from kwlsp.workspace.workspace import Workspace

_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")


class Package(NamedTuple):
    manifest: str
    name: str  # It is empty if the manifest only gathers a workspace's packages.
    description: str
    is_private: bool
    entry_points: list[tuple[str, str]]  # each command with its file; the command is empty for the library
    dependencies: list[str]  # the manifests of the repository's own packages

    @property
    def folder(self) -> str:
        return paths.parent(self.manifest)


def find_packages(workspace: Workspace, outlines: Mapping[str, Outline]) -> list[Package]:
    """Return the packages in the order of their folders. Those of tests and examples do not count."""
    languages = {language.family: language for language in reversed(LANGUAGES)}
    packages = [package for language in languages.values() for package in _packages(workspace, outlines, language)]
    return sorted(packages, key=lambda package: (package.folder, package.manifest))


def main_package(packages: list[Package], root: str) -> Package | None:
    """Return the package that stands for the repository: the root's, or one that brings most others with it."""
    named = [package for package in packages if package.name]
    at_root = [package for package in named if package.folder == root and (package.entry_points or len(named) == 1)]
    needs = {package.manifest: package.dependencies for package in packages}
    published = {package.manifest: package for package in named if not package.is_private}
    half = len(published) / 2
    whole = [each for path, each in published.items() if len(published.keys() & reachable(needs, [path])) > half]
    return max(at_root or whole, key=lambda package: len(package.dependencies), default=None)


def reachable(dependencies: Mapping[str, list[str]], start: list[str]) -> set[str]:
    """Return the packages `start`, and all that they need, however indirectly."""
    seen, waiting = set(start), list(start)
    while waiting:
        new = set(dependencies[waiting.pop()]) - seen
        seen |= new
        waiting += new
    return seen


def _packages(workspace: Workspace, outlines: Mapping[str, Outline], language: Language) -> Iterator[Package]:
    reader = language.implementation(ManifestReader)()
    wanted = (
        path for path, outline in outlines.items() if paths.name(path) == reader.file_name and not outline.is_test
    )
    manifests = {path: manifest for path in wanted if (manifest := _read(workspace, reader, path))}
    # A manifest among the sources of an inner package is data of that package, such as a template.
    sources = tuple(f"{paths.parent(path)}/src/" for path in manifests if paths.parent(path) != workspace.root)
    manifests = {path: manifest for path, manifest in manifests.items() if not path.startswith(sources)}
    # Of two packages with one name, the one nearer to the root is meant.
    deepest_first = sorted(manifests, key=lambda path: -path.count("/"))
    by_name = {reader.normalized(manifests[path].name): path for path in deepest_first if manifests[path].name}

    def own(names: list[str]) -> list[str]:
        return sorted({by_name[name] for name in map(reader.normalized, names) if name in by_name})

    needs = {path: [other for other in own(each.dependencies) if other != path] for path, each in manifests.items()}
    for path, manifest in manifests.items():
        # A host that depends on its plug-in is no dependency of it.
        needs[path] += [host for host in own([*manifest.hosts]) if path not in reachable(needs, [host])]
    for path, manifest in manifests.items():
        name = _quotable(manifest.name)
        description = _quotable(manifest.description)
        entry_points = [
            (_quotable(entry.command), file)
            for entry in manifest.entry_points
            if (file := _entry_file(workspace, outlines, language, paths.parent(path), entry))
        ]
        description = "" if description == name else description
        yield Package(path, name, description, manifest.is_private, entry_points, sorted(set(needs[path])))


def _quotable(value: str) -> str:
    """An escape in a manifest can stand for a character that would make a page binary, or that UTF-8 cannot hold."""
    return first_paragraph(manifest_value(_NOT_TEXT.sub("", value)))


def _read(workspace: Workspace, reader: ManifestReader, path: str) -> Manifest | None:
    file = workspace.files.read(path)
    try:
        return reader.read(file.string) if file else None
    except (ValueError, RecursionError):
        return None


def _entry_file(
    workspace: Workspace, outlines: Mapping[str, Outline], language: Language, folder: str, entry: EntryPoint
) -> str | None:
    importer = paths.join(folder, f"importer{language.suffixes[0]}")  # It need not exist.
    for place in filter(None, entry.places):
        for file in (paths.join(folder, place), *module_files(workspace, importer, place)):
            if file in outlines and paths.within(file, folder):
                return file
    return None
