"""`undocumented-file`: a source file has no page, although others of its language in its folder have.

One page of each of the book's folders reports the files: the index, else the folder page, else the first keyword file.
A file that git ignores, or that `kwlsp generate` would leave out, is not reported.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from kwlsp.base import paths
from kwlsp.base.text import Location
from kwlsp.book.mark import read_mark
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, PageKind, page_kind, page_stem
from kwlsp.diagnostics.freshness import remedy
from kwlsp.diagnostics.model import Finding, Related
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.pages.reader import Reader
from kwlsp.source.languages import language_of
from kwlsp.vfs.disk import Node

_FOLDER_PAGES = ("sub.md", "index.md", "doc.md")


def check(page: CheckedPage) -> Iterator[Finding]:
    reader = page.reader
    folder, _, name = page.path.rpartition("/")
    listing = reader.files.listing(folder)
    folder_page = next(filter(listing.__contains__, _FOLDER_PAGES), None)
    reporter = folder_page or reader.files.first(folder, KEYWORDS_SUFFIX)
    if name != reporter:
        return
    # kwlsp gives a file without names only a docs page.
    first = reader.files.first(folder, DOCS_SUFFIX if read_mark(page.string) else KEYWORDS_SUFFIX)
    chain = reader.chain(f"{folder}/{first}") if first else None
    if not chain or not chain.subject:
        return
    candidates = list(_without_pages(reader, folder, _documented(reader, folder, chain.subject), chain.book))
    if not candidates:
        return
    is_omitted, title = _omission_test(reader), page.title
    for path in candidates:
        # Other generators pass over empty files.
        if not is_omitted(path) and (read_mark(page.string) or reader.files.size(path)):
            message = f"{page.quoted_path(path)} has no page; {remedy(page)}."
            related = [Related(Location(path), "the file")]
            yield page.finding("undocumented-file", title, message, reader.relative(path), path, related=related)


def _documented(reader: Reader, folder: str, first_subject: str) -> dict[str, set[str]]:
    """Return the names of the subjects of a folder's pages, by their own folder."""
    sources = paths.parent(first_subject)
    names = reader.files.listing(sources)
    documented = defaultdict[str, set[str]](set)
    for name in reader.files.names(folder):
        stem = page_stem(name)
        if stem and stem in names:  # This is the usual case, and saves reading the page.
            documented[sources].add(stem)
        elif stem and (chain := reader.chain(f"{folder}/{name}")) and chain.subject:
            documented[paths.parent(chain.subject)].add(paths.name(chain.subject))
    return documented


def _without_pages(reader: Reader, folder: str, documented: dict[str, set[str]], book: str) -> Iterator[str]:
    for sources, names in documented.items():
        if paths.within(sources, book) and sources != folder:
            continue  # These files are in the book itself, among its pages and its generator's reports.
        listing = reader.files.listing(sources)
        others = [name for name in listing.keys() - names if listing[name] is Node.FILE and not page_kind(name.lower())]
        languages = {language_of(name) for name in names} - {None} if others else set()
        for name in sorted(others):
            path = paths.join(sources, name)
            mirrored = paths.join(book, paths.relative(path, paths.parent(book)))
            has_page = any(reader.files.is_file(mirrored + suffix) for suffix in (KEYWORDS_SUFFIX, DOCS_SUFFIX))
            if language_of(name) in languages and not has_page:
                yield path


def _omission_test(reader: Reader) -> Callable[[str], bool]:
    from kwlsp.pages.omissions import Omissions  # It is slow to import, and most books lack no page.
    from kwlsp.pages.quoting import is_private

    omissions = Omissions(reader)

    def is_omitted(path: str) -> bool:
        if not reader.sources.is_published(path) or is_private(reader, path):
            return True
        return bool(omissions.by_path(path, Node.FILE) or omissions.by_content(path))

    return is_omitted


RULE = Rule("A source file has no page", check, (PageKind.INDEX, PageKind.FOLDER, PageKind.KEYWORDS))
