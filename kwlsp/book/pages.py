"""Tells the kind of a page from its file name."""

from enum import StrEnum

KEYWORDS_SUFFIX = "_kw.md"
DOCS_SUFFIX = "_docs.md"
BOOK_INDEX = "keywords.md"


class PageKind(StrEnum):
    KEYWORDS = "keywords"
    DOCS = "docs"
    FOLDER = "folder"
    INDEX = "index"


PAGE_NAMES = {
    "index.md": PageKind.FOLDER,
    "doc.md": PageKind.FOLDER,
    "sub.md": PageKind.INDEX,
    BOOK_INDEX: PageKind.INDEX,
}


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdx"))


def page_kind(path: str) -> PageKind | None:
    if path.endswith(KEYWORDS_SUFFIX):
        return PageKind.KEYWORDS
    if path.endswith(DOCS_SUFFIX):
        return PageKind.DOCS
    return PAGE_NAMES.get(path.rpartition("/")[2])


def page_stem(path: str) -> str | None:
    """Return a keyword file's or docs page's path without the suffix. Any other file gives None."""
    if path.endswith(KEYWORDS_SUFFIX):
        return path[: -len(KEYWORDS_SUFFIX)]
    return path[: -len(DOCS_SUFFIX)] if path.endswith(DOCS_SUFFIX) else None
