"""Changes the path or the fragment of a link, and keeps the way that it is written."""

from urllib.parse import quote, unquote

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Edit, Span
from kwlsp.book.pages import is_markdown
from kwlsp.markdown.document import Link, LinkKind
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.targets import quote_target
from kwlsp.vfs.files import File

# The other kinds have only a label, whose definition holds the target, or are web addresses.
WITH_OWN_TARGET = (LinkKind.INLINE, LinkKind.IMAGE, LinkKind.DEFINITION, LinkKind.HTML)

_ESCAPE_OR_MARK = lazy_regex(r"\\[!-/:-@\[-`{-~]|&#?\w{1,32};|[#?]")
_ENCODED_LETTER = lazy_regex(r"%[89A-Fa-f][0-9A-Fa-f]")


def with_fragment(page: File, link: Link, fragment: str) -> Edit:
    span = Span(_find_mark(page, link, "#").end, link.destination.end)
    return Edit(page.locate(span), encode_like(fragment, link.destination.of(page.string)))


def with_path(page: File, link: Link, path: str, folder: str, root: str) -> Edit:
    """`folder` is where the page will be, and `root` is what a leading `/` stands for."""
    span = Span(link.destination.start, _find_mark(page, link, "#?").start)
    old = span.of(page.string).strip()
    in_angles = page.string[span.start - 1] == "<" and "%20" not in old
    return Edit(page.locate(span), _respell(old, in_angles, path, folder, root))


def encode_like(part: str, model: str, in_angles: bool = False) -> str:
    """Encode a fragment, or one name of a path. Its letters are percent-encoded only if those of `model` are."""
    encoded = quote_target(part)
    if model.isascii() and _ENCODED_LETTER.search(model):
        encoded = quote(encoded, safe="%!$*+,;=@")
    return encoded.replace("%20", " ") if in_angles else encoded


def _respell(old: str, in_angles: bool, path: str, folder: str, root: str) -> str:
    from_root = old.startswith("/") and paths.within(path, root)
    old_spellings = {unquote(unescape(part), errors="surrogateescape"): part for part in old.split("/")}
    parts = paths.relative(path, root if from_root else folder).split("/")
    new = "/".join(old_spellings.get(part) or encode_like(part, old, in_angles) for part in parts)
    looks_like_a_scheme = ":" in new.partition("/")[0]
    if from_root:
        new = "/" + new
    elif looks_like_a_scheme or (old.startswith("./") and parts[0] not in (".", "..")):
        new = "./" + new
    return new + "/" if old.endswith("/") and not is_markdown(path) else new


def _find_mark(page: File, link: Link, marks: str) -> Span:
    """Return where the destination first has one of `marks`, which may be escaped, or else its end."""
    for match in _ESCAPE_OR_MARK.finditer(page.string, *link.destination):
        if unescape(match[0]) in marks:
            return Span(*match.span())
    return Span(link.destination.end, link.destination.end)
