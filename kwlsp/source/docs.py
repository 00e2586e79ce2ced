"""Reads signatures and doc comments from the text around a declaration."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Self

from kwlsp.base.text import Span, line_start
from kwlsp.source.language import Language
from kwlsp.source.markups.model import DocComment, first_sentence
from kwlsp.source.model import CALLABLES, Kind

if TYPE_CHECKING:
    from kwlsp.source.markups.markup import Markup

_WIDTH = 100
_FILLED_WIDTH = 80
_MAX_LINES = 8  # of a signature
_MAX_HEAD = 4000  # characters
_MAX_ATTRIBUTES = 100  # lines between a comment and its declaration
_MAX_OPENING = 400  # characters that are read for a first sentence
_MAY_BE_MARKUP = re.compile(r"[`@\\<>\[{}*&#;:|_~=+•]|^\s*+(?:-|\d)|   ", re.MULTILINE)
_NEVER = "(?!)"
_LITERAL = r'"(?:[^"\\\n]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\''
_DECORATORS = re.compile(
    r"\A(?:\s*+@(?!interface)[\w.]++(?:\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))? *+(?:(?:#|//).*)?\n)++"
)
_ATTRIBUTE_LINE = re.compile(r"@\w.*|#\[.*|\[\[.*\]\]|template\s*<.*>|[A-Z_][A-Z0-9_]{3,}(?:\(.*\))?|__\w+(?:\(.*\))?")
_RULE = re.compile(r"\s*+[-=*/#~_+ ]{4,}+$")
_PRAGMA = re.compile(
    r"\s*(?:!/|-\*-|(?:NOLINT|clang-format|IWYU|eslint|prettier-ignore|noqa|shellcheck|@flow|@ts-|@jsx"
    r"|(?:mypy|pylint|flake8|ruff|pyright|type|fmt|isort|go|vim|(?:en)?coding|pyrefly):|pyre-|\+build|<reference ))"
)
# A banner is a short title between two rules. A sentence between two rules is documentation.
_BANNER = re.compile(r"\s*+[-=*/#~_+]{4,}+ *+\n[ \t]*+(?:\S++ ++){0,4}\S*[^\s.] *+\n[ \t]*+[-=*/#~_+]{4,}+ *+\n")
_LICENCE = re.compile(r"copyright|\(c\) \d|©|\blicen[sc]ed?\b|SPDX-|all rights reserved", re.IGNORECASE)
_PREAMBLE = re.compile(r"(?:\s++|#\s*+pragma .*|#ifndef (\w+)\n#define \1\b.*|['\"]use strict['\"];?)*+")

# A `Lookup` resolves a name that the file uses, to the declaring file's text and the span of the declaration's head.
Lookup = Callable[[str], tuple[str, Span] | None]


class DocReader:
    """Finds a language's doc comments and takes their markers off. It needs only the text, so nothing is parsed."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._line_marker = re.escape(language.line_comment) or _NEVER
        self._block_start = r"/\*" if language.has_block_comments else _NEVER
        self._trailing = re.compile(rf"[ \t,;]*+({self._line_marker}.*|{self._block_start}.*?\*/)")

    @classmethod
    def of(cls, language: Language) -> Self:
        return language.implementation(cls)(language)

    def signature(self, string: str, head: Span, kind: Kind) -> str:
        """A declaration's head without comments: on one line if that fits, else on a few of its own lines."""
        text = self.indentation(_before_on_line(string, head.start) or "")
        text += string[head.start : min(head.end, head.start + _MAX_HEAD)]
        text = self._without_comments(_DECORATORS.sub("", text))
        return _laid_out(self.trimmed_head(text, kind), kind)

    def doc(self, string: str, head: Span) -> str:
        """The comment above a head, else the one at the end of its line."""
        lines = list(self._lines_above(string, head.start))
        if lines and (text := self._without_markers("\n".join(reversed(lines)))):
            # The comment's markers are gone, so this allows for them, and for a line or two above it.
            is_at_top = line_start(string, head.start) < len(text) * 2 + 100
            if not (is_at_top and is_licence(text)):
                return text
        comment = self._trailing.match(string, head.end, head.end + _MAX_HEAD)
        return self._without_markers(comment[1]) if comment else ""

    def summary(self, string: str, first_declaration: int) -> str:
        """What a file says of itself at its top. A comment right above the first declaration belongs to that."""
        marker = self._line_marker
        comments = re.compile(rf"{self._block_start}(?s:.*?)\*/|{marker}.*(?:\n[ \t]*+{marker}.*)*+")
        at = 0
        while (preamble := _PREAMBLE.match(string, at)) and (comment := comments.match(string, preamble.end())):
            at = comment.end()
            text = self._without_markers(comment[0])
            is_attached = _has_only_attributes(string[at:first_declaration]) and not comment[0].startswith("//!")
            if text and not is_attached and not is_licence(text):
                return text
        return ""

    def read(self, comment: str) -> DocComment:
        """Read the markup of what `doc` or `summary` returned."""
        module, _, name = self.language.markup.partition(".")
        markup: Markup = getattr(import_module(f"kwlsp.source.markups.{module}"), name)
        return markup.read(comment)

    def first_sentence(self, comment: str) -> str:
        """The first sentence as plain text. Only the start of the comment is read."""
        opening = comment[:_MAX_OPENING].partition("\n\n")[0]
        if not _MAY_BE_MARKUP.search(opening):  # Most comments start without any, and an index reads them all.
            return first_sentence(" ".join(opening.split()))
        return self.read(opening).first_sentence or self.read(comment[: 2 * _MAX_OPENING]).first_sentence

    def shown_line(self, line: str) -> str:
        """A line of the file, as its author sees it."""
        return line

    def computed_doc(self, string: str, head: Span, lookup: Lookup) -> str:
        """Documentation that code builds from other names. It comes before what `doc` returns."""
        return ""

    def companions(self, path: str) -> list[str]:
        """The files beside `path` that may declare the same things, such as a header or the module of a stub."""
        return []

    def implemented_type(self, string: str, head: Span) -> str:
        """The interface that a method belongs to, where that is not written among the bases of its type."""
        return ""

    def aliased(self, signature: str, name: str) -> str:
        """The type in the signature of an alias, as it is written."""
        return signature.partition("=")[2].strip()

    def indentation(self, before: str) -> str:
        """What a signature starts with, given what stands before the head on its line."""
        return " " * len(before)

    def trimmed_head(self, text: str, kind: Kind) -> str:
        """A head, less the parts that a signature does not show."""
        return text

    def documents_next(self, line: str) -> bool:
        """Whether a line is a comment that may document the declaration below it."""
        return bool(self.language.line_comment) and line.startswith(self.language.line_comment)

    def _lines_above(self, string: str, start: int) -> Iterator[str]:
        """The lines of the comment above `start`, last first. Attributes may stand between the two."""
        before = _before_on_line(string, start)
        if before is None or re.search(r"[;{,(]", before):  # The comment is about something earlier on the line.
            return
        end = start - len(before) - 1
        in_comment = False
        attributes = 0
        while end > 0:
            begin = line_start(string, end)
            line = string[begin:end].strip()
            if self.language.has_block_comments and line.endswith("*/") and not re.match(self._line_marker, line):
                opening = string.rfind("/*", 0, end)
                if not in_comment and opening >= 0 and not string[line_start(string, opening) : opening].strip():
                    yield string[line_start(string, opening) : end]
                return
            if self.documents_next(line):
                in_comment = True
                yield line
            elif not in_comment and attributes < _MAX_ATTRIBUTES and _ATTRIBUTE_LINE.fullmatch(line):
                attributes += 1
            else:
                return
            end = begin - 1

    def _without_comments(self, text: str) -> str:
        if self.language.has_block_comments:
            comment = rf"[ \t]*+(?:{self._line_marker}.*|/\*(?s:.*?)(?:\*/|\Z))"
        else:
            comment = rf"(?:^|[ \t]++){self._line_marker}.*"  # The `#` of `$#` starts no comment.
        return re.sub(rf"({_LITERAL})|{comment}", r"\1", text, flags=re.MULTILINE)

    def _without_markers(self, comment: str) -> str:
        opening = rf"//[/!]?<?|#+:?|/\*[*!]?<?|\*(?!/)(?=\s|$)|(?:{self._line_marker})+"
        text = re.sub(rf"^[ \t]*(?:{opening})|[ \t]*\*+/[ \t]*$", "", comment, flags=re.MULTILINE)
        banner = _BANNER.match(text)
        after_banner = _prose(text[banner.end() :]) if banner else ""
        return after_banner or _prose(text)


def is_licence(text: str) -> bool:
    return bool(_LICENCE.search(text))


def _laid_out(head: str, kind: Kind) -> str:
    lines = [line.rstrip(" \t\\") for line in textwrap.dedent(head).rstrip(" \t\n\\;:,{").split("\n")]
    lines = [line for line in lines if line]
    one_line = " ".join(" ".join(lines).split())
    one_line = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", one_line).removesuffix(" =>")
    has_members = any(line.endswith(("{", "{|")) for line in lines)  # Line ends may be all that separates them.
    if len(one_line) <= _WIDTH and not has_members:
        return one_line
    if len(lines) > _MAX_LINES and kind in CALLABLES and not has_members:
        lines = _filled(one_line)
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [re.sub(r"\S.*", "…", lines[_MAX_LINES - 1])]
    return "\n".join(line if len(line) <= 2 * _WIDTH else f"{line[:_WIDTH]}…" for line in lines).strip()


def _filled(signature: str) -> list[str]:
    """Put several parameters on each line, so that a long list of them is seen whole."""
    first, *rest = re.split(r"(?<=,) (?![^\[]*\])", signature)
    lines = [first]
    for parameter in rest:
        if len(lines[-1]) + len(parameter) < _FILLED_WIDTH:
            lines[-1] += f" {parameter}"
        else:
            lines.append(f"    {parameter}")
    return lines


def _has_only_attributes(gap: str) -> bool:
    """Whether the lines between the end of a comment and a declaration are all attributes."""
    lines = gap.split("\n", 20)[1:]
    if not lines or "\n" in lines[-1]:
        return False
    return all(_ATTRIBUTE_LINE.fullmatch(line.strip()) for line in lines[:-1])


def _prose(text: str) -> str:
    """A rule ends a paragraph, and a pragma is dropped."""
    lines = ["" if _RULE.match(line) else line.rstrip() for line in text.split("\n")]
    return inspect.cleandoc("\n" + "\n".join(line for line in lines if not _PRAGMA.match(line))).strip()


def _before_on_line(string: str, offset: int) -> str | None:
    """What stands before `offset` on its line, or None if that is long, as in a minified script."""
    before = string[max(0, offset - _WIDTH) : offset].rpartition("\n")[2]
    return before if len(before) < _WIDTH else None
