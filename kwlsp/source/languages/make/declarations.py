"""The targets, variables and macros of a makefile."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.model import Import, Kind
from kwlsp.source.scanning import Scanned, ScanningReader

_REST = r"(?:.*\\\n)*+.*"  # of a line, and of those that continue it
_MODIFIERS = r"(?:(?:export|override|private)[ \t]++)*+"


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth else ""
    return rf"[({{](?:[^(){{}}\n\\]++|\\\n?{inner})*+[)}}]"


_EXPANSION = rf"\${_brackets(6)}"
_TARGETS = rf"(?:{_EXPANSION}|\\[\n:#]|\$(?![({{])|[^:;#=$\n])++"
_NAME = r"[^\s:#=$?+!]"
_OPERATOR = r"(?::{1,3}|[?+!])?="
_CONDITIONAL = r"[ ]*+(?:ifn?eq|ifn?def|if|else|endif|[.!][ \t]*+(?i:(?:el|else)?if\w*+|else|endif|for))(?![^\s(#])"
# The directives of GNU make, Automake, BSD make and NMAKE. A variable or a target may have the name of one.
_DIRECTIVE = (
    rf"(?:{_CONDITIONAL}|(?:vpath|undefine|unexport|-?load|[.!](?i:include|error|warning|info|message))[ \t])"
    rf"(?![ \t]*+(?::|{_OPERATOR}))"
)
_RECIPE = rf"(?:(?:\n(?:[ \t]*+(?:#.*)?(?=\n)|{_CONDITIONAL}.*))*+\n\t{_REST})*+"
_DEFINE = rf"{_MODIFIERS}define[ \t]++(?!{_OPERATOR}|:)"
_ENDEF = r"\n[ \t]*+endef\b"
_INNER_DEFINITION = rf"\n[ ]*+{_DEFINE}.*+(?:(?!{_ENDEF})\n.*+)*+(?:{_ENDEF}.*+)?"
_STATEMENT = re.compile(
    rf"^[ \t]*+(?:{_DIRECTIVE}{_REST}"
    rf"|(?P<macro>{_DEFINE}(?P<macro_name>[^\s:=?+]++).*+(?:{_INNER_DEFINITION}|(?!{_ENDEF})\n.*+)*+(?:{_ENDEF})?)"
    rf"|(?P<variable>(?:{_TARGETS}::?[ \t]*+)?{_MODIFIERS}(?P<variable_name>{_NAME}++)[ \t]*+{_OPERATOR}{_REST})"
    rf"|[-s]?include[ \t]++(?!:)(?P<included>(?:\\\n|[^#\n])*+)"
    rf"|(?<!\t)(?P<rule>(?P<targets>{_TARGETS}):(?!:{{0,2}}=){_REST}{_RECIPE})"
    rf"|{_REST})",
    re.MULTILINE,
)
_WORD = re.compile(rf"(?:{_EXPANSION}|\\.|[^\s\\&])++")
_NOT_A_TARGET = re.compile(r"\.[A-Z_]+$|(?:\.\w{1,3}){2}$|.*[%$]")  # special targets, suffix rules and patterns


class MakeReader(ScanningReader):
    def scan(self) -> Iterator[Scanned]:
        for statement in _STATEMENT.finditer(self.string):
            if statement["macro"] and "$" not in statement["macro_name"]:
                yield self._named(Kind.MACRO, statement, "macro")
            elif statement["variable"] and not statement["variable_name"].startswith("."):
                yield self._named(Kind.VARIABLE, statement, "variable")
            elif statement["rule"]:
                for word in _WORD.finditer(self.string, *statement.span("targets")):
                    if not _NOT_A_TARGET.match(word[0]):
                        yield Scanned(word[0], Kind.TARGET, Span(*word.span()), Span(*statement.span("rule")))

    def scan_imports(self) -> Iterator[Import]:
        for statement in _STATEMENT.finditer(self.string):
            if statement["included"]:
                for word in _WORD.finditer(self.string, *statement.span("included")):
                    yield Import(word[0], "*", "", Span(*word.span()))

    def _named(self, kind: Kind, statement: re.Match[str], group: str) -> Scanned:
        name = Span(*statement.span(f"{group}_name"))
        return Scanned(name.of(self.string), kind, name, Span(*statement.span(group)))
