"""Markdown, in which a name in brackets refers to a declaration, as in rustdoc, Go's comments and KDoc."""

import re
from dataclasses import replace

from kwlsp.source.markups.html import HTML_INLINE, html_blocks
from kwlsp.source.markups.inline import CODE_SPANS, EMPHASIS, ESCAPES, WEB_LINKS, InlineRule, reference
from kwlsp.source.markups.markup import Markup
from kwlsp.source.markups.model import Face, Run
from kwlsp.source.markups.sections import HEADING, LABEL, Extent, SectionRule

_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,200}+)\]:\s*+(\S++) *+$\n?", re.MULTILINE)
_CODE_OR_LINK = re.compile(r"```(?s:.*?)```|\[([^\[\]]{1,200}+)\](?:\[([^\[\]]{0,200}+)\])?(?!\()|`[^`]*+`")
_PATH = r"(?:\w++@)?[*&]?[A-Za-z_]\w*+(?:(?:::|[./])\w++)*+(?:\(\)|!)?"


def inline_links(text: str) -> str:
    """Replace each link that names a definition with one that holds the target, and drop the definitions."""
    targets = {label.lower(): target for label, target in _DEFINITION.findall(text)}

    def inlined(match: re.Match[str]) -> str:
        target = targets.get(" ".join((match[2] or match[1] or "").lower().split()))
        return f"[{match[1]}]({target})" if target else match[0]

    return _CODE_OR_LINK.sub(inlined, _DEFINITION.sub("", text)) if targets else text


def _link(target: str, label: str | None = None) -> Run:
    return reference(re.sub(r"^\w++@", "", target.strip("`")), label)  # rustdoc may give the kind, as in `struct@Seed`.


BRACKET_LINKS = (
    InlineRule(r"(?<![\w\]])\[([^\[\]]{1,200}+)\]\(((?:[^\s()]|\(\))++)\)", lambda label, target: _link(target, label)),
    InlineRule(rf"(?<![\w\]])\[([^\[\]]{{1,200}}+)\]\[`?({_PATH})`?\]", lambda label, target: _link(target, label)),
    InlineRule(r"\[`([^`]{1,200}+)`\](?:\[\])?", _link),
    InlineRule(rf"(?<![\w\]#])\[({_PATH})\](?![\w\[])", _link),
)
_UNDERSCORES = InlineRule(r"(?<![\w.])_([A-Za-z][A-Za-z ]{0,80}+)_(?!\w)", lambda text: Run(text, Face.EMPHASIS))

# Swift writes `- Parameter name: text` and `- Returns: text`.
_CALLOUTS = (
    SectionRule(re.compile(r"[-*] (?P<title>[Pp]arameter) (?P<name>\w++):"), Extent.INDENTED),
    SectionRule(re.compile(r"[-*] (?P<title>Parameters|Returns|Throws|Note|Warning|Important):"), Extent.INDENTED),
)

_INLINE = (*CODE_SPANS, *WEB_LINKS, *BRACKET_LINKS, *EMPHASIS, _UNDERSCORES, *ESCAPES, *HTML_INLINE)
MARKDOWN = Markup(sections=(HEADING, LABEL, *_CALLOUTS), inline=_INLINE, rewrites=(inline_links, html_blocks))


def _without_hidden_lines(text: str) -> str:
    """rustdoc compiles the lines of an example that start with `#`, and does not show them."""
    return re.sub(r"(?s)```.*?```", lambda example: re.sub(r"(?m)^ *+#(?: .*)?\n", "", example[0]), text)


RUSTDOC = replace(MARKDOWN, rewrites=(_without_hidden_lines, *MARKDOWN.rewrites))
