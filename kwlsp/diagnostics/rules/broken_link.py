"""`broken-link`: no file or folder is at a link's path, or a reference has no definition.

    [station.py](../weather/station.py)   <!-- one ../ too few -->
    [station.py](..\\..\\weather\\station.py)   <!-- a Windows path -->

The safe fix corrects the path where only one file can be meant. The unsafe fix removes the link and keeps its text.
"""

from collections.abc import Iterator
from urllib.parse import unquote

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, is_markdown, page_kind, page_stem
from kwlsp.diagnostics.freshness import deleted_subject, obsolete_message
from kwlsp.diagnostics.links import (
    Fault,
    FaultyLink,
    change_path,
    destination_like,
    faulty_links,
    intended_file,
    path_span,
    remove_link,
)
from kwlsp.diagnostics.model import Finding, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.markdown.document import LinkKind
from kwlsp.pages.links import link_path
from kwlsp.pages.sites import site_of
from kwlsp.resolve.destinations import path_tail
from kwlsp.source.languages import language_of
from kwlsp.vfs.disk import Node


def check(page: CheckedPage) -> Iterator[Finding]:
    for faulty in faulty_links(page, "broken-link"):
        link = faulty.link
        if link.kind is LinkKind.UNDEFINED:
            message = f"No reference {quoted(link.target)} is defined; define it, or unlink the text."
            yield page.finding("broken-link", link.destination, message, link.target, fix=remove_link(page, faulty))
        else:
            yield _windows_path(page, faulty) or _missing_file(page, faulty)


def _windows_path(page: CheckedPage, faulty: FaultyLink) -> Finding | None:
    """The finding for a path that would work with slashes for its backslashes."""
    link, fault, files = faulty.link, faulty.fault, page.reader.files
    written, path = fault.written_path, fault.path
    source = path_span(page, link.destination).of(page.string)
    if "\\" in source and not files.spelling(path, any_case=True):
        # Markdown has taken the backslashes of `..\..\lib\__init__.py` for escapes, and dropped most of them.
        written, path = unquote(source), link_path(page.reader.top, page.path, source) or path
    on_disk = files.spelling(path, any_case=True) if "\\" in written else None
    if not on_disk or files.node(on_disk) is Node.SPECIAL:
        return None
    destination = destination_like(page, written, on_disk)
    message = f"{quoted(written)} has a backslash, which GitHub does not take for a slash; write {quoted(destination)}."
    fix, related = change_path(page, link, destination), intended_file(page, on_disk)
    return page.finding("broken-link", link.destination, message, link.target, fault.path, fix, related)


def _missing_file(page: CheckedPage, faulty: FaultyLink) -> Finding:
    link, fault, files = faulty.link, faulty.fault, page.reader.files
    written, fix, related = quoted(fault.written_path), None, []
    # A link that reaches something beyond the workspace does work, so it gets no fix.
    works = page.real_target(link.target) is not None
    if fault.intended_path and not works:
        destination = destination_like(page, fault.written_path, fault.intended_path)
        message = f"{written} does not exist; write {quoted(destination)}."
        fix, related = change_path(page, link, destination), intended_file(page, fault.intended_path)
        if fault.written_path.startswith("/") and not page_stem(fault.intended_path):
            # A site may serve any folder as its root, and the link then works as it is.
            fix = fix._replace(safe=False, bulk_title="Change the root of {} links")
    elif files.node(fault.path):
        message = f"{written} is not a regular file or folder inside the workspace; replace it, or remove the link."
        fix = None if works else remove_link(page, faulty)
    elif not works and (subject := page.shared(deleted_subject)) and paths.name(subject) == paths.name(fault.path):
        message = obsolete_message(page, subject)
        fix = remove_link(page, faulty) if files.inside(fault.path) else None
    elif works or not files.inside(fault.path):
        message = f"{written} is outside the workspace; correct the path, or choose a root that holds it."
    elif only := _only_file_of_that_name(page, fault):
        destination = destination_like(page, fault.written_path, only)
        message = f"{written} does not exist; the only file of that name is {quoted(destination)}."
        fix, related = change_path(page, link, destination), intended_file(page, only)
        if not language_of(only) or is_markdown(only) or fault.written_path.startswith("/"):
            # Many folders have a `README.md` or a `logo.png` of their own, and the one that was meant may be gone.
            fix = fix._replace(safe=False, bulk_title="Lead {} links to the only file of their name")
    else:
        message = f"{written} does not exist; restore it, correct the path or remove the link."
        fix = remove_link(page, faulty)
    return page.finding("broken-link", link.destination, message, link.target, fault.path, fix, related)


def _only_file_of_that_name(page: CheckedPage, fault: Fault) -> str | None:
    """Return the one source that a book's link may mean. Generators guess the folder of an included file."""
    reader, book = page.reader, page.reader.book_of(paths.parent(page.path))
    tail = path_tail(fault.written_path)
    if not book or not tail or page_kind(tail) or site_of(reader.files, reader.top, page.path):
        return None
    mirrored = paths.join(book, paths.relative(fault.path, paths.parent(book)))
    if any(reader.files.is_file(mirrored + suffix) for suffix in (KEYWORDS_SUFFIX, DOCS_SUFFIX)):
        return None  # The link was right when the book was made, so any other file is a namesake.
    found = reader.sources.ending(tail, book)
    return found[0] if len(found) == 1 and found[0] != page.path else None


RULE = Rule("A link leads to no file or folder", check)
