"""`subject-mismatch`: a page's title, header fields and place do not all name one file.

Each of them votes for a file. The unsafe fix rewrites the header to follow the majority. If the page's own place is the
odd one out, there is no fix.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.header import Claim
from kwlsp.book.mark import is_intact, read_mark
from kwlsp.book.pages import PageKind, is_markdown, page_stem
from kwlsp.book.subjects import ROOT_FOLDERS, mirrored_root, names_page
from kwlsp.diagnostics.links import destination_like, path_span
from kwlsp.diagnostics.misreading import repaired
from kwlsp.diagnostics.model import Change, Finding, Fix, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule
from kwlsp.markdown.escape import plain

_SOURCE_LABELS = {"title": "title", "file": "file field", "folder": "folder field", "link": "link to the source"}
_TOP_FOLDERS = ("", ".", *ROOT_FOLDERS)
_OTHER_BASE = re.compile(r"/|[A-Za-z]:/|\.\./")  # Such a path is absolute, or starts from the page.
_LEADING_DOTS = re.compile(r"\A(?:\.{0,2}/)+")


class _PagePlace(NamedTuple):
    page: CheckedPage
    stem: str
    sources: str  # The book mirrors this folder.
    folder: str  # This is the page's folder, from the book's root.


def check(page: CheckedPage) -> Iterator[Finding]:
    stem, claims = page_stem(page.path), page.header.claims
    if not stem or _needs_no_vote(stem, claims) or _is_as_generated(page):
        return
    chain = page.chain
    claims = [claim for claim in claims if _has_vote(page, claim, claims)]
    if not chain or not claims:
        return
    claims = [claim._replace(path=paths.composed(repaired(claim.path))) for claim in claims]
    folder = paths.relative(paths.parent(page.path), chain.book)
    place = _PagePlace(page, paths.name(stem), paths.parent(chain.book), "" if folder in _TOP_FOLDERS else folder)
    votes = {path: _votes(place, claims, path) for path in _candidates(place, claims)}
    winner = max(votes, key=lambda path: votes[path])
    dissenting = [claim for claim in claims if not _agrees(place, claim, winner)]
    if dissenting:
        message = f"the page is otherwise about {quoted(winner)}; make them agree"
        yield _finding(page, dissenting[0], claims, message, _fix(place, dissenting, votes, winner))
    elif not _place_fits(place, winner):
        message = f"the page is placed as if for {quoted(_path_by_place(place))}; move or rename the page"
        yield _finding(page, claims[0], claims, message, None)


def _finding(page: CheckedPage, at_fault: Claim, claims: list[Claim], conflict: str, fix: Fix | None) -> Finding:
    def names(claim: Claim) -> str:
        return f"{_SOURCE_LABELS[claim.source]} names {quoted(claim.path)}"

    related = [page.related(claim.span, f"the {names(claim)}") for claim in claims if claim.span != at_fault.span]
    message = f"The {names(at_fault)}, but {conflict}."
    return page.finding("subject-mismatch", at_fault.span, message, at_fault.path, fix=fix, related=related)


def _fix(place: _PagePlace, dissenting: list[Claim], votes: dict[str, float], winner: str) -> Fix | None:
    """There is a fix only if the page's place fits the winner, and fits any path that ties with it."""
    if not all(_place_fits(place, path) for path in votes if votes[path] == votes[winner]):
        return None
    changes = sorted(_corrected(place, claim, winner) for claim in dissenting)
    replaced = " and ".join(dict.fromkeys(quoted(claim.path) for claim in dissenting))
    return Fix(f"Make the header name {quoted(winner)}, replacing {replaced}", False, tuple(changes))


def _needs_no_vote(stem: str, claims: list[Claim]) -> bool:
    """Whether every claim spells out the end of the page's own path. Always voting makes a check a fifth slower."""
    if not claims:
        return True
    path = claims[0].path
    for claim in claims:
        expected = path.rpartition("/")[0] if claim.source == "folder" else path
        if claim.path.rpartition("../")[2] != expected:
            return False
    return stem.endswith(f"/{path}")


def _is_as_generated(page: CheckedPage) -> bool:
    """kwlsp's own header is right, even where it is hard to read a name like `a: b` back from it."""
    mark = read_mark(page.string)
    return bool(mark and mark.book_folder(page.path)) and is_intact(page.string)


def _has_vote(page: CheckedPage, claim: Claim, claims: list[Claim]) -> bool:
    if claim.source == "title":  # A title like "API Documentation" names no file.
        return "." in claim.path or "/" in claim.path or page.string.endswith("`", 0, claim.span.start)
    if claim.source != "link":
        return True
    # A link that is wrong by itself is a broken link, and one to another page is no claim.
    linked = paths.join(paths.parent(page.path), claim.path)
    if any(other.source == "file" and claim.path.endswith(f"/{other.path}") for other in claims):
        return True
    return page.reader.files.is_file(linked) and not is_markdown(linked)


def _candidates(place: _PagePlace, claims: list[Claim]) -> list[str]:
    """The files that the page may be about, from the root of the sources. In a tie, the earlier one wins."""
    named = [_LEADING_DOTS.sub("", claim.path) for claim in claims if claim.source != "folder"]
    beside = [f"{place.folder}/{paths.name(path)}".lstrip("/") for path in named]
    candidates = [*(path for path in named if "/" in path), *beside, _path_by_place(place)]
    return sorted(dict.fromkeys(candidates), key=lambda path: not _place_fits(place, path))


def _path_by_place(place: _PagePlace) -> str:
    return paths.composed(f"{place.folder}/{place.stem}".lstrip("/"))


def _votes(place: _PagePlace, claims: list[Claim], path: str) -> float:
    # A link counts for little, as a generator derives it from the field that it stands in.
    weights = (0.25 if claim.source == "link" else 1 for claim in claims if _agrees(place, claim, path))
    return sum(weights) + _place_fits(place, path)


def _agrees(place: _PagePlace, claim: Claim, path: str) -> bool:
    claimed = _LEADING_DOTS.sub("", claim.path).rstrip("/")
    if claim.source == "folder":
        path = path.rpartition("/")[0]
        if claimed in _TOP_FOLDERS and not path:
            return True
        if paths.parent(place.page.path).endswith(f"/{claimed}") and path == place.folder:
            return True  # The field names the page's own folder.
    may_have_prefix = _OTHER_BASE.match(claim.path) or claimed.partition("/")[0] in ROOT_FOLDERS
    return f"/{path}".endswith(f"/{claimed}") or bool(may_have_prefix and claimed.endswith(f"/{path}"))


def _place_fits(place: _PagePlace, path: str) -> bool:
    """Whether the page is where one about `path` would be."""
    if not names_page(path, place.stem):
        return False
    if mirrored_root(path, place.page.path):
        return True
    # Some books are flat, or leave out `src/`. The place then fits unless it mirrors another file exactly.
    shortened = f"/{path.rpartition('/')[0]}".endswith(f"/{place.folder}") or not place.folder
    return shortened and not place.page.reader.files.is_file(paths.join(place.sources, _path_by_place(place)))


def _corrected(place: _PagePlace, claim: Claim, path: str) -> Change:
    page = place.page
    if claim.source == "link":
        return Change(*path_span(page, claim.span), destination_like(page, claim.path, paths.join(place.sources, path)))
    if claim.source == "folder":
        path = path.rpartition("/")[0] or "."
    elif "/" not in claim.path:
        path = paths.name(path)
    return Change(*claim.span, path if page.string.endswith("`", 0, claim.span.start) else plain(path))


RULE = Rule(
    "A page's title, header and place name different files",
    check,
    (PageKind.KEYWORDS, PageKind.DOCS),
    breaks_links=True,
    needs=("header",),
)
