"""Makes the text of each folder's `sub.md`, and of the book's `keywords.md`."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import BOOK_INDEX, DOCS_SUFFIX
from kwlsp.generate.book import FOLDER_INDEX, FOLDER_PAGE, INDEX_PARTS_FOLDER, Book, target
from kwlsp.generate.file_pages import alphabetical, entry_line
from kwlsp.generate.folders import Folder, folder_title, navigation, subfolder_row, summed_lines
from kwlsp.generate.outline import Outline
from kwlsp.markdown.escape import plain

_MAX_LINKS = 3_000  # With many more links, a page would outgrow what GitHub renders.
_OTHER = "Other"  # the heading for names that start with no letter
_LISTED = "types, functions, macros, variables and headings"

MissingAnchors = Mapping[str, Collection[str]]  # by subject, the anchors that its docs page lacks


class _IndexLink(NamedTuple):
    entry: str
    subject: str
    anchor: str


def keyword_indexes(book: Book, folders: Mapping[str, Folder]) -> dict[str, Callable[[MissingAnchors], str]]:
    """Return a function for each page that makes its text. Call it once the docs pages' anchors are known."""
    pages: dict[str, Callable[[MissingAnchors], str]] = {
        book.folder_page(path, FOLDER_INDEX): partial(_folder_index, book, path, *folder)
        for path, folder in folders.items()
    }
    outlines = sorted((outline for folder in folders.values() for outline in folder.files), key=lambda each: each.path)
    return pages | _book_index(book, _names(outlines)) if folders else {}


def _folder_index(book: Book, folder: str, files: list[Outline], subfolders: list[str], missing: MissingAnchors) -> str:
    page, names = book.folder_page(folder, FOLDER_INDEX), _names(files)
    links = {"Folder page": book.folder_page(folder, FOLDER_PAGE), "All names": book.folder_page(book.root, BOOK_INDEX)}
    blocks = [f"# Keyword Index: {folder_title(book, folder)}", navigation(page, links)]
    summary = f"The {_LISTED} of the files in this folder." if names else "No keywords in this folder itself."
    blocks.append(summed_lines([summary]))
    if subfolders:
        blocks += (
            "## Subfolders",
            summed_lines(subfolder_row(book, page, subfolder, FOLDER_INDEX) for subfolder in subfolders),
        )
    return "\n\n".join([*blocks, *_by_letter(book, page, names, folder, missing)])


def _book_index(book: Book, names: list[_IndexLink]) -> dict[str, Callable[[MissingAnchors], str]]:
    top = book.folder_page(book.root, BOOK_INDEX)

    def index(page: str, title: str, links: dict[str, str], listed: list[_IndexLink], missing: MissingAnchors) -> str:
        summary = f"The {_LISTED} of every file." if names else "No keywords: no file declares a name."
        blocks = [f"# Keyword Index: {title}", navigation(page, links), summed_lines([summary]) if page == top else ""]
        return "\n\n".join([*filter(None, blocks), *_by_letter(book, page, listed, book.root, missing)])

    links = {"Folder page": book.folder_page(book.root, FOLDER_PAGE)}
    if len(names) <= _MAX_LINKS:
        return {top: partial(index, top, "Repository", links, names)}
    pages: dict[str, Callable[[MissingAnchors], str]] = {}
    rows = []
    for label, part in _parts(names):
        page = book.folder_page(book.root, f"{INDEX_PARTS_FOLDER}/{label.lower()}/{BOOK_INDEX}")
        pages[page] = partial(index, page, label, {"All names": top}, part)
        rows.append(f"- [Names under {label}]({target(top, page)})")
    return pages | {
        top: lambda missing: "\n\n".join([index(top, "Repository", links, [], missing), summed_lines(rows)])
    }


def _parts(names: list[_IndexLink]) -> Iterator[tuple[str, list[_IndexLink]]]:
    """Split the names by first letter, and a large letter into ranges of second letters: `Ca-Ch`, `Ci-Cz`."""
    for letter, grouped in groupby(names, key=lambda name: _letter(name.entry)):
        same_letter = list(grouped)
        if len(same_letter) <= _MAX_LINKS or letter == _OTHER:
            yield letter, same_letter
            continue
        parts: list[list[_IndexLink]] = []
        for _, grouped_again in groupby(same_letter, key=_second_letter):
            run = list(grouped_again)
            if parts and len(parts[-1]) + len(run) <= _MAX_LINKS:
                parts[-1] += run
            else:
                parts.append(run)
        for part in parts:
            first, last = letter + _second_letter(part[0]), letter + _second_letter(part[-1])
            yield first if first == last else f"{first}-{last}", part


def _second_letter(name: _IndexLink) -> str:
    """What sorts before `a` or after `z` counts as that letter."""
    letter = name.entry.lstrip("_").lower()[1:2]
    return min(max(letter, "a"), "z")


def _names(outlines: Iterable[Outline]) -> list[_IndexLink]:
    names = [_IndexLink(entry, outline.path, anchor) for outline in outlines for entry, _, anchor in outline.names]
    return sorted(names, key=lambda name: (_letter(name.entry) == _OTHER, alphabetical(name.entry)))


def _letter(entry: str) -> str:
    first = entry.lstrip("_")[:1]
    return first.upper() if first.isascii() and first.isalpha() else _OTHER


def _by_letter(book: Book, page: str, names: list[_IndexLink], folder: str, missing: MissingAnchors) -> Iterator[str]:
    starts = {
        subject: f"[{plain(paths.relative(subject, folder))}]({target(page, book.page(subject, DOCS_SUFFIX))}"
        for subject in {name.subject for name in names}
    }

    def link(name: _IndexLink) -> str:
        return starts[name.subject] + (")" if name.anchor in missing.get(name.subject, ()) else f"#{name.anchor})")

    for letter, listed in groupby(names, key=lambda name: _letter(name.entry)):
        yield f"## {letter}"
        yield summed_lines(entry_line(entry, [*map(link, same)]) for entry, same in groupby(listed, lambda n: n.entry))
