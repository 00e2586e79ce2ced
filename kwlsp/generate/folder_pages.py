"""Makes the text of each folder's `index.md`. The root's is the book's front page.

Each line that other files can change has its own checksum, and none holds a count, so that branches merge.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kwlsp.base import paths
from kwlsp.book.mark import with_own_sum
from kwlsp.book.pages import BOOK_INDEX, DOCS_SUFFIX, KEYWORDS_SUFFIX
from kwlsp.generate.book import FOLDER_INDEX, FOLDER_PAGE, Book, target
from kwlsp.generate.comments import sentence
from kwlsp.generate.diagram import dependency_diagram
from kwlsp.generate.file_pages import alphabetical
from kwlsp.generate.folders import Folder, folder_title, navigation, subfolder_row, summed_lines
from kwlsp.generate.graph import Declared
from kwlsp.generate.items import SECTION
from kwlsp.generate.outline import Outline
from kwlsp.generate.packages import Package, main_package
from kwlsp.markdown.escape import code, plain
from kwlsp.source.languages import language_of

_LEGEND = "An arrow leads to a dependency, unless a longer path already does."
_NAMES_SHOWN = 3  # in the row of a file or a package
_MOST_USED_SHOWN = 5
_MIN_USERS = 2  # A name with one user is not worth naming, and would come and go with every other commit.


class FolderPages:
    def __init__(
        self, book: Book, folders: Mapping[str, Folder], packages: list[Package], users: Mapping[Declared, int]
    ) -> None:
        self._book = book
        self._folders = folders
        self._packages = packages
        self._main = main_package(packages, book.root)
        self._packages_in = defaultdict[str, list[Package]](list)  # by the folder of their manifest
        for package in packages:
            self._packages_in[package.folder].append(package)
        self._outlines = {outline.path: outline for folder in folders.values() for outline in folder.files}
        self._most_used = defaultdict[str, list[Declared]](list)  # by folder, with its subfolders; the first is most
        for path, name in sorted(users, key=lambda declared: (-users[declared], declared)):
            if users[path, name] >= _MIN_USERS:
                # A test's helpers are named only in their own folder.
                for folder in paths.ancestors(path, book.root)[: 1 if self._outlines[path].is_test else None]:
                    if len(self._most_used[folder]) < _MOST_USED_SHOWN:
                        self._most_used[folder].append((path, name))

    def text(self, folder: str) -> str:
        book, (files, subfolders) = self._book, self._folders[folder]
        page = book.folder_page(folder, FOLDER_PAGE)
        links = {"Names in this folder": book.folder_page(folder, FOLDER_INDEX)}
        links["All names"] = book.folder_page(book.root, BOOK_INDEX)
        if folder != book.root:
            links = {"Parent folder": book.folder_page(paths.parent(folder), FOLDER_PAGE), **links}
        blocks = [f"# {folder_title(book, folder)}", navigation(page, links)]
        blocks.append(summed_lines([self._introduction(folder)]))
        blocks += _section("Entry Points", list(self._entry_points(page, folder)))
        if folder == book.root:
            blocks += self._packages_section(page)
        used = [f"- {code(name)} in {self._link(page, file, folder)}" for file, name in self._used(folder)]
        blocks += _section("Most Used", used)
        if subfolders:
            rows = (f"{subfolder_row(book, page, each, FOLDER_PAGE)} {self._summary(each)}" for each in subfolders)
            blocks += "## Subfolders", summed_lines(map(str.rstrip, rows))
        if files:
            blocks += "## Files", summed_lines(_file_row(book, page, outline) for outline in files)
        return "\n\n".join(filter(None, blocks))

    def _introduction(self, folder: str) -> str:
        readme = next((each.introduction for each in self._folders[folder].files if each.introduction), "")
        text = sentence(readme or self._description(folder))
        if not text and folder == self._book.root and self._main and self._main.description:
            return f"{code(self._main.name)}: {sentence(self._main.description)}"
        return text

    def _description(self, folder: str) -> str:
        """A folder is described by its manifest, its README, or the file that stands for it, such as `__init__.py`."""
        packages, files = self._packages_in[folder], self._folders[folder].files
        summaries = {paths.name(each.path).lower().partition(".")[0]: each.summary for each in files if each.summary}
        languages = filter(None, (language_of(outline.path) for outline in files))
        stems = ["readme", *(stem for language in languages for stem in language.folder_files), "doc", "index"]
        texts = [package.description for package in packages] + [summaries.get(stem, "") for stem in stems]
        texts += (self._outlines[file].summary for package in packages for _, file in package.entry_points)
        return next(filter(None, texts), "")

    def _summary(self, folder: str) -> str:
        """A package that says nothing of itself is known by its names, and a folder by the packages in it."""
        if description := self._description(folder):
            return sentence(description)
        if self._packages_in[folder]:
            names = [code(name) for _, name in self._used(folder, _NAMES_SHOWN)]
            return f"Most used: {', '.join(names)}." if names else ""
        packages = (package for inner in self._folders[folder].subfolders for package in self._packages_in[inner])
        inside = [package.name for package in packages if package.name]
        return f"Packages: {_some(inside[:_NAMES_SHOWN], inside)}." if inside else ""

    def _used(self, folder: str, most: int = _MOST_USED_SHOWN) -> list[Declared]:
        """They are in the order of the alphabet, since their ranks change more often than the selection."""
        return sorted(self._most_used[folder][:most], key=lambda declared: alphabetical(declared[1]))

    def _entry_points(self, page: str, folder: str) -> Iterator[str]:
        """The front page has those of the main package, and the commands of all that are published."""
        for package in self._packages if folder == self._book.root else self._packages_in[folder]:
            for command, file in package.entry_points:
                if package.folder == folder or package is self._main or (command and not package.is_private):
                    what = f"The command {code(command)}" if command else "The package"
                    what += f" {code(package.name)}" if package.name and not command else ""
                    yield f"- {what} starts in {self._link(page, file, folder)}."

    def _packages_section(self, page: str) -> list[str]:
        book, named = self._book, [package for package in self._packages if package.name]
        if len(named) < 2:
            return []
        rows = []
        for package in sorted(named, key=lambda package: (package is not self._main, package.is_private)):
            index = target(page, book.folder_page(package.folder, FOLDER_PAGE))
            starts = [self._link(page, file, package.folder) for _, file in package.entry_points[:1]]
            notes = ", ".join([*["private"] * package.is_private, *starts])
            summary = sentence(package.description) or self._summary(package.folder)
            link = f"[**{plain(package.name)}**]({index})"
            rows.append(" ".join(filter(None, ["-", link, notes and f"({notes})", summary])))
        diagram = dependency_diagram(book, named)
        return [with_own_sum("## Packages"), diagram, diagram and with_own_sum(_LEGEND), summed_lines(rows)]

    def _link(self, page: str, file: str, folder: str) -> str:
        return f"[{plain(paths.relative(file, folder))}]({target(page, self._book.page(file, DOCS_SUFFIX))})"


def _section(title: str, rows: list[str]) -> list[str]:
    return [with_own_sum(f"## {title}"), summed_lines(rows)] if rows else []


def _file_row(book: Book, page: str, outline: Outline) -> str:
    name = plain(paths.name(outline.path))
    if outline.skipped:
        return f"- [{name}]({target(page, outline.path)})"
    docs, keywords = (target(page, book.page(outline.path, suffix)) for suffix in (DOCS_SUFFIX, KEYWORDS_SUFFIX))
    declared = [(entry, kind) for entry, kind, _ in outline.names if kind != SECTION]
    names = list(dict.fromkeys(entry for entry, _ in sorted(declared, key=_prominence)))
    shown = [name for name in names[:_NAMES_SHOWN] if name[0] != "_"] or names[:_NAMES_SHOWN]
    summary = sentence(outline.summary)
    if names and not summary:
        summary = f"Declares {_some(shown, names)}."
    links = f"[**{name}**]({docs})" + (f" ([keywords]({keywords}))" if outline.has_entries else "")
    return f"- {links} {summary}".rstrip()


def _some(shown: list[str], names: list[str]) -> str:
    return ", ".join(map(code, shown)) + (" and more" if len(names) > len(shown) else "")


def _prominence(declared: tuple[str, str]) -> tuple[bool, bool]:
    """Public names sort before private ones, and types and functions before values."""
    entry, kind = declared
    return entry.startswith("_"), kind in ("constant", "variable", "macro")
