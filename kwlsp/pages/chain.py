"""From a keyword file or docs page to its subject, its docs page and its origin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.header import Header, read_header
from kwlsp.book.pages import DOCS_SUFFIX, page_stem
from kwlsp.book.subjects import ROOT_FOLDERS, candidates, mirrored_root, names_page
from kwlsp.vfs.files import File, Files, Node

_BOOK_NAME = re.compile(r"(?:.*[\W_])?(?:docs?|documentation|book|wiki)(?:[\W_].*)?", re.IGNORECASE)
_NO_HEADER = Header([], None)


class Chain(NamedTuple):
    """A subject, docs page or origin that is missing from the disk is still named."""

    subject: str | None
    docs_page: str | None
    origin: str | None
    pages: tuple[str, ...]  # between the page and its origin, nearest first
    book: str


class _Place(NamedTuple):
    book: str
    sources: str  # the folder that the book mirrors
    subject: str


def chain(files: Files, root: str, path: str) -> Chain:
    """`root` is the workspace folder that holds the page at `path`."""
    stem = page_stem(path)
    header = _header(files, path) if stem else _NO_HEADER
    place = (_plain_place(files, stem, header) or _place(files, root, path, header)) if stem else None
    docs_page = _docs_page(files, path, stem, header) if stem else None
    if not place:
        return Chain(None, docs_page, None, (), _books(files, root, path)[0])
    pages: list[str] = []
    step = place
    while (following := _follow(files, root, step)) and following.subject not in (path, step.subject, *pages):
        pages.append(step.subject)
        step = following
    return Chain(place.subject, docs_page, step.subject, tuple(pages), place.book)


def header_of(file: File) -> Header:
    """For `File.parsed`."""
    return read_header(file.string)


def _header(files: Files, path: str) -> Header:
    file = files.read(path)
    return file.parsed(header_of) if file else _NO_HEADER


def _docs_page(files: Files, path: str, stem: str, header: Header) -> str:
    """The one beside the page, else the one that it links to, if that is named after the same file."""
    beside = stem + DOCS_SUFFIX
    if found := _existing(files, beside):
        return found
    link = header.docs_link or ""
    ours, theirs = paths.name(stem), paths.name(page_stem(link) or "")
    if not (theirs and (names_page(ours, theirs) or names_page(theirs, ours))):
        return beside
    folder = paths.parent(path)
    named = paths.join(folder, paths.name(link))
    return _existing(files, named) or _existing(files, paths.join(folder, link)) or named


def _follow(files: Files, root: str, place: _Place) -> _Place | None:
    """The subject's own subject, if it is a page of the book."""
    stem = page_stem(place.subject)
    if not stem or not stem.startswith(f"{place.book}/") or stem.endswith("/"):
        return None
    by_name = _Place(place.book, place.sources, paths.join(place.sources, paths.relative(stem, place.book)))
    if files.is_file(by_name.subject):
        return by_name
    header = _header(files, place.subject)
    if not header.claims and files.is_file(place.subject):
        return None  # someone's own `api_docs.md`
    return _place(files, root, place.subject, header, place.book)


def _plain_place(files: Files, stem: str, header: Header) -> _Place | None:
    """A shortcut: title, file field and place agree, and the book lies in the folder that it mirrors."""
    claimed = [claim.path for claim in header.claims if claim.source in ("title", "file")]
    if not claimed or claimed.count(subject := claimed[0]) < len(claimed) or not stem.endswith(f"/{subject}"):
        return None
    book = stem[: -len(subject) - 1]
    sources = book.rpartition("/")[0]
    found = f"{sources}/{subject}"
    return (
        _Place(book, sources, found)
        if "/" in subject and sources and files.is_file(found) and files.inside(sources)
        else None
    )


def _place(files: Files, root: str, page: str, header: Header, book: str | None = None) -> _Place | None:
    """The first candidate that exists, else the best."""
    expected = None
    for subject in candidates(header, page):
        for place in _places(files, root, page, subject, book):
            found = _existing(files, place.subject) or (None if header.claims else _named_alike(files, place, page))
            if found and found != page and (not expected or _as_likely(files, place, expected)):
                return place if found == place.subject else place._replace(subject=found)
            if not expected and place.subject != page and files.inside(place.subject):
                expected = place
    for claim in header.claims:
        linked = _existing(files, paths.join(paths.parent(page), claim.path)) if claim.source == "link" else None
        if expected and linked and linked != page and paths.name(linked) == paths.name(expected.subject):
            return expected._replace(subject=linked)
    return expected


def _places(files: Files, root: str, page: str, subject: str, known: str | None) -> Iterator[_Place]:
    """Where `subject` would be, for each folder that may be the book and each that the book may mirror."""
    mirrored = mirrored_root(subject, page) if "/" in subject else None
    for book in [mirrored] if mirrored and files.inside(mirrored) else [known] if known else _books(files, root, page):
        relatives = [subject]
        if "/" not in subject:
            relatives = [paths.relative(paths.join(paths.parent(page), subject), book)]
            if relatives[0].removesuffix(f"/{subject}") in ROOT_FOLDERS:
                relatives.insert(0, subject)
        sources = paths.parent(book)
        if not files.inside(sources) and page_stem(subject) and "/" in relatives[0]:
            # The book is all there is, under whatever name: `docs/x_docs.md` is its own `x_docs.md`.
            yield _Place(book, book, paths.join(book, relatives[0].partition("/")[2]))
        while files.inside(sources):
            yield from (_Place(book, sources, paths.join(sources, relative)) for relative in relatives)
            if sources == (sources := paths.parent(sources)):
                break
        if book == root or not _BOOK_NAME.fullmatch(paths.name(book)):
            # Pages may lie beside their sources.
            yield from (_Place(book, book, paths.join(book, relative)) for relative in relatives)


def _books(files: Files, root: str, page: str) -> list[str]:
    """The folders that may be the book of a page which does not say, the likeliest first."""
    top = min((folder for folder in files.boundary if paths.within(page, folder)), key=len, default=root)
    root = root if paths.within(page, root) else top
    inner = paths.ancestors(page, root)[-2::-1]
    named = [folder for folder in inner if _BOOK_NAME.fullmatch(paths.name(folder))]
    # A workspace may be a book or a part of one, but a project called `rust-book` is neither.
    named += [folder for folder in (root, *paths.ancestors(root, top)) if paths.name(folder).lower() in ("doc", "docs")]
    return list(dict.fromkeys([*named, *inner, root]))


def _as_likely(files: Files, place: _Place, expected: _Place) -> bool:
    """Keeps a deleted `README.md` from being replaced by the next one around."""
    if (place.book, place.sources) == (expected.book, expected.sources):
        return True
    theirs = _mirrored(files, expected)
    return not theirs or _mirrored(files, place) > theirs


def _mirrored(files: Files, place: _Place) -> int:
    """How many names at the top of the book have their like among the sources."""
    names = files.names(place.book)
    stems = {stem for name in names if (stem := page_stem(name))}
    if place.book != place.sources:
        stems.update(name for name in names if files.node(f"{place.book}/{name}") is Node.FOLDER)
    return len(stems.intersection(files.names(place.sources)))


def _named_alike(files: Files, place: _Place, page: str) -> str | None:
    """The one file that a page with no header, `x_kw.md`, can be named after."""
    folder, stem = paths.parent(place.subject), paths.name(page_stem(page) or page)
    alike = [f"{folder}/{name}" for name in files.names(folder) if names_page(name, stem)]
    alike = [path for path in alike if files.is_file(path)]
    return alike[0] if len(alike) == 1 else None


def _existing(files: Files, path: str) -> str | None:
    if files.is_file(path):
        return path
    spelt = None if path.isascii() else files.spelling(path)
    return spelt if spelt and files.is_file(spelt) else None
