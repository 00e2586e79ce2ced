"""The folders that a book covers, and the parts that all their pages share."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.mark import with_own_sum
from kwlsp.generate.book import Book, target
from kwlsp.generate.outline import Outline
from kwlsp.markdown.escape import code, plain


class Folder(NamedTuple):
    """Hidden files and folders come last, since they seldom hold what a newcomer looks for."""

    files: list[Outline]  # A skipped file among them is listed without pages.
    subfolders: list[str]


def covered_folders(root: str, outlines: Collection[Outline]) -> dict[str, Folder]:
    if all(outline.skipped for outline in outlines):
        return {}
    files: dict[str, list[Outline]] = defaultdict(list)
    for outline in sorted(outlines, key=lambda outline: _order(outline.path)):
        files[paths.parent(outline.path)].append(outline)
    below: dict[str, set[str]] = defaultdict(set)
    for folder in list(files):
        for inner, outer in pairwise([folder, *paths.ancestors(folder, root)]):
            below[outer].add(inner)
    return {folder: Folder(files[folder], sorted(below[folder], key=_order)) for folder in sorted({*files, *below})}


def folder_title(book: Book, folder: str) -> str:
    """The root is not called by its name, which differs from one clone to the next."""
    return "Repository" if folder == book.root else code(book.name(folder) + "/")


def navigation(page: str, links: dict[str, str]) -> str:
    return " · ".join(f"[{label}]({target(page, path)})" for label, path in links.items())


def subfolder_row(book: Book, page: str, folder: str, name: str) -> str:
    return f"- [{plain(paths.name(folder))}/]({target(page, book.folder_page(folder, name))})"


def summed_lines(lines: Iterable[str]) -> str:
    """Join lines that depend on the folder's files. Each has its own checksum, so that branches can merge them."""
    return "\n".join(with_own_sum(line) for line in lines if line)


def _order(path: str) -> tuple[bool, str]:
    return paths.name(path).startswith("."), path
