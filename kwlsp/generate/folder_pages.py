"""Makes the text of each folder's `index.md` and `sub.md`, and of the book's `keywords.md`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.mark import with_own_sum
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX
from kwlsp.generate.book import BOOK_INDEX, FOLDER_INDEX, FOLDER_PAGE, INDEX_PARTS_FOLDER, Book, target
from kwlsp.generate.comments import sentence
from kwlsp.generate.file_pages import alphabetical, entry_line
from kwlsp.generate.items import SECTION
from kwlsp.generate.outline import Outline
from kwlsp.markdown.escape import code, plain
from kwlsp.source.languages import language_of

_MAX_LINKS = 3_000  # With many more links, a page would outgrow what GitHub renders.
_NAMES_SHOWN = 3
_OTHER = "Other"  # the heading for names that start with no letter
_LISTED = "types, functions, macros, variables and headings"

MissingAnchors = Mapping[str, Collection[str]]  # by subject, the anchors that its docs page lacks


class _IndexLink(NamedTuple):
    entry: str
    subject: str
    anchor: str


def folder_pages(book: Book, outlines: Collection[Outline]) -> dict[str, Callable[[MissingAnchors], str]]:
    """Return a function for each page that makes its text. Call it once the docs pages' anchors are known.

    A skipped file among the outlines is listed without pages.
    """
    files: dict[str, list[Outline]] = defaultdict(list)
    for outline in outlines:
        files[paths.parent(outline.path)].append(outline)
    below: dict[str, set[str]] = defaultdict(set)
    for folder in list(files):
        for inner, outer in pairwise([folder, *paths.ancestors(folder, book.root)]):
            below[outer].add(inner)
    pages: dict[str, Callable[[MissingAnchors], str]] = {}
    for folder in sorted({*files, *below}):
        subfolders = {subfolder: _folder_summary(files[subfolder]) for subfolder in sorted(below[folder])}
        pages[book.folder_page(folder, FOLDER_PAGE)] = partial(_folder_page, book, folder, files[folder], subfolders)
        pages[book.folder_page(folder, FOLDER_INDEX)] = partial(_folder_index, book, folder, files[folder], subfolders)
    return pages | _book_index(book, _names(outlines)) if any(not each.skipped for each in outlines) else {}


def _folder_page(book: Book, folder: str, files: list[Outline], subfolders: dict[str, str], _: MissingAnchors) -> str:
    page = book.folder_page(folder, FOLDER_PAGE)
    links = {"Names in this folder": book.folder_page(folder, FOLDER_INDEX)}
    links["All names"] = book.folder_page(book.root, BOOK_INDEX)
    if folder != book.root:
        links = {"Parent folder": book.folder_page(paths.parent(folder), FOLDER_PAGE), **links}
    blocks = [f"# {_title(book, folder)}", _navigation(page, links), _lines([sentence(_folder_summary(files))])]
    if subfolders:
        rows = (
            f"{_subfolder(book, page, subfolder, FOLDER_PAGE)} {sentence(summary)}"
            for subfolder, summary in subfolders.items()
        )
        blocks += "## Subfolders", _lines(map(str.rstrip, rows))
    if files:
        blocks += "## Files", _lines(_file_row(book, page, outline) for outline in files)
    return "\n\n".join(filter(None, blocks))


def _folder_index(
    book: Book, folder: str, files: list[Outline], subfolders: dict[str, str], missing: MissingAnchors
) -> str:
    page, names = book.folder_page(folder, FOLDER_INDEX), _names(files)
    links = {"Folder page": book.folder_page(folder, FOLDER_PAGE), "All names": book.folder_page(book.root, BOOK_INDEX)}
    blocks = [f"# Keyword Index: {_title(book, folder)}", _navigation(page, links)]
    summary = f"The {_LISTED} of the files in this folder." if names else "No keywords in this folder itself."
    blocks.append(_lines([summary]))
    if subfolders:
        blocks += "## Subfolders", _lines(_subfolder(book, page, subfolder, FOLDER_INDEX) for subfolder in subfolders)
    return "\n\n".join([*blocks, *_by_letter(book, page, names, folder, missing)])


def _book_index(book: Book, names: list[_IndexLink]) -> dict[str, Callable[[MissingAnchors], str]]:
    top = book.folder_page(book.root, BOOK_INDEX)

    def index(page: str, title: str, links: dict[str, str], listed: list[_IndexLink], missing: MissingAnchors) -> str:
        summary = f"The {_LISTED} of every file." if names else "No keywords: no file declares a name."
        blocks = [f"# Keyword Index: {title}", _navigation(page, links), _lines([summary]) if page == top else ""]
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
    return pages | {top: lambda missing: "\n\n".join([index(top, "Repository", links, [], missing), _lines(rows)])}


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
        yield _lines(entry_line(entry, [*map(link, same)]) for entry, same in groupby(listed, lambda n: n.entry))


def _lines(lines: Iterable[str]) -> str:
    """Join lines that depend on the folder's files. Each has its own checksum, so that branches can merge them."""
    return "\n".join(with_own_sum(line) for line in lines if line)


def _file_row(book: Book, page: str, outline: Outline) -> str:
    if outline.skipped:
        return f"- [{plain(paths.name(outline.path))}]({target(page, outline.path)})"
    docs, keywords = (target(page, book.page(outline.path, suffix)) for suffix in (DOCS_SUFFIX, KEYWORDS_SUFFIX))
    declared = [(entry, kind) for entry, kind, _ in outline.names if kind != SECTION]
    names = list(dict.fromkeys(entry for entry, _ in sorted(declared, key=_prominence)))
    shown = [name for name in names[:_NAMES_SHOWN] if name[0] != "_"] or names[:_NAMES_SHOWN]
    summary = sentence(outline.summary)
    if names and not summary:
        more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
        summary = f"Declares {', '.join(map(code, shown))}{more}."
    return f"- [**{plain(paths.name(outline.path))}**]({docs}) ([keywords]({keywords})) {summary}".rstrip()


def _prominence(declared: tuple[str, str]) -> tuple[bool, bool]:
    """Public names sort before private ones, and types and functions before values."""
    entry, kind = declared
    return entry.startswith("_"), kind in ("constant", "variable", "macro")


def _folder_summary(files: list[Outline]) -> str:
    """A folder is described by its README, or by the file that stands for it, such as `__init__.py`."""
    summaries = {
        paths.name(outline.path).lower().partition(".")[0]: outline.summary for outline in files if outline.summary
    }
    languages = filter(None, (language_of(outline.path) for outline in files))
    stems = ["readme", *(stem for language in languages for stem in language.folder_files), "doc", "index"]
    return next(filter(None, map(summaries.get, stems)), "")


def _subfolder(book: Book, page: str, folder: str, name: str) -> str:
    return f"- [{plain(paths.name(folder))}/]({target(page, book.folder_page(folder, name))})"


def _navigation(page: str, links: dict[str, str]) -> str:
    return " · ".join(f"[{label}]({target(page, path)})" for label, path in links.items())


def _title(book: Book, folder: str) -> str:
    """The root is not called by its name, which differs from one clone to the next."""
    return "Repository" if folder == book.root else code(book.name(folder) + "/")
