"""Comments with tags such as `@param`: Javadoc, JSDoc and their relatives."""

import re
from dataclasses import replace

from kwlsp.source.markups.blocks import fenced
from kwlsp.source.markups.html import BRACED, HTML_INLINE, html_blocks
from kwlsp.source.markups.inline import CODE_SPANS, EMPHASIS, WEB_LINKS, InlineRule, code, reference
from kwlsp.source.markups.markdown import MARKDOWN
from kwlsp.source.markups.markup import Markup
from kwlsp.source.markups.model import Run
from kwlsp.source.markups.sections import HEADING, LABEL, Extent, SectionRule

_TYPE = rf"(?:\s*+\{{(?!@)(?P<type>{BRACED})\}})?"
_PARAMETER = r"t?params?|arg|argument|typeParam|template|prop|property"
_ERROR = r"(?!(?:If|When|On|In|An?|The|Thrown)\b)[A-Z][\w.]*+|\w++(?:(?:::|\.)\w++)++|-?\d++"
_TAG_IN_LINE = re.compile(r"(?<=\S) ++(?=[@\\](?:t?param|returns?|throws)\b(?![^`]*+`(?!\w)))")
_SNIPPET = re.compile(rf"""\{{@snippet\b(?:"[^"]*+"|'[^']*+'|[^:"'{{}}])*+(?::(?P<code>{BRACED}))?\}}""")
_SNIPPET_MARKUP = re.compile(r"// *+@(?:highlight|replace|link|start|end)\b.*")
_CAPTIONED = re.compile(r"@example\s*+<caption>((?s:.{0,500}?))</caption>(.*+(?:\n(?! *+@\w).*+)*+)")


def _tag(pattern: str) -> SectionRule:
    return SectionRule(re.compile(rf"[@\\]{pattern}"), Extent.PARAGRAPH)


TAGS = (
    # PHPDoc puts the type before a `$name`, and YARD puts it in brackets.
    _tag(r"(?P<title>param) ++(?P<type>[^\s$][^\n$]{0,200}?) ++(?P<name>(?:&|\.\.\.)?\$\w++)"),
    _tag(r"(?P<title>param) ++(?P<name>\w++) ++\[(?P<type>[A-Z][^\]\n]*+)\]"),
    _tag(r"(?P<title>param) ++\[(?P<type>[A-Z][^\]\n]*+)\] ++(?P<name>\w++)"),
    _tag(rf"(?P<title>{_PARAMETER})\b(?: ?\[[inout, ]++\])?{_TYPE}\s*+(?P<name>\[.*?\](?!\S)|[^\s:]++)?:?"),
    _tag(rf"(?P<title>throws?|exception|retval) ++(?P<name>{_ERROR})(?!\S)"),
    _tag(rf"(?P<title>returns?|yields?|throws?|exception)\b{_TYPE}:?"),
    SectionRule(re.compile(r"@(?P<title>example)\b:?"), Extent.NEXT_TAG),
    _tag(r"(?!(?:link|ref|em|copydoc|copybrief)\b)(?P<title>[a-zA-Z]{2,}+)(?:[: ]|$|(?=\n))"),
)


def one_tag_a_line(text: str) -> str:
    return _TAG_IN_LINE.sub("\n", text)


def _link(content: str) -> Run | str:
    """Read what follows `{@link`: a target, and perhaps a label after a space or a bar."""
    parts = re.match(r"((?:[^\s(|]|\([^()]*+\))*+)[\s|]*+(.*)", content.strip())
    target, label = parts.groups() if parts else (content, "")
    if "://" in target:
        return label or Run(target)
    return reference(target, re.sub(r"\{@code (.*)\}|<code>(.*)</code>", r"`\1\2`", label))


INLINE_TAGS = (
    InlineRule(
        rf"\[([^\[\]]{{1,200}}+)\]\{{@link(?:plain|code)? ({BRACED})\}}", lambda label, to: _link(f"{to} {label}")
    ),
    InlineRule(rf"\{{@code ?({BRACED})\}}", code),
    InlineRule(rf"\{{@(?:link|linkplain|linkcode|value|see|tutorial) ({BRACED})\}}", _link),
    InlineRule(rf"\{{@literal ?({BRACED})\}}", Run),
    InlineRule(rf"\{{@return ({BRACED})\}}", lambda text: f"Returns {text}."),
    InlineRule(rf"\{{@(?i:inheritDoc){BRACED}\}}", lambda: ""),
    InlineRule(rf"\{{@\w++ ?({BRACED})\}}", str),
)


def _snippets(text: str) -> str:
    """The code of a `{@snippet}` follows its attributes and a colon. One without a colon is in another file."""

    def block(snippet: re.Match[str]) -> str:
        return fenced(_SNIPPET_MARKUP.sub("", snippet["code"]).rstrip()) if snippet["code"] else ""

    return _SNIPPET.sub(block, text)


def _captions(text: str) -> str:
    """JSDoc's `@example <caption>` is a title, and the rest of the example is code."""
    return _CAPTIONED.sub(lambda it: f"@example {it[1]}\n{it[2] if '```' in it[2] else fenced(it[2])}\n", text)


def _see_as_link(text: str) -> str:
    """`@see` takes a reference without braces. Several in a row become one."""
    text = re.sub(r"(?m)^( *+@see) ++((?=\S*[A-Z#])[\w.#$]++(?:\([^()\n]*+\))?)(?<!\.)(?!\S)", r"\1 {@link \2}", text)
    return re.sub(r"(?m)^ *+@see .*+(?:\n *+@see .*+)++", lambda tags: re.sub(r"\n *+@see", ",", tags[0]), text)


JAVADOC = Markup(
    sections=(*TAGS, LABEL),
    inline=(*INLINE_TAGS, *CODE_SPANS, *WEB_LINKS, *EMPHASIS, *HTML_INLINE),
    rewrites=(_snippets, _captions, html_blocks, one_tag_a_line, _see_as_link),
)
JSDOC = replace(JAVADOC, sections=(*TAGS, HEADING, LABEL))
KDOC = Markup(
    sections=(_tag(r"(?P<title>param|property)\[(?P<name>\w++)\]"), *JSDOC.sections),
    inline=(*INLINE_TAGS, *MARKDOWN.inline),
    rewrites=(*MARKDOWN.rewrites, _see_as_link),
)
