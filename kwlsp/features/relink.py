"""Changing the path or the fragment of a link, and keeping the way that it is written."""

import re
from urllib.parse import quote, unquote

from kwlsp.base import paths
from kwlsp.base.text import Edit, Span
from kwlsp.markdown.document import Link, LinkKind
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.targets import quote_target
from kwlsp.vfs.files import File

WRITTEN_OUT = (LinkKind.INLINE, LinkKind.IMAGE, LinkKind.DEFINITION, LinkKind.HTML)  # the others have only a label

_PIECE = re.compile(r"\\[!-/:-@\[-`{-~]|&#?\w{1,32};|[#?]")
_ENCODED_LETTER = re.compile(r"%[89A-Fa-f][0-9A-Fa-f]")


def with_fragment(page: File, link: Link, fragment: str) -> Edit:
    mark = _first(page, link, "#")
    span = Span(mark.end, link.destination.end)
    return Edit(page.locate(span), spelt(fragment, link.destination.of(page.string)))


def with_path(page: File, link: Link, path: str, folder: str, root: str) -> Edit:
    """`folder` is where the page will be."""
    span = Span(link.destination.start, _first(page, link, "#?").start)
    old = span.of(page.string).strip()
    rooted = old.startswith("/") and paths.within(path, root)
    angled = page.string[span.start - 1] == "<" and "%20" not in old
    kept = {unquote(unescape(part), errors="surrogateescape"): part for part in old.split("/")}
    parts = paths.relative(path, root if rooted else folder).split("/")
    new = "/".join(kept.get(part) or spelt(part, old, angled) for part in parts)
    if rooted:
        new = "/" + new
    elif (old.startswith("./") and parts[0] not in (".", "..")) or ":" in new.partition("/")[0]:
        new = "./" + new
    return Edit(page.locate(span), new + "/" * old.endswith("/"))


def spelt(part: str, like: str, angled: bool = False) -> str:
    """A fragment or one name of a path, with its letters percent-encoded if those of `like` are."""
    safe = quote_target(part)
    if like.isascii() and _ENCODED_LETTER.search(like):
        safe = quote(safe, safe="%!$*+,;=@")
    return safe.replace("%20", " ") if angled else safe


def _first(page: File, link: Link, marks: str) -> Span:
    """Where one of `marks` is written in the destination, perhaps escaped; else its end."""
    pieces = _PIECE.finditer(page.string, *link.destination)
    end = link.destination.end
    return next((Span(*piece.span()) for piece in pieces if unescape(piece[0]) in marks), Span(end, end))
