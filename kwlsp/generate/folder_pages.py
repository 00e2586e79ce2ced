"""The text of each folder's `index.md` and `sub.md`, and of the book's `keywords.md`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX
from kwlsp.generate.book import BOOK_INDEX, FOLDER_INDEX, FOLDER_PAGE, LETTERS, Book, target
from kwlsp.generate.comments import sentence
from kwlsp.generate.file_pages import alphabetical, entry_line
from kwlsp.generate.outline import SECTION, Outline
from kwlsp.markdown.escape import code, plain
from kwlsp.markdown.markup import counted
from kwlsp.source.languages import FOLDER_FILES

_LARGE = 3_000  # links; with many more, a page outgrows what GitHub renders
_NAMES_SHOWN = 3
_SPEAK_FOR_FOLDER = ("readme", *FOLDER_FILES)
_LISTED = "types, functions, macros, variables and headings"

Missing = Mapping[str, Collection[str]]  # by subject, the anchors that its docs page lacks


class _Name(NamedTuple):
    entry: str
    subject: str
    anchor: str


def folder_pages(book: Book, outlines: Collection[Outline]) -> dict[str, Callable[[Missing], str]]:
    """Each page, and how to write it once the docs pages are settled."""
    files: dict[str, list[Outline]] = defaultdict(list)
    for outline in outlines:
        files[paths.parent(outline.path)].append(outline)
    below: dict[str, set[str]] = defaultdict(set)
    for folder in list(files):
        for inner, outer in zip([folder, *(above := paths.ancestors(folder, book.root))], above, strict=False):
            below[outer].add(inner)
    pages: dict[str, Callable[[Missing], str]] = {}
    for folder in sorted({*files, *below}):
        inside = {each: _folder_summary(files[each]) for each in sorted(below[folder])}
        pages[book.folder_page(folder, FOLDER_PAGE)] = partial(_folder_page, book, folder, files[folder], inside)
        pages[book.folder_page(folder, FOLDER_INDEX)] = partial(_folder_index, book, folder, files[folder], inside)
    return pages | _book_index(book, _names(outlines)) if outlines else {}


def _folder_page(book: Book, folder: str, files: list[Outline], inside: dict[str, str], _: Missing) -> str:
    page = book.folder_page(folder, FOLDER_PAGE)
    links = {"Names in this folder": book.folder_page(folder, FOLDER_INDEX)}
    links["All names"] = book.folder_page(book.root, BOOK_INDEX)
    if folder != book.root:
        links = {"Parent folder": book.folder_page(paths.parent(folder), FOLDER_PAGE), **links}
    blocks = [f"# {_title(book, folder)}", _navigation(page, links), sentence(_folder_summary(files))]
    if inside:
        rows = (f"{_subfolder(book, page, each, FOLDER_PAGE)} {sentence(said)}" for each, said in inside.items())
        blocks += "## Subfolders", "\n".join(map(str.rstrip, rows))
    if files:
        blocks += "## Files", "\n".join(_file_row(book, page, outline) for outline in files)
    return "\n\n".join(filter(None, blocks))


def _folder_index(book: Book, folder: str, files: list[Outline], inside: dict[str, str], missing: Missing) -> str:
    page, names = book.folder_page(folder, FOLDER_INDEX), _names(files)
    links = {"Folder page": book.folder_page(folder, FOLDER_PAGE), "All names": book.folder_page(book.root, BOOK_INDEX)}
    blocks = [f"# Keyword Index: {_title(book, folder)}", _navigation(page, links)]
    blocks.append(f"The {_LISTED} of the files in this folder." if names else "No keywords in this folder itself.")
    if inside:
        blocks += "## Subfolders", "\n".join(_subfolder(book, page, each, FOLDER_INDEX) for each in inside)
    return "\n\n".join([*blocks, *_by_letter(book, page, names, folder, missing)])


def _book_index(book: Book, names: list[_Name]) -> dict[str, Callable[[Missing], str]]:
    top = book.folder_page(book.root, BOOK_INDEX)

    def index(page: str, title: str, links: dict[str, str], listed: list[_Name], missing: Missing) -> str:
        said = f"The {_LISTED} of every file." if names else "No keywords: no file declares a name."
        blocks = [f"# Keyword Index: {title}", _navigation(page, links), said if page == top else ""]
        return "\n\n".join([*filter(None, blocks), *_by_letter(book, page, listed, book.root, missing)])

    links = {"Folder page": book.folder_page(book.root, FOLDER_PAGE)}
    if len(names) <= _LARGE:
        return {top: partial(index, top, "Repository", links, names)}
    pages: dict[str, Callable[[Missing], str]] = {}
    rows = []
    for label, part in _parts(names):
        page = book.folder_page(book.root, f"{LETTERS}/{label.lower()}/{BOOK_INDEX}")
        pages[page] = partial(index, page, label, {"All names": top}, part)
        rows.append(f"- [Names under {label}]({target(top, page)}): {counted(len({n.entry for n in part}), 'name')}")
    return pages | {top: lambda missing: "\n\n".join([index(top, "Repository", links, [], missing), "\n".join(rows)])}


def _parts(names: list[_Name]) -> Iterator[tuple[str, list[_Name]]]:
    """By letter, and a large letter in runs of its second letters: `Ca-Ch`, `Ci-Cz`."""
    for letter, grouped in groupby(names, key=lambda name: _letter(name.entry)):
        same = list(grouped)
        if len(same) <= _LARGE or len(letter) > 1:
            yield letter, same
            continue
        seconds = [min(max(alphabetical(name.entry)[0][1:2], "a"), "z") for name in same]
        start = end = 0
        for count in [*Counter(seconds).values(), _LARGE]:
            if end > start and end - start + count > _LARGE:
                yield "-".join(dict.fromkeys(letter + seconds[at] for at in (start, end - 1))), same[start:end]
                start = end
            end += count


def _names(outlines: Iterable[Outline]) -> list[_Name]:
    names = [_Name(entry, outline.path, anchor) for outline in outlines for entry, _, anchor in outline.names]
    return sorted(names, key=lambda name: (len(_letter(name.entry)), alphabetical(name.entry)))


def _letter(entry: str) -> str:
    first = entry.lstrip("_")[:1]
    return first.upper() if first.isascii() and first.isalpha() else "Other"


def _by_letter(book: Book, page: str, names: list[_Name], folder: str, missing: Missing) -> Iterator[str]:
    starts = {
        subject: f"[{plain(paths.relative(subject, folder))}]({target(page, book.page(subject, DOCS_SUFFIX))}"
        for subject in {name.subject for name in names}
    }

    def link(name: _Name) -> str:
        return starts[name.subject] + (")" if name.anchor in missing.get(name.subject, ()) else f"#{name.anchor})")

    for letter, listed in groupby(names, key=lambda name: _letter(name.entry)):
        yield f"## {letter}"
        yield "\n".join(entry_line(entry, [*map(link, same)]) for entry, same in groupby(listed, lambda n: n.entry))


def _file_row(book: Book, page: str, outline: Outline) -> str:
    docs, keywords = (target(page, book.page(outline.path, suffix)) for suffix in (DOCS_SUFFIX, KEYWORDS_SUFFIX))
    ranked = sorted(outline.names, key=lambda name: (name[0][0] == "_", name[1] in ("constant", "variable", "macro")))
    names = list(dict.fromkeys(entry for entry, kind, _ in ranked if kind != SECTION))
    shown = [name for name in names[:_NAMES_SHOWN] if name[0] != "_"] or names[:_NAMES_SHOWN]
    said = sentence(outline.summary)
    if names and not said:
        more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
        said = f"Declares {', '.join(map(code, shown))}{more}."
    return f"- [**{plain(paths.name(outline.path))}**]({docs}) ([keywords]({keywords})) {said}".rstrip()


def _folder_summary(files: list[Outline]) -> str:
    said = {paths.name(outline.path).lower().partition(".")[0]: outline.summary for outline in files}
    return next(filter(None, map(said.get, _SPEAK_FOR_FOLDER)), "")


def _subfolder(book: Book, page: str, folder: str, name: str) -> str:
    return f"- [{plain(paths.name(folder))}/]({target(page, book.folder_page(folder, name))})"


def _navigation(page: str, links: dict[str, str]) -> str:
    return " · ".join(f"[{label}]({target(page, path)})" for label, path in links.items())


def _title(book: Book, folder: str) -> str:
    """Not the root's name, which differs from one clone to the next."""
    return "Repository" if folder == book.root else code(book.name(folder) + "/")
