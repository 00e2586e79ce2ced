"""Reads signatures and doc comments from the text around a declaration."""

import re
import textwrap
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source.comments import LITERAL, CommentReader, before_on_line, is_licence
from kwlsp.source.language import Language
from kwlsp.source.markups.model import DocComment, first_sentence
from kwlsp.source.model import CALLABLES, Form, Kind

if TYPE_CHECKING:
    from kwlsp.source.markups.markup import Markup

_WIDTH = 100
_FILLED_WIDTH = 80
_MAX_LINES = 8  # of a signature
_MAX_HEAD = 4000  # characters
_MAX_OPENING = 400  # characters that are read for a first sentence
_MAY_BE_MARKUP = lazy_regex(r"[`@\\<>\[{}*&#;:|_~=+•]|^\s*+(?:-|\d)|   ", re.MULTILINE)
_DECORATORS = lazy_regex(
    r"\A(?:\s*+@(?!interface)[\w.]++(?:\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))? *+(?:(?:#|//).*)?\n)++"
)
_PREAMBLE = lazy_regex(r"(?:\s++|#\s*+pragma .*|#ifndef (\w+)\n#define \1\b.*|['\"]use strict['\"];?)*+")

# A `Lookup` resolves a name that the file uses, to the declaring file's text and the span of the declaration's head.
Lookup = Callable[[str], tuple[str, Span] | None]


class DocReader(CommentReader):
    """Reads a language's signatures and doc comments. It needs only the text, so nothing is parsed."""

    @staticmethod
    @cache
    def of(language: Language) -> "DocReader":
        return language.implementation(DocReader)(language)

    def signature(self, string: str, head: Span, kind: Kind) -> str:
        """A declaration's head without comments: on one line if that fits, else on a few of its own lines."""
        text = self.indentation(before_on_line(string, head.start) or "")
        text += string[head.start : min(head.end, head.start + _MAX_HEAD)]
        text = self._without_comments(_DECORATORS.sub("", text))
        return _laid_out(self.trimmed_head(text, kind), kind)

    def doc(self, string: str, head: Span) -> str:
        """The comment above a head, else the one at the end of its line."""
        comment = self.comment(string, head)
        return comment.text if comment else ""

    def overload_rank(self, string: str, head: Span, form: Form) -> int:
        """Of a function's declarations, those with a lower rank are asked for documentation first."""
        return 0

    def summary(self, string: str, first_declaration: int) -> str:
        """What a file says of itself at its top. A comment right above the first declaration belongs to that."""
        marker = self._line_marker
        comments = re.compile(rf"{self._block_start}(?s:.*?)\*/|{marker}.*(?:\n[ \t]*+{marker}.*)*+")
        at = 0
        while (preamble := _PREAMBLE.match(string, at)) and (comment := comments.match(string, preamble.end())):
            at = comment.end()
            text = self.text(comment[0])
            is_attached = self.is_attached(string, at, first_declaration) and not comment[0].startswith("//!")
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

    def _without_comments(self, text: str) -> str:
        if "/*" not in text and not re.search(self._line_marker, text):
            return text
        if self.language.has_block_comments:
            comment = rf"[ \t]*+(?:{self._line_marker}.*|/\*(?s:.*?)(?:\*/|\Z))"
        else:
            comment = rf"(?:^|[ \t]++){self._line_marker}.*"  # The `#` of `$#` starts no comment.
        return re.sub(rf"({LITERAL})|{comment}", r"\1", text, flags=re.MULTILINE)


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
