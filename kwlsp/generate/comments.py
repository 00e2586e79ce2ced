"""Writes a doc comment as Markdown. Whatever its markup, it can add no link, heading or HTML to a page."""

import re
import textwrap
from itertools import groupby

from kwlsp.markdown import escape

_CODE = re.compile(r"(?::[a-z:]{1,20}:)?(`{1,2}+)~?([^`]{1,200}+)\1(?!`)")  # Markdown's, or a role of Sphinx's
_LAID_OUT = re.compile(
    r"^(?:[ \t|@\\]|[-*+] |>>>|\.\. |:[\w ]++:(?![`\w])|\d++[.)] |[-=~^#]{3})|[;{}]$|\S   ++\S", re.MULTILINE
)
_FENCE = re.compile(r"^[ \t]*```.*\n((?s:.*?))(?:^[ \t]*```[ \t]*$|\Z)", re.MULTILINE)
_SPHINX = re.compile(r"(:ref:`[^`<]{1,200}?) ?<[^`<>]*+>(?=`)|(:):$")  # a target; the `::` before an example
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n)++")


def comment_blocks(comment: str) -> list[str]:
    """Prose is reflowed. Lists, examples and argument tables keep their layout, in a code block."""
    blocks: list[str] = []
    for number, part in enumerate(_FENCE.split(comment)):
        is_fenced = number % 2 == 1
        paragraphs = [paragraph for paragraph in _BLANK_LINES.split(part.strip("\n")) if paragraph.strip()]
        for laid_out, run in groupby(paragraphs, key=lambda paragraph: is_fenced or bool(_LAID_OUT.search(paragraph))):
            if laid_out:
                blocks.append(escape.fenced(textwrap.dedent("\n\n".join(run)), "text"))
            else:
                blocks += map(sentence, run)
    return blocks


def sentence(text: str) -> str:
    """Return the text on one line, escaped but for its code spans."""
    parts = _CODE.split(_SPHINX.sub(r"\1\2", " ".join(text.split())))
    written = escape.plain(parts[0])
    for code, after in zip(parts[2::3], parts[3::3], strict=True):
        if written.endswith("`"):
            written += " "  # Two code spans that touch would read as one.
        written += escape.code(code) + escape.plain(after)
    return written
