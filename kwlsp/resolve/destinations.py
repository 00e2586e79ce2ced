"""Where a link leads, or was meant to lead."""

import re

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span
from kwlsp.book.pages import DOCS_SUFFIX, is_markdown, page_kind
from kwlsp.markdown.document import Document
from kwlsp.markdown.slugs import slug
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import linked_path
from kwlsp.pages.reader import Reader
from kwlsp.pages.sites import built_anchors, site_of
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import File
from kwlsp.vfs.tree import walk
from kwlsp.workspace.workspace import Workspace

LINES = lazy_regex(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")

_FILE_NAME = lazy_regex(r"[^\s:*?<>|]*[./][^\s:*?<>|]*[^\s:*?<>|.]")
_DECORATION = lazy_regex(r"\A[\W\d]+ ")
_FOLDER_PAGES = ("index.md", "README.md", "doc.md")


def destination(reader: Reader, page: str, target: str) -> Location | None:
    """Where a link on `page` leads. A wrong path is mended where that is sure, and a wrong anchor means the top."""
    parts, written = split_target(target), linked_path(reader.files, reader.top, page, target)
    if parts is None or written is None:
        return None
    target_path, fragment = parts
    path = reader.files.spelling(written, any_case=True) or meant_path(reader, page, target_path)
    node = reader.files.node(path) if path else None
    if path and node is Node.FOLDER:
        folder_pages = (paths.join(path, name) for name in _FOLDER_PAGES)
        return Location(next(filter(reader.files.is_file, folder_pages), path))
    if not path or node is not Node.FILE:
        return None
    file = reader.files.read(path) if fragment else None
    span = anchor(reader, file, fragment) if file else None
    return file.locate(span) if file and span else Location(path)


def anchor(reader: Reader, file: File, fragment: str) -> Span | None:
    """What a decoded fragment names in a file, as GitHub and browsers find it."""
    if lines := LINES.fullmatch(fragment):
        count = file.line_count - 1 if file.string.endswith("\n") else file.line_count
        if all(1 <= int(number) <= count for number in lines.groups() if number):
            return file.line_span(int(lines[1]) - 1)
    if not is_markdown(file.path):
        return None
    anchors = reader.document(file).anchors
    bare = fragment.removeprefix("user-content-")
    for name in (fragment, bare, bare.lower()):
        if name in anchors:
            return anchors[name]
    site = site_of(reader.files, reader.top, file.path)
    if site and (span := file.parsed(built_anchors, reader.document(file), site).get(fragment)):
        return span
    return Span(0, 0) if fragment.lower() in ("", "top") else None


def is_cross_reference(reader: Reader, page: str, label: str) -> bool:
    """Whether a MkDocs plugin links `[text][label]`: autorefs to an anchor of any page, mkdocstrings to any object."""
    site = site_of(reader.files, reader.top, page)
    if not site or site.extensions.isdisjoint(("autorefs", "mkdocstrings")):
        return False
    if "mkdocstrings" in site.extensions:
        return True
    pages = [page, *filter(is_markdown, walk(reader.files, site.folder).files(""))]
    return any((file := reader.files.read(path)) and anchor(reader, file, label) for path in pages)


def section(reader: Reader, page: File, name: str) -> Span | None:
    """The heading that a row of a Section Map names. Either may be numbered or have an emoji."""
    return page.parsed(_sections, reader.document(page)).get(_section_key(name))


def meant_path(reader: Reader, page: str, written: str) -> str | None:
    """The file that a link to a missing path was meant to reach.

    That is the page's own subject or docs page, if it has the same name, or what the link would reach from the folder
    of sources that the page describes. Else the link may have the wrong number of `../`, and counts if the rest of it
    exists below exactly one of the folders around the page.
    """
    written = written.replace("\\", "/")
    tail = path_tail(written)
    if not tail:
        return None
    chain = reader.chain(page)
    named = paths.join(paths.parent(page), written)
    own_files = [path for path in (chain.subject, chain.docs_page) if path] if chain else []
    for own in own_files:
        # If the link names another folder that exists, it means a file there that is gone, and not this one.
        means_own = paths.composed(own).endswith(paths.composed(f"/{tail}")) or not reader.files.node(
            paths.parent(named)
        )
        if means_own and _same_name(own, tail) and reader.files.is_file(own):
            return own
    if paths.composed(named) in map(paths.composed, own_files):
        return None
    sources = _described_folder(reader, page)
    beside_sources = None if written[0] == "/" else reader.files.spelling(paths.join(sources, written), any_case=True)
    if beside_sources and reader.files.is_file(beside_sources) and not page_kind(beside_sources):
        return beside_sources
    folders = {*paths.ancestors(page, reader.top), sources, *paths.ancestors(sources, reader.top)}
    candidates = (reader.files.spelling(paths.join(folder, tail)) for folder in folders)
    existing = [path for path in candidates if path and reader.files.node(path) in (Node.FILE, Node.FOLDER)]
    existing = [path for path in existing if path != page or "/" in tail]
    if len(existing) != 1 or existing[0] == page or _only_shares_name(reader, page, named, tail, existing[0]):
        return None
    return existing[0]


def path_tail(written: str) -> str:
    """Return a link's path without its leading `/`, `./` and `../`."""
    return re.sub(r"\A(?:\.{0,2}/)+", "", written.replace("\\", "/")).rstrip("/")


def named_file(workspace: Workspace, page: str, text: str) -> str | None:
    """The file that a code span or an entry names: beside the page or its origin, from the root, or by its end."""
    if len(text) > 500 or not _FILE_NAME.fullmatch(text):
        return None
    text = text.replace("\\", "/")
    chain = workspace.chain(page)
    origin = chain.origin if chain else None
    book = chain.book if chain else workspace.book_of(paths.parent(page))
    folders = [paths.parent(page)]
    if origin:
        folders.append(paths.parent(origin))
    if book:
        sources = paths.parent(book)
        mirrored = paths.join(sources, paths.relative(paths.parent(page), book))
        folders += [mirrored, sources]
    candidates = (workspace.files.spelling(paths.join(folder, text)) for folder in [*folders, workspace.root])
    path = next((path for path in candidates if path and workspace.files.is_file(path)), None)
    if not path and "/" in text.strip("/") and not text.startswith((".", "/")):
        path = workspace.nearest(text, origin or page)
    if not path and book:  # In a book without its sources, the docs page stands for the file.
        pages = (paths.join(folder, text + DOCS_SUFFIX) for folder in (paths.parent(page), book))
        path = next(filter(workspace.files.is_file, pages), None)
    return path


def _described_folder(reader: Reader, page: str) -> str:
    """Return the folder of sources that a page's folder mirrors, as `docs/pkg` does `pkg`."""
    folder = paths.parent(page)
    book = reader.book_of(folder) or next(reversed(paths.ancestors(page, reader.root)[:-1]), None)
    return paths.join(paths.parent(book), paths.relative(folder, book)) if book else folder


def _only_shares_name(reader: Reader, page: str, named: str, tail: str, candidate: str) -> bool:
    """Whether the link looks right and its file was deleted. `candidate` is then another file of the same name."""
    folder = paths.parent(page)
    if page_kind(candidate):  # The link means a page beside this one, and any folder may have one of that name.
        return paths.parent(named) == folder and "/" not in tail and paths.name(candidate) != "keywords.md"
    sources = _described_folder(reader, page)
    if paths.parent(named) == folder and "/" not in tail and sources != folder and reader.files.node(sources):
        # It means a file of the page's own folder of sources, such as its README, and none further up.
        return paths.within(sources, paths.parent(candidate)) and sources != paths.parent(candidate)
    book = reader.book_of(folder)
    if not book or named != paths.join(paths.parent(book), tail):
        return False
    # It leads to a source, which is missing or out of sight, and the book mirrors the sources.
    return reader.files.node(candidate) is Node.FOLDER or not reader.files.inside(named)


def _same_name(path: str, other: str) -> bool:
    return paths.composed(paths.name(path)) == paths.composed(paths.name(other))


def _sections(_: File, document: Document) -> dict[str, Span]:
    return {_section_key(heading.text): heading.title for heading in reversed(document.headings)}


def _section_key(name: str) -> str:
    return slug(_DECORATION.sub("", name))
