"""Rewrites the valid Kotlin that the grammar cannot read."""

import re
from collections.abc import Iterator
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.scanning import blank
from kwlsp.source.syntax import Syntax

_TEXT = r'''//.*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?'''
_MODIFIERS = (
    "abstract|actual|annotation|companion|const|crossinline|data|enum|expect|external|final|infix|inline|inner|internal"
    "|lateinit|noinline|open|operator|override|private|protected|public|reified|sealed|suspend|tailrec|value|vararg"
)
_UNREADABLE = re.compile(
    rf"{_TEXT}"
    # The grammar needs a line end after each member, which `object A { val b = 1 }` lacks.
    r"|(?P<before_brace>(?<=\S) (?=\}))"
    # The grammar needs a primary constructor on the line of its class.
    r"|(?P<class_line>\bclass \w++(?:<[^{}()\n]*>)?\n(?=\s*+(?:[@\w]++\s++){0,3}constructor\())"
    # The grammar needs a semicolon after an annotation class that is only a name, unless that ends the file.
    r"|(?P<bare_class>\bannotation class \w++\n(?!\Z))"
    # The grammar does not know `$$"..."` or context parameters, and takes `@A annotation class B` for an expression.
    r'|(?P<unknown>\$\$(?=")|\bannotation(?= class )'
    r"|(?<![\w.])(?<!fun )(?<!= )context\((?:[^(){}]++|\([^(){}]*+\))*+\)"
    rf"(?=\s*+(?:(?:{_MODIFIERS}|@[\w.]++(?:\([^()]*+\))?)\s++)*+(?:fun|va[lr]|class)\b| *+[\w.]*+\(.{{0,200}}?->))"
    # A modifier is a keyword only before a declaration or a type. The grammar knows that of only some.
    rf"|(?P<soft_keyword>(?:\b(?:fun|va[lr]) |\.|::)(?:{_MODIFIERS})\b"
    rf"|(?<![\w@])(?:{_MODIFIERS})(?= *+[:=,).]|\s*+\}}|\((?![^()]*+\) *+->)))"
)
_TEXT_OR_ANNOTATION = re.compile(rf"{_TEXT}|(?<!\w)(?P<annotation>@[\w.]++)\([\w\s.,:=\[\]]*+\)")
_DECLARING_WORD = re.compile(r"(?<!::)\b(?:fun|class|interface|object)\b")
_STRUCTURE = re.compile(rf"{_TEXT}|`[^`\n]*+`|(?P<mark>[{{}}]|{_DECLARING_WORD.pattern})")


class KotlinSyntax(Syntax):
    @cached_property
    def code(self) -> str:
        return _UNREADABLE.sub(_readable, super().code)

    def for_declarations(self) -> str:
        """After an error the grammar often loses the rest of the file, so bodies that declare nothing are blanked."""
        pieces, end = [], 0
        for start, stop in _function_bodies(self.code):
            if not _DECLARING_WORD.search(self.code, start, stop):
                pieces += [self.code[end:start], " " * (stop - start)]
                end = stop
        return _TEXT_OR_ANNOTATION.sub(_without_arguments, "".join(pieces) + self.code[end:])


def _without_arguments(match: re.Match[str]) -> str:
    """The grammar may take `@A(B) class C` for an expression that starts with `(B)`."""
    return match["annotation"].ljust(len(match[0])) if match["annotation"] else match[0]


def _function_bodies(code: str) -> Iterator[Span]:
    """What is between the braces of each outermost function."""
    last_word = ""
    start = depth = 0
    for token in _STRUCTURE.finditer(code):
        mark = token["mark"]
        if depth:
            depth += (mark == "{") - (mark == "}")
            if not depth:
                yield Span(start, token.start())
        elif mark == "{" and last_word == "fun":
            start, depth = token.end(), 1
        last_word = mark or last_word


def _readable(match: re.Match[str]) -> str:
    if match["before_brace"]:
        return "\r"  # The grammar takes this for a line end, and the layout stays as it is.
    if match["soft_keyword"]:
        return match[0][:-1] + "Z"
    if match["bare_class"]:
        return match[0].replace("annotation", " " * len("annotation"), 1).replace("\n", ";")
    if match["class_line"]:
        return match[0].replace("\n", " ")
    return blank(match[0]) if match["unknown"] else match[0]
