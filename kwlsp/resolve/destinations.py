"""Where a link leads, or was meant to lead."""

import re

from kwlsp.base import paths
from kwlsp.base.text import Location, Span
from kwlsp.book.pages import DOCS_SUFFIX, page_kind
from kwlsp.markdown.document import Document
from kwlsp.markdown.slugs import slug
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import Reader, is_markdown
from kwlsp.vfs.files import File, Node
from kwlsp.workspace.workspace import Workspace

LINES = re.compile(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?")

_FILE_NAME = re.compile(r"[^\s:*?<>|]*[./][^\s:*?<>|]*[^\s:*?<>|.]")
_DECORATION = re.compile(r"\A[\W\d]+ ")
_FOLDER_PAGES = ("index.md", "README.md", "doc.md")


def destination(reader: Reader, page: str, target: str) -> Location | None:
    """The file and anchor of a link on `page`. A wrong path is mended where that is sure; a wrong anchor is the top."""
    parts, written = split_target(target), link_path(reader.root, page, target)
    if parts is None or written is None:
        return None
    path = reader.files.spelling(written, any_case=True) or meant_path(reader, page, parts[0])
    node = reader.files.node(path) if path else None
    if path and node is Node.FOLDER:
        inside = (paths.join(path, name) for name in _FOLDER_PAGES)
        return Location(next(filter(reader.files.is_file, inside), path))
    if not path or node is not Node.FILE:
        return None
    file = reader.files.read(path) if parts[1] else None
    span = anchor(reader, file, parts[1]) if file else None
    return file.locate(span) if file and span else Location(path)


def anchor(reader: Reader, file: File, fragment: str) -> Span | None:
    """What a decoded fragment names in a file, as GitHub and browsers find it."""
    if lines := LINES.fullmatch(fragment):
        count = file.line_count - file.string.endswith("\n")
        if all(1 <= int(number) <= count for number in lines.groups() if number):
            return file.line_span(int(lines[1]) - 1)
    if not is_markdown(file.path):
        return None
    anchors = reader.document(file).anchors
    bare = fragment.removeprefix("user-content-")
    found = next((anchors[name] for name in (fragment, bare, bare.lower()) if name in anchors), None)
    return found or (Span(0, 0) if fragment.lower() in ("", "top") else None)


def section(reader: Reader, page: File, name: str) -> Span | None:
    """The heading that a row of a Section Map names. Either may be numbered or have an emoji."""
    return page.parsed(_sections, reader.document(page)).get(_section_key(name))


def meant_path(reader: Reader, page: str, written: str) -> str | None:
    """For a missing path: the page's own subject or docs page of that name, else the same path at another depth."""
    tail = re.sub(r"\A(?:\.{0,2}/)+", "", written.replace("\\", "/")).rstrip("/")
    if not tail:
        return None
    chain = reader.chain(page)
    named = paths.join(paths.parent(page), written)
    owns = [own for own in ((chain.subject, chain.docs_page) if chain else ()) if own]
    for own in owns:
        # A missing file of the same name in another folder that exists is no slip of the path.
        slipped = own.endswith(f"/{tail}") or not reader.files.node(paths.parent(named))
        if slipped and paths.name(own) == paths.name(tail) and reader.files.is_file(own):
            return own
    if named in owns:
        return None
    candidates = (paths.join(folder, tail) for folder in paths.ancestors(page, reader.top))
    found = [path for path in candidates if reader.files.node(path) in (Node.FILE, Node.FOLDER)]
    found = [path for path in found if path != page or "/" in tail]
    sure = len(found) == 1 and found[0] != page and not _is_namesake(reader, page, named, tail, found[0])
    return found[0] if sure else None


def named_file(workspace: Workspace, page: str, text: str) -> str | None:
    """The file that a code span or an entry names: beside the page or its origin, from the root, or by its end."""
    if len(text) > 500 or not _FILE_NAME.fullmatch(text):
        return None
    text = text.replace("\\", "/")
    chain = workspace.chain(page)
    origin = chain.origin if chain else None
    book = chain.book if chain else workspace.book_of(paths.parent(page))
    folders = [paths.parent(page), *([paths.parent(origin)] if origin else [])]
    if book:  # the folder that this one of the book mirrors
        folders += [paths.join(paths.parent(book), paths.relative(paths.parent(page), book)), paths.parent(book)]
    found = (workspace.files.spelling(paths.join(folder, text)) for folder in [*folders, workspace.root])
    path = next((path for path in found if path and workspace.files.is_file(path)), None)
    if not path and "/" in text.strip("/") and not text.startswith((".", "/")):
        path = workspace.nearest(text, origin or page)
    if not path and book:  # a book without its sources
        pages = (paths.join(folder, text + DOCS_SUFFIX) for folder in (paths.parent(page), book))
        path = next(filter(workspace.files.is_file, pages), None)
    return path


def _is_namesake(reader: Reader, page: str, named: str, tail: str, found: str) -> bool:
    """Whether the link looks right and its file is gone, so that `found` is only another of that name."""
    folder = paths.parent(page)
    if page_kind(found):  # a page that was to lie beside this one; any folder may have one like it
        return paths.parent(named) == folder and "/" not in tail and paths.name(found) != "keywords.md"
    book = reader.book_of(folder)
    if not book or named != paths.join(paths.parent(book), tail):
        return False
    # It leads to a source, which is missing or out of sight, and the book mirrors the sources.
    return reader.files.node(found) is Node.FOLDER or not reader.files.inside(named)


def _sections(_: File, document: Document) -> dict[str, Span]:
    return {_section_key(heading.text): heading.title for heading in reversed(document.headings)}


def _section_key(name: str) -> str:
    return slug(_DECORATION.sub("", name))
