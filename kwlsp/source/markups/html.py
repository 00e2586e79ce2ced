"""The HTML in doc comments. Only the usual elements are known, because `List<T>` and `<name>` are text."""

import re
from html import escape, unescape

from kwlsp.source.markups.blocks import fenced
from kwlsp.source.markups.inline import InlineRule, code
from kwlsp.source.markups.model import Face, Run


def _braced(depth: int) -> str:
    return rf"(?:[^{{}}]|\{{{_braced(depth - 1)}\}}){{0,5000}}+" if depth else "[^{}]*+"


BRACED = _braced(5)  # up to the brace that closes an inline tag

_ATTRIBUTES = r"(?:[ ][^<>]{0,500}+)?/?"
_BLOCK = re.compile(
    rf"""(?P<code>```(?s:.*?)```|`[^`\n]*+`|\{{@\w++{BRACED}\}})
      | (?:<code>\s*+)?<pre{_ATTRIBUTES}>(?P<pre>(?:[^<]++|<(?!/?pre\b))*+)</pre>(?:\s*+</code>)?
      | <h[1-6]{_ATTRIBUTES}>(?P<heading>.{{0,200}}?)</h[1-6]>
      | (?P<tag></?(?:p|br|hr|ul|ol|li|dl|dt|dd|div|blockquote|table|thead|tbody|caption|tr|td|th){_ATTRIBUTES}>)[ ]*+
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_WRAPPED_CODE = re.compile(rf"\{{@(?:code|literal) ?({BRACED})\}}|</?(?:code|b|i|em)>")
_REPLACEMENTS = {"li": "\n- ", "dt": "\n- ", "tr": "\n- ", "dd": ": ", "td": " ", "th": " "}


def html_blocks(text: str) -> str:
    """Turn paragraphs, lists, headings and preformatted text into Markdown's."""
    return _BLOCK.sub(_block, without_cdata(text)) if "<" in text else text


def without_cdata(text: str) -> str:
    """What a CDATA section holds is text, so it is written with entities."""
    return _CDATA.sub(lambda section: escape(section[1], quote=False), text)


def _block(match: re.Match[str]) -> str:
    if match["pre"] is not None:
        return fenced(unescape(_WRAPPED_CODE.sub(r"\1", match["pre"])))
    if match["heading"] is not None:
        return f"\n\n**{match['heading']}**\n\n"
    if match["code"]:
        return match[0]
    name = re.split(r"[ />]", match["tag"].lower().lstrip("</"))[0]
    if name not in _REPLACEMENTS:
        return "\n\n"
    return " " if match["tag"].startswith("</") else _REPLACEMENTS[name]


def _in_face(face: Face, text: str) -> Run | str:
    return text if re.search(r"[<{&`]", text) else Run(text.strip(), face)


HTML_INLINE = (
    InlineRule(r"<(?i:code|tt|kbd|samp|var)>(.{0,400}?)</(?i:code|tt|kbd|samp|var)>",
               lambda text: text if "{@" in text else code(unescape(text))),
    InlineRule(r"<(?i:b|strong)>(.{0,400}?)</(?i:b|strong)>", lambda text: _in_face(Face.STRONG, text)),
    InlineRule(r"<(?i:i|em|cite)>(.{0,400}?)</(?i:i|em|cite)>", lambda text: _in_face(Face.EMPHASIS, text)),
    InlineRule(r"<sup>(.{0,100}?)</sup>", lambda text: f"^{text}"),
    InlineRule(r"<(?i:a|img|span) [^<>]{0,500}+>|</(?i:a|span)>|</?(?:sub|u|small)>|<!--.{0,500}?-->", lambda: ""),
    InlineRule(r"(&#?\w{1,10};)", lambda entity: Run(unescape(entity))),
)  # fmt: skip
