"""`subject-mismatch`: a page's title, header fields and place each vote for a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.header import Claim
from kwlsp.book.pages import page_stem
from kwlsp.book.subjects import ROOT_FOLDERS, mirrored_root, names_page
from kwlsp.diagnostics.model import Change, Finding, Fix, Page, quoted
from kwlsp.diagnostics.rules.links import path_span, respelt
from kwlsp.diagnostics.rules.mojibake import repaired
from kwlsp.markdown.escape import plain
from kwlsp.pages.chain import header_of
from kwlsp.pages.reader import is_markdown

_SPEAKERS = {"title": "title", "file": "file field", "folder": "folder field", "link": "link to the source"}
_TOP = ("", ".", *ROOT_FOLDERS)
_ELSEWHERE = re.compile(r"/|[A-Za-z]:/|\.\./")  # a path on the generator's machine, or from the page
_UPS = re.compile(r"\A(?:\.{0,2}/)+")


class _Place(NamedTuple):
    page: Page
    stem: str
    sources: str  # the folder that the book mirrors
    folder: str  # the page's, from the book's root


def check_subject(page: Page) -> Iterator[Finding]:
    stem, claims = page_stem(page.path), page.file.parsed(header_of).claims
    chain = page.reader.chain(page.path) if stem and not _surely_agreed(stem, claims) else None
    if not stem or not chain:
        return
    folder = paths.relative(paths.parent(page.path), chain.book)
    place = _Place(page, paths.name(stem), paths.parent(chain.book), "" if folder in _TOP else folder)
    claims = [claim for claim in claims if _counts(page, claim, claims)]
    claims = [claim._replace(path=paths.composed(repaired(claim.path))) for claim in claims]
    votes = {path: _votes(place, claims, path) for path in _candidates(place, claims)}
    best, *others = sorted(votes, key=lambda path: -votes[path])
    against = [claim for claim in claims if not _agrees(place, claim, best)]
    if not claims or (not against and _placed(place, best)):
        return
    first = (against or claims)[0]
    related = [page.related(it.span, f"the {_SPEAKERS[it.source]} names {quoted(it.path)}") for it in claims]
    said, fix = f"The {_SPEAKERS[first.source]} names {quoted(first.path)}", None
    if not against:
        message = f"{said}, but the page is placed as if for {quoted(_by_place(place))}; move or rename the page."
    else:
        message = f"{said}, but the page is otherwise about {quoted(best)}; make them agree."
        if _placed(place, best) and all(votes[path] < votes[best] or _placed(place, path) for path in others):
            changes = sorted(_corrected(place, claim, best) for claim in against)
            fix = Fix(f"Make the header name {quoted(best)}", False, tuple(changes))
    others_said = (each for each in related if each.location != page.file.locate(first.span))
    yield page.finding("subject-mismatch", first.span, message, first.path, None, fix, others_said)


def _surely_agreed(stem: str, claims: list[Claim]) -> bool:
    """Whether all spell out the one path that the page's own ends in."""
    if not claims:
        return True
    path = claims[0].path
    said = {"folder": path.rpartition("/")[0]}
    return stem.endswith(f"/{path}") and all(it.path.rpartition("../")[2] == said.get(it.source, path) for it in claims)


def _counts(page: Page, claim: Claim, claims: list[Claim]) -> bool:
    if claim.source == "title":  # "API Documentation" names no file
        return "." in claim.path or "/" in claim.path or page.string.endswith("`", 0, claim.span.start)
    if claim.source != "link":
        return True
    # A link that is wrong by itself is a broken link, and one to another page is no claim.
    linked = paths.join(paths.parent(page.path), claim.path)
    if any(it.source == "file" and claim.path.endswith(f"/{it.path}") for it in claims):
        return True
    return page.reader.files.is_file(linked) and not is_markdown(linked)


def _candidates(place: _Place, claims: list[Claim]) -> list[str]:
    """Paths from the root of the sources. Where the votes are even, the earlier wins."""
    named = [_UPS.sub("", claim.path) for claim in claims if claim.source != "folder"]
    beside = [f"{place.folder}/{paths.name(path)}".lstrip("/") for path in named]
    found = [*(path for path in named if "/" in path), *beside, _by_place(place)]
    return sorted(dict.fromkeys(found), key=lambda path: not _placed(place, path))


def _by_place(place: _Place) -> str:
    return paths.composed(f"{place.folder}/{place.stem}".lstrip("/"))


def _votes(place: _Place, claims: list[Claim], path: str) -> float:
    # A field and its link are hardly two witnesses.
    weights = (0.25 if claim.source == "link" else 1 for claim in claims if _agrees(place, claim, path))
    return sum(weights) + _placed(place, path)


def _agrees(place: _Place, claim: Claim, path: str) -> bool:
    said = _UPS.sub("", claim.path).rstrip("/")
    if claim.source == "folder":
        path = path.rpartition("/")[0]
        if said in _TOP and not path:
            return True
        if paths.parent(place.page.path).endswith(f"/{said}") and path == place.folder:
            return True  # it names the page's own folder
    longer = _ELSEWHERE.match(claim.path) or said.partition("/")[0] in ROOT_FOLDERS
    return f"/{path}".endswith(f"/{said}") or bool(longer and said.endswith(f"/{path}"))


def _placed(place: _Place, path: str) -> bool:
    """Whether the page is where one about `path` would be."""
    if not names_page(path, place.stem):
        return False
    if mirrored_root(path, place.page.path):
        return True
    # Some books are flat, or leave out `src/`: then no other file has a better right to the place.
    shortened = f"/{path.rpartition('/')[0]}".endswith(f"/{place.folder}") or not place.folder
    return shortened and not place.page.reader.files.is_file(paths.join(place.sources, _by_place(place)))


def _corrected(place: _Place, claim: Claim, path: str) -> Change:
    page = place.page
    if claim.source == "link":
        return Change(*path_span(page, claim.span), respelt(page, claim.path, paths.join(place.sources, path)))
    if claim.source == "folder":
        path = path.rpartition("/")[0] or "."
    elif "/" not in claim.path:
        path = paths.name(path)
    return Change(*claim.span, path if page.string.endswith("`", 0, claim.span.start) else plain(path))
