"""Shared by the rules that report a book which is older than its sources."""

from kwlsp.base import paths
from kwlsp.book.mark import read_mark
from kwlsp.book.pages import KEYWORDS_SUFFIX
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.pages.chain import header_of
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import Files

RUN_GENERATE = "run `kwlsp generate`"  # The language server puts its own command in place of this.


def remedy(page: CheckedPage) -> str:
    return RUN_GENERATE if read_mark(page.string) else "regenerate the book"


def deleted_subject(page: CheckedPage) -> str | None:
    """Return the page's subject if it was deleted. If the book has none of its sources, they were just not shipped."""
    chain, files = page.chain, page.reader.files
    if not chain or not chain.subject or files.node(chain.subject):
        return None
    # A page that names no subject may be someone's own `api_docs.md`.
    claims = page.file.parsed(header_of).claims
    names_a_file = any(claim.source != "title" or "." in claim.path or "/" in claim.path for claim in claims)
    if not names_a_file or not _has_sources(files, chain.book, chain.origin or chain.subject):
        return None
    return chain.subject


def obsolete_message(page: CheckedPage, subject: str) -> str:
    what_to_do = f"{RUN_GENERATE} to remove it" if read_mark(page.string) else "delete it, or restore the file"
    return f"{page.quoted_path(subject)} does not exist, so this page is obsolete; {what_to_do}."


def _has_sources(files: Files, book: str, origin: str) -> bool:
    """Whether a folder around the origin exists, or else something beside the book that the book documents."""
    sources = paths.parent(origin)
    while not paths.within(book, sources) and files.inside(sources):
        if files.node(sources):
            return True
        sources = paths.parent(sources)
    in_book = files.listing(book)
    for name, node in files.listing(sources).items():
        if node is Node.FOLDER:
            if in_book.get(name) is Node.FOLDER and not paths.within(book, paths.join(sources, name)):
                return True
        elif any(stem + KEYWORDS_SUFFIX in in_book for stem in (name, name.replace(".", "_"), name.partition(".")[0])):
            return True
    return False
