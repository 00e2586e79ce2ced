"""Finds the comment that documents a declaration, and takes its markers off. It needs only the text."""

import inspect
import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, line_start
from kwlsp.source.directives import is_directive
from kwlsp.source.language import Language

_MAX_LINES = 100  # of attributes and blank lines between a comment and its declaration
_MAX_LINE = 4000  # characters
_MAX_BEFORE = 100  # characters before a head on its line. There are more in a minified script.
_NEVER = "(?!)"
LITERAL = r'"(?:[^"\\\n]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\''
_LITERAL_OR_COMMENT = lazy_regex(rf"{LITERAL}|(?<!\S)//.*")
_OPENING = r"(?://[/!]|/\*[*!])(?:<(?![a-z]++[ >]))?|//<?|#+:?|/\*<?|\*(?!/)(?=\s|$)"
_BLOCK_AT_LINE_START = lazy_regex(r"^[ \t]*+/\*", re.MULTILINE)
_STARTS_EARLIER = lazy_regex(r"[;{,(]")
_NEXT_LINE = lazy_regex(r"\n(.*)")
_BRACKET = lazy_regex(r"[()\[\]{}]")
_RULE = lazy_regex(r"\s*+[-=*/#~_+ ]{4,}+$")
# A banner is a short title between two rules. A sentence between two rules is documentation.
_BANNER = lazy_regex(r"\s*+[-=*/#~_+]{4,}+ *+\n[ \t]*+(?:\S++ ++){0,4}\S*[^\s.] *+\n[ \t]*+[-=*/#~_+]{4,}+ *+\n")
_LICENCE = lazy_regex(r"copyright|\(c\) \d|©|\blicen[sc]ed?\b|SPDX-|all rights reserved", re.IGNORECASE)
_POINTS_BACK = lazy_regex(r"(?://[/!]|/\*[*!])<(?![a-z]++[ >]|[A-Z]\w*+>)")  # as Doxygen's `///<` does
# A comment with one of these tags is about a file, a group or a type of its own.
_STANDS_ALONE = lazy_regex(
    r"[@\\](?:file|fileoverview|overview|module|packageDocumentation|typedef|callback|import|(?:def|addto)group|name|page"
    r"|mainpage|cond|endcond)\b|[@\\][{}]"
)
_DESCRIBES_FUNCTION = lazy_regex(r"[@\\](?:param|returns?)\b")


class Comment(NamedTuple):
    text: str  # without markers and directives
    start: int
    is_doc: bool  # It has the markers of a doc comment, such as `/**` or `///`.


class CommentReader:
    """A language's `DocReader` overrides the three patterns, where its tools differ."""

    doc_marker = r"/\*\*(?![*/])|/\*!|///(?!/)|//!"
    # What may stand between a comment and its declaration, with nothing in its brackets.
    attribute = r"@[\w.:]++(?:\(\))?|#\[\]"
    not_documentation = _NEVER  # a comment line that is no documentation of what follows, with its marker

    def __init__(self, language: Language) -> None:
        self.language = language
        self._line_marker = re.escape(language.line_comment) or _NEVER
        self._block_start = r"/\*" if language.has_block_comments else _NEVER
        line, block = self._line_marker, self._block_start
        self._attributes = re.compile(rf"\s*+(?:(?:{self.attribute})\s*+)++")
        self._doc_start = re.compile(rf"\s*+(?:{self.doc_marker})" if language.has_block_comments else _NEVER)
        self._dropped_lines = re.compile(rf"^[ \t]*+(?:{self.not_documentation}).*\n?", re.MULTILINE)
        self._markers = re.compile(rf"^[ \t]*(?:{_OPENING}|(?:{line})+)|[ \t]*\*+/[ \t]*$", re.MULTILINE)
        self._trailing = re.compile(rf"[ \t,;]*+(?:\n[ \t]*+(?={_POINTS_BACK.pattern}))?({line}.*|{block}(?s:.*?)\*/)")

    def comment(self, string: str, head: Span) -> Comment | None:
        """A doc comment wins over a plain one, and then the nearest one above wins over the one after the head."""
        above = [each for each in self._above(string, head.start) if each.text and not _is_file_licence(each)]
        found = next((each for each in above if each.is_doc), None)
        if found is None:
            after = self._after(string, head.end)
            found = after if after and after.text and (after.is_doc or not above) else next(iter(above), None)
        return found

    def is_attached(self, string: str, comment_end: int, head_start: int) -> bool:
        """Whether only attributes stand between a comment and a head."""
        end = line_start(string, head_start) - 1
        while end > comment_end and (start := self.attribute_start(string, end)) is not None:
            end = start - 1
        return comment_end <= head_start and not string[comment_end : max(end, comment_end)].strip(" \t")

    def attribute_start(self, string: str, end: int) -> int | None:
        """Where the attributes start that end with the line at `end`. Their brackets may take several lines."""
        if string[end - 1] in ";{,}\n":
            return None
        outside, depth = "", 0
        for _ in range(_MAX_LINES):
            start = line_start(string, end)
            line = _LITERAL_OR_COMMENT.sub("", string[start:end]) if end - start < _MAX_LINE else ";"
            at = len(line)
            for bracket in reversed(list(_BRACKET.finditer(line))):
                if bracket[0] in ")]}":
                    outside, depth = (outside if depth else line[bracket.start() : at] + outside), depth + 1
                else:
                    at, depth = bracket.end(), depth - 1
            if depth <= 0:
                return start if not depth and self._attributes.fullmatch(line[:at] + outside) else None
            if not start or not outside.rstrip().endswith((")", "]")):
                break
            end = start - 1
        return None

    def text(self, comment: str) -> str:
        """A comment without its markers, rules and directives."""
        is_doc = self._is_doc(comment)
        text = self._markers.sub("", self._dropped_lines.sub("", comment))
        banner = _BANNER.match(text)
        return (_prose(text[banner.end() :], is_doc) if banner else "") or _prose(text, is_doc)

    def _above(self, string: str, start: int) -> Iterator[Comment]:
        """The comments above a head, nearest first. Only a doc comment may stand a blank line away."""
        before = before_on_line(string, start)
        words = (before or "").rpartition("*/")[2]
        if before is None or _STARTS_EARLIER.search(words):  # A comment is about something earlier on the line.
            return
        end = start - len(words) if words != before else start - len(before) - 1
        is_apart = has_text = False
        for _ in range(_MAX_LINES):
            if end <= 0:
                return
            begin = line_start(string, end)
            if not string[begin:end].strip():
                is_apart, end = is_apart or string[end] == "\n", begin - 1
            elif span := self._comment_before(string, end, start):
                is_doc = self._is_doc(span.of(string))
                # A plain comment on the head's own line is a remark on the code, as `/* implicit */` is.
                is_remark = not is_doc and "\n" not in string[span.end : start]
                comment = Comment("" if is_remark else self.text(span.of(string)), span.start, is_doc)
                if is_apart and comment.text:
                    if not has_text and _reaches_over_blank(string, comment):
                        yield comment
                    return
                has_text = has_text or bool(comment.text)
                yield comment
                end = span.start - (span.start == line_start(string, span.start))
            elif not is_apart and (attribute := self.attribute_start(string, end)) is not None:
                end = attribute - 1
            else:
                return

    def _comment_before(self, string: str, end: int, head_start: int) -> Span | None:
        """The block comment or the run of like line comments that ends at `end`, unless it is about earlier code."""
        start = line_start(string, end)
        line = string[start:end].strip()
        if self.language.line_comment and line.startswith(self.language.line_comment):
            return self._line_comments(string, end)
        if not self.language.has_block_comments or not line.endswith("*/"):
            return None
        closing = string.rfind("*/", start, end)
        earliest = string.rfind("*/", 0, closing) + 1
        # The comment may hold a `/*` of its own, as in a path pattern.
        first = _BLOCK_AT_LINE_START.search(string, earliest, closing)
        opening = first.end() - 2 if first else string.rfind("/*", earliest, closing)
        if opening < 0 or _POINTS_BACK.match(string, opening):
            return None
        if first:
            return Span(first.start(), closing + 2)
        # After code on its line, a comment is about that code, unless it is a doc comment on the head's own line.
        follows_comment = string[line_start(string, opening) : opening].rstrip().endswith("*/")
        is_inline = "\n" not in string[closing:head_start] and self._is_doc(string[opening : opening + 4])
        return Span(opening, closing + 2) if follows_comment or is_inline else None

    def _line_comments(self, string: str, end: int) -> Span | None:
        start = line_start(string, end)
        is_doc = self._is_doc(string[start:end])
        lines = [start]  # where each starts, last first
        above = ""
        while lines[-1] > 0:
            start = line_start(string, lines[-1] - 1)
            above = string[start : lines[-1] - 1]
            if not above.lstrip().startswith(self.language.line_comment):
                break
            # A rule of slashes may frame a doc comment.
            if self._is_doc(above) != is_doc and not _RULE.match(above):
                break
            lines.append(start)
        # The first lines may continue the comment at the end of the line above them.
        column = above.find(self.language.line_comment, len(above) - len(above.lstrip()) + 1)
        column = -1 if above.lstrip().startswith(self.language.line_comment) else column
        while lines and self._continues(string[lines[-1] : min(end, lines[-1] + _MAX_LINE)], column):
            lines.pop()
        return Span(lines[-1], end) if lines else None

    def _after(self, string: str, end: int) -> Comment | None:
        """The comment at the end of a head's line, with the lines that continue it."""
        match = self._trailing.match(string, end, end + _MAX_LINE)
        if match is None:
            return None
        start, stop = match.span(1)
        column = start - line_start(string, start)
        while (line := _NEXT_LINE.match(string, stop, end + _MAX_LINE)) and self._continues(line[1], column):
            stop = line.end()
        return Comment(self.text(string[start:stop]), start, bool(_POINTS_BACK.match(match[1])))

    def _continues(self, line: str, column: int) -> bool:
        """Whether a comment line points back, or is aligned under the comment at `column` of the line above."""
        text = line.lstrip(" \t")
        is_aligned = len(line) - len(text) == column > 0 and bool(re.match(self._line_marker, text))
        return is_aligned or bool(_POINTS_BACK.match(text))

    def _is_doc(self, comment: str) -> bool:
        return bool(self._doc_start.match(comment))


def is_licence(text: str) -> bool:
    return bool(_LICENCE.search(text))


def before_on_line(string: str, offset: int) -> str | None:
    """What stands before `offset` on its line, or None if that is long, as in a minified script."""
    before = string[max(0, offset - _MAX_BEFORE) : offset].rpartition("\n")[2]
    return before if len(before) < _MAX_BEFORE else None


def _is_file_licence(comment: Comment) -> bool:
    return comment.start < 100 and is_licence(comment.text)  # A line or two may stand above it.


def _reaches_over_blank(string: str, comment: Comment) -> bool:
    """A block comment that opens a file is about the file, unless it describes a function."""
    opens_file = comment.start < 100 and re.fullmatch(r"(?:#!.*|<\?php|.use strict.;?|\s)*+", string[: comment.start])
    if opens_file and not string.startswith("///", comment.start) and not _DESCRIBES_FUNCTION.search(comment.text):
        return False
    return comment.is_doc and not _STANDS_ALONE.search(comment.text) and not is_licence(comment.text)


def _prose(text: str, is_doc: bool) -> str:
    """A rule ends a paragraph, and a directive is dropped."""
    lines = ["" if _RULE.match(line) else line.rstrip() for line in text.split("\n")]
    return inspect.cleandoc("\n" + "\n".join(line for line in lines if not is_directive(line, is_doc))).strip()
