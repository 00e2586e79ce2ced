"""Draws how a repository's packages depend on each other, in Mermaid."""

import re
import zlib

from kwlsp.book.mark import with_sum_below
from kwlsp.generate.book import Book
from kwlsp.generate.packages import Package, reachable

_MAX_ARROWS = 200  # With more, nobody could read the diagram, and Mermaid may refuse it.
_NOT_PLAIN = re.compile(r"[^\w@/. -]")


def dependency_diagram(book: Book, packages: list[Package]) -> str:
    """An arrow is left out if a longer path implies it. There may be no diagram."""
    arrows = {package.manifest: list(package.dependencies) for package in packages}
    # Private packages that no published one needs are tools and playgrounds, unless the repository has only those.
    if published := [package.manifest for package in packages if package.dependencies and not package.is_private]:
        arrows = {manifest: arrows[manifest] for manifest in sorted(reachable(arrows, published))}
    for needed in arrows.values():
        for goal in list(needed):
            needed.remove(goal)
            if goal not in reachable(arrows, needed):
                needed.append(goal)
    nodes = {package.manifest: _node(book, package) for package in packages}
    lines = [f"{nodes[start]} --> {nodes[goal]}" for start, needed in arrows.items() for goal in needed]
    if not 0 < len(lines) <= _MAX_ARROWS:
        return ""
    return "\n".join(["```mermaid", "flowchart LR", *map(with_sum_below, lines), "```"])


def _node(book: Book, package: Package) -> str:
    """The id depends on this package alone, so that a new package changes no other line."""
    label = _NOT_PLAIN.sub(lambda match: f"#{ord(match[0])};", package.name)
    return f'p{zlib.crc32(book.name(package.manifest).encode()):08x}["{label}"]'
