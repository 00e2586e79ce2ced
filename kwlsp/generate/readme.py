"""Finds the paragraph in which a README says what the project is."""

import re

from kwlsp.markdown.document import content_start, parse
from kwlsp.markdown.escape import unescape
from kwlsp.markdown.markup import first_paragraph

_MAX_READ = 20_000  # characters
_MIN_LETTERS = 10  # beside a paragraph's links; a row of badges or of translations has fewer
_INTRODUCTION = re.compile(r"\W*(?:overview|about|introduction|description|what is)\b", re.IGNORECASE)
_BLOCK_END = re.compile(r"\n\s*\n|</p>|</div>")
_NOT_PROSE = re.compile(r"[-*+]\s|\d+[.)]\s|\.\. |:\w+:|\[!|\[[^\[\]]*+\]:|\W*(?:note|warning)\b|.*\|", re.I | re.S)
_IMAGE = re.compile(r"!\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])")
_LINK = re.compile(r"\[([^\[\]]*+)\](?:\([^()]*+\)|\[[^\[\]]*+\])|<a\s[^<>]*+>([^<]*+)</a>")
_DECORATION = re.compile(r"(`+[^`]*+`+)|</?(?!a\b)\w[^<>]*+>|\*\*|^[ \t]*>", re.MULTILINE)


def introduction(string: str) -> str:
    """Look above the first heading, under it, and under one such as "Overview". The result keeps only code spans."""
    string = string[content_start(string) : _MAX_READ]
    document = parse(string)
    for start, end in (*(fence.span for fence in document.fences), *document.comments, *document.indented_code):
        string = string[:start] + "\n" * (end - start) + string[end:]
    headings = document.headings
    ends = [*(heading.span.start for heading in headings), len(string)]
    sections = [string[: ends[0]]]
    for heading, end in zip(headings, ends[1:], strict=True):
        if heading is headings[0] or _INTRODUCTION.match(heading.text):
            sections.append(string[heading.span.end : end])
    for block in _BLOCK_END.split("\n\n".join(sections)):
        text = _DECORATION.sub(r"\1", _IMAGE.sub("", block)).strip()
        letters = sum(map(str.isalpha, _LINK.sub("", text)))
        if letters >= (_MIN_LETTERS if _LINK.search(text) else 1) and not _NOT_PROSE.match(text):
            return first_paragraph(unescape(_LINK.sub(r"\1\2", text)))
    return ""
