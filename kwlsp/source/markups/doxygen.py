"""Doxygen's commands, which start with `@` or a backslash. It shares its tags with Javadoc."""

import re

from kwlsp.source.markups.blocks import fenced
from kwlsp.source.markups.formulas import formula, formula_lines
from kwlsp.source.markups.html import HTML_INLINE, html_blocks
from kwlsp.source.markups.inline import CODE_SPANS, EMPHASIS, WEB_LINKS, InlineRule, code, reference
from kwlsp.source.markups.markup import Markup
from kwlsp.source.markups.model import Face, Run
from kwlsp.source.markups.rest import DIRECTIVES, ROLES
from kwlsp.source.markups.sections import LABEL
from kwlsp.source.markups.tags import INLINE_TAGS, TAGS, one_tag_a_line

_CODE_COMMAND = re.compile(
    r"[@\\](?:code|verbatim)\b(?:\{[^{}]*+\})?(.*?)(?:[@\\]end(?:code|verbatim)\b|\Z)|[@\\]f\[((?:(?![@\\]f[\[\]]).)*+)[@\\]f\]",
    re.DOTALL,
)
# These commands say what the comment is attached to, and their argument ends with the line.
_STRUCTURAL = re.compile(r"^ *+[@\\](?:class|struct|enum|namespace|fn|def|name|\w*group|file)\b.*|^ *+[@\\][{}]$", re.M)
# `\n` breaks a line, unless it is code or the sentence is about it.
_LINE_BREAK = re.compile(r"""(```(?s:.*?)```|`[^`\n]*+`|"[^"\n]*+"|'\\n'|\\[r\\]\\?n|[@\\][cp] \S++)|[@\\]n(?!\S) *+""")
_WORD = r"((?:[^\s.,;:()]|[.:]++(?=\w)|\([^\s()]*+\))++)"


def _doxygen_blocks(text: str) -> str:
    def block(match: re.Match[str]) -> str:
        return fenced(match[1] if match[1] is not None else "\n".join(formula_lines(match[2])))

    text = _CODE_COMMAND.sub(block, text)
    text = _LINE_BREAK.sub(lambda found: found[1] or "\n\n", text)
    text = re.sub(r"(?m)^( *+)[@\\]li\b", r"\1-", text)
    return re.sub(r"\\(?:end)?rst\b", "", _STRUCTURAL.sub("", text))  # Breathe embeds reST between these commands.


_COMMANDS = (
    InlineRule(r"[@\\]f\$(.{1,400}?)[@\\]f\$", lambda latex: code(formula(latex))),
    InlineRule(rf"(?<!\w)[@\\][cpa] {_WORD}", code),
    InlineRule(rf"(?<!\w)[@\\](?:e|em) {_WORD}", lambda word: Run(word, Face.EMPHASIS)),
    InlineRule(rf"(?<!\w)[@\\]b {_WORD}", lambda word: Run(word, Face.STRONG)),
    InlineRule(rf'(?<!\w)[@\\](?:ref|copydoc|copybrief) {_WORD}(?: "([^"]*+)")?', reference),
    InlineRule(r"[@\\]link (\S++)(.{0,200}?)[@\\]endlink", reference),
    InlineRule(r"(?<!\w)[@\\](?:see|sa) ", lambda: "see "),
    InlineRule(r"(?<![\w%])%(?=[A-Z][a-z]\w|[a-z_]\w{3})(\w++)", Run),  # It keeps a word from becoming a link.
    InlineRule(r"\\([\\@&$#<>%\"=|~]|::|---?)", Run),
)
DOXYGEN = Markup(
    sections=(*TAGS, *DIRECTIVES, LABEL),
    inline=(*INLINE_TAGS, *_COMMANDS, *ROLES, *CODE_SPANS, *WEB_LINKS, *EMPHASIS, *HTML_INLINE),
    rewrites=(_doxygen_blocks, html_blocks, one_tag_a_line),
)
