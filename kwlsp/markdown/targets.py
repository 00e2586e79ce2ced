"""Link targets: reading one, writing one, and finding a page's without parsing it."""

import re
from urllib.parse import quote, unquote

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_UNSAFE = re.compile(r"""[\x00-\x20\x7f-\xa0\ud800-\udfff\s"#%&'()<>?\[\\\]`|:]""")

# Empty for any other target. A run of links to the same one, as in a keyword file, is one match.
_SIMPLE_TARGET = re.compile(r"\](?:\(([^\x00-\x20()<\\&\]]++(?=[) \n]))(?:\)[^\]]*+\]\(\1(?=\)))*+|[(:])")
_OTHER_TARGET = re.compile(r"\]\((?![^\x00-\x20()<\\&\]]++[) \n])")
_DEFINITION = re.compile(r"^[ \t>*+\d.)-]*+(?:\[[ xX]\][ \t]*)?\[(?:[^\[\]\\]|\\.)*+\]:", re.MULTILINE | re.DOTALL)
_HTML_LINK = re.compile(r"<[A-Za-z][^<]*?(?i:href|src)\s*=")
_AUTOLINK = re.compile(r"<([^ \n<>:@]++([:@])[^ \n<>]*+)>")


def split_target(target: str) -> tuple[str, str] | None:
    """The decoded path and fragment of a target. None if it has a scheme or a host."""
    if _EXTERNAL.match(target):
        return None
    path, _, fragment = target.partition("#")
    return unquote(path.partition("?")[0], errors="surrogateescape"), unquote(fragment)


def quote_target(path: str, fragment: str = "") -> str:
    """A destination that is safe in any link, and that `split_target` reads back. Letters stay readable."""
    return _quoted(path) + (f"#{_quoted(fragment)}" if fragment else "")


def possible_targets(string: str) -> set[str] | None:
    """Every target that parsing would find, and perhaps more. None if only parsing can tell."""
    targets = set(_SIMPLE_TARGET.findall(string))
    if "" in targets:  # or a `]:`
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
