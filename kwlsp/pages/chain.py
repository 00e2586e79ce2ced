"""Follows a keyword file or docs page to its subject, its docs page and its origin."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.book.header import Header, read_header
from kwlsp.book.mark import read_mark
from kwlsp.book.pages import DOCS_SUFFIX, page_stem
from kwlsp.book.subjects import ROOT_FOLDERS, FileNames, candidate_subjects, mirrored_root, names_page
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import File, Files

_BOOK_NAME = lazy_regex(r"(?:.*[\W_])?(?:docs?|documentation|book|wiki)(?:[\W_].*)?", re.IGNORECASE)
_NO_HEADER = Header([], None)


class Chain(NamedTuple):
    """A subject, docs page or origin that is missing from the disk is still named."""

    subject: str | None
    docs_page: str | None
    origin: str | None
    pages: tuple[str, ...]  # between the page and its origin, nearest first
    book: str


class _Mapping(NamedTuple):
    """One way in which a page may map to a file: `book` mirrors the folder `sources`, which holds `subject`."""

    book: str
    sources: str
    subject: str


def read_chain(files: Files, root: str, path: str) -> Chain:
    """`root` is the workspace folder that holds the page at `path`."""
    first, docs_page = None, None
    if stem := page_stem(path):
        file = files.read(path)
        header = _header(file)
        first = (file and _marked_mapping(files, file)) or _best_mapping(files, root, path, header)
        docs_page = _docs_page(files, path, stem, header)
    if not first:
        return Chain(None, docs_page, None, (), _possible_books(files, root, path)[0])
    pages: list[str] = []
    last = first
    while following := _follow(files, root, last):
        if following.subject in (path, last.subject, *pages):
            break  # The pages name each other in a cycle.
        pages.append(last.subject)
        last = following
    return Chain(first.subject, docs_page, last.subject, tuple(pages), first.book)


def header_of(file: File) -> Header:
    """Pass this to `File.parsed`, so that a header is read once."""
    return read_header(file.string)


def _marked_mapping(files: Files, page: File) -> _Mapping | None:
    """A page that kwlsp wrote says exactly where its subject is, however odd the names. The book may have moved."""
    mark = read_mark(page.string)
    book = mark.book_folder(page.path) if mark else None
    if not mark or not book:
        return None
    sources = paths.join(book, mark.root)
    subject = _existing(files, paths.join(sources, page_stem(mark.page) or ""))
    return _Mapping(book, sources, subject) if subject else None


def _header(file: File | None) -> Header:
    return file.parsed(header_of) if file else _NO_HEADER


def _docs_page(files: Files, path: str, stem: str, header: Header) -> str:
    """Return the docs page beside the page, else the one that it links to if that has the same subject."""
    beside = stem + DOCS_SUFFIX
    if existing := _existing(files, beside):
        return existing
    link = header.docs_link or ""
    own_name, linked_name = paths.name(stem), paths.name(page_stem(link) or "")
    if not (linked_name and (names_page(own_name, linked_name) or names_page(linked_name, own_name))):
        return beside
    folder = paths.parent(path)
    named = paths.join(folder, paths.name(link))
    return _existing(files, named) or _existing(files, paths.join(folder, link)) or named


def _follow(files: Files, root: str, mapping: _Mapping) -> _Mapping | None:
    """If the subject is itself a page of the book, return the mapping to that page's subject."""
    stem = page_stem(mapping.subject)
    if not stem or not stem.startswith(f"{mapping.book}/") or stem.endswith("/"):
        return None
    by_name = _Mapping(mapping.book, mapping.sources, paths.join(mapping.sources, paths.relative(stem, mapping.book)))
    if files.is_file(by_name.subject):
        return by_name
    header = _header(files.read(mapping.subject))
    if not header.claims and files.is_file(mapping.subject):
        return None  # It names no subject, so it is someone's own `api_docs.md`.
    return _best_mapping(files, root, mapping.subject, header, mapping.book)


def _best_mapping(files: Files, root: str, page: str, header: Header, book: str | None = None) -> _Mapping | None:
    """Return the first mapping whose subject exists. If none does, return the likeliest."""
    likeliest = None
    for subject in candidate_subjects(header, page):
        for mapping in _mappings(files, root, page, subject, book):
            existing = _existing(files, mapping.subject)
            if not existing and not header.claims:
                existing = _named_alike(files, mapping, page)
            if existing and existing != page and (not likeliest or _as_likely(files, mapping, likeliest)):
                return _Mapping(mapping.book, mapping.sources, existing)
            if not likeliest and mapping.subject != page and files.inside(mapping.subject):
                likeliest = mapping
    if not likeliest:
        return None
    # Links come last, because generators often get their depth wrong.
    for claim in header.claims:
        if claim.source == "link":
            linked = _existing(files, paths.join(paths.parent(page), claim.path))
            if linked and linked != page and paths.name(linked) == paths.name(likeliest.subject):
                return likeliest._replace(subject=linked)
    return likeliest


def _mappings(files: Files, root: str, page: str, subject: str, known_book: str | None) -> Iterator[_Mapping]:
    """Yield where `subject` would be, for each folder that may be the book and each that the book may mirror."""
    mirrored = mirrored_root(subject, page) if "/" in subject else None
    if mirrored and files.inside(mirrored):
        books = [mirrored]
    elif known_book:
        books = [known_book]
    else:
        books = _possible_books(files, root, page)
    for book in books:
        relatives = _paths_from_sources(page, subject, book)
        sources = paths.parent(book)
        if not files.inside(sources) and page_stem(subject) and "/" in relatives[0]:
            # The book was checked out alone, under any name, so `docs/x_docs.md` is its own `x_docs.md`.
            yield _Mapping(book, book, paths.join(book, relatives[0].partition("/")[2]))
        while files.inside(sources):
            for relative in relatives:
                yield _Mapping(book, sources, paths.join(sources, relative))
            if sources == paths.parent(sources):
                break
            sources = paths.parent(sources)
        if book == root or not _BOOK_NAME.fullmatch(paths.name(book)):
            # Pages may lie beside their sources.
            for relative in relatives:
                yield _Mapping(book, book, paths.join(book, relative))


def _paths_from_sources(page: str, subject: str, book: str) -> list[str]:
    """A subject that is only a base name takes its folder from where the page lies in the book."""
    if "/" in subject:
        return [subject]
    relative = paths.relative(paths.join(paths.parent(page), subject), book)
    if relative.removesuffix(f"/{subject}") in ROOT_FOLDERS:
        return [subject, relative]
    return [relative]


def _possible_books(files: Files, root: str, page: str) -> list[str]:
    """Return the folders that may be the book of a page that does not say, the likeliest first."""
    top = min((folder for folder in files.boundary if paths.within(page, folder)), key=len, default=root)
    root = root if paths.within(page, root) else top
    inner = paths.ancestors(page, root)[-2::-1]  # These lie between the root and the page, outermost first.
    named = [folder for folder in inner if _BOOK_NAME.fullmatch(paths.name(folder))]
    # A workspace may be a book or a part of one, but a project called `rust-book` is neither.
    named += [folder for folder in (root, *paths.ancestors(root, top)) if paths.name(folder).lower() in ("doc", "docs")]
    return list(dict.fromkeys([*named, *inner, root]))


def _as_likely(files: Files, mapping: _Mapping, likeliest: _Mapping) -> bool:
    """Another folder must mirror the book better, so that a deleted `lib/README.md` is not replaced by `README.md`."""
    if (mapping.book, mapping.sources) == (likeliest.book, likeliest.sources):
        return True
    to_beat = _mirrored_count(files, likeliest)
    return not to_beat or _mirrored_count(files, mapping) > to_beat


def _mirrored_count(files: Files, mapping: _Mapping) -> int:
    """Count the pages and folders at the top of the book that have a counterpart among the sources."""
    names, source_names = files.names(mapping.book), files.names(mapping.sources)

    def count() -> int:
        stems = {stem for name in names if (stem := page_stem(name))}
        if mapping.book != mapping.sources:
            stems.update(name for name in names if files.node(f"{mapping.book}/{name}") is Node.FOLDER)
        return len(stems.intersection(source_names))

    # Each page of a flat book asks this, so the count is kept until either folder changes.
    return files.derived(mapping.book, (mapping.sources, files.fingerprint(f"{mapping.sources}/")), count)


def _named_alike(files: Files, mapping: _Mapping, page: str) -> str | None:
    """Return the file that a page with no header, `x_kw.md`, is named after, if only one fits."""
    folder, stem = paths.parent(mapping.subject), paths.name(page_stem(page) or page)
    names = files.derived(folder, FileNames, partial(FileNames, files.names(folder)))
    alike = [path for name in names.for_page(stem) if files.is_file(path := f"{folder}/{name}")]
    return alike[0] if len(alike) == 1 else None


def _existing(files: Files, path: str) -> str | None:
    """Return the path as the disk spells it, which may store accents another way, if it is a file."""
    if files.is_file(path):
        return path
    spelt = None if path.isascii() else files.spelling(path)
    return spelt if spelt and files.is_file(spelt) else None
