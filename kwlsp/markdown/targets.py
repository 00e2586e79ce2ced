"""Reads and writes link targets, and finds those of a page without parsing it."""

import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from kwlsp.base.regexes import lazy_regex

_EXTERNAL = lazy_regex(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_UNSAFE = lazy_regex(r"""[\x00-\x20\x7f-\xa0\ud800-\udfff\s"#%&'()<>?\[\\\]`|:]""")

# Its group is a target with no escapes or brackets. The group is empty at any other `](`, and at `]:`.
# A keyword file has a long run of links to the same target, so such a run is one match.
_SIMPLE_TARGET = lazy_regex(r"\](?:\(([^\x00-\x20()<\\&\]]++(?=[) \n]))(?:\)[^\]]*+\]\(\1(?=\)))*+|[(:])")
_OTHER_TARGET = lazy_regex(r"\]\((?![^\x00-\x20()<\\&\]]++[) \n])")
_DEFINITION = lazy_regex(r"^[ \t>*+\d.)-]*+(?:\[[ xX]\][ \t]*)?\[(?:[^\[\]\\]|\\.)*+\]:", re.MULTILINE | re.DOTALL)
_HTML_LINK = lazy_regex(r"<[A-Za-z][^<]*?(?i:href|src|srcset)\s*=")
_AUTOLINK = lazy_regex(r"<([^ \n<>:@]++([:@])[^ \n<>]*+)>")


def split_target(target: str) -> tuple[str, str] | None:
    """Return the decoded path and fragment of a target, or None if it has a scheme or a host."""
    if _EXTERNAL.match(target):
        return None
    path, _, fragment = target.partition("#")
    return unquote(path.partition("?")[0], errors="surrogateescape"), unquote(fragment)


def has_backslash(target: str) -> bool:
    """Whether a local path has a backslash, which only Windows takes for a separator."""
    parts = split_target(target)
    return parts is not None and "\\" in parts[0]


def most_levels_up(targets: Collection[str]) -> int | None:
    """Return an upper bound on how many folders the targets climb, or None if one is from the root or is escaped."""
    lines = "\n".join(["", *targets])
    if "\n/" in lines or "%" in lines or "\\" in lines:
        return None
    return max([target.count("..") for target in targets]) if ".." in lines else 0


def quote_target(path: str, fragment: str = "") -> str:
    """Return a destination that is safe in any link, and that `split_target` reads back. Letters stay readable."""
    return _quoted(path) + (f"#{_quoted(fragment)}" if fragment else "")


def possible_targets(string: str) -> set[str] | None:
    """Return every target that parsing would find, and perhaps more, or None if only parsing can tell."""
    targets = set(_SIMPLE_TARGET.findall(string))
    if "" in targets:
        if _OTHER_TARGET.search(string) or _DEFINITION.search(string):
            return None
        targets.remove("")
    if "<" in string:
        if _HTML_LINK.search(string):
            return None
        targets.update(f"mailto:{address}" if mark == "@" else address for address, mark in _AUTOLINK.findall(string))
    return targets


def _quoted(part: str) -> str:
    return _UNSAFE.sub(lambda match: quote(match[0], safe="", errors="surrogateescape"), part)
