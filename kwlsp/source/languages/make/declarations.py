"""The targets, variables and macros of a makefile."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.model import Import, Kind
from kwlsp.source.scanning import Scanned, ScanningReader

_REST = r"(?:.*\\\n)*+.*"  # of a line, and of those that continue it
_MODIFIERS = r"(?:(?:export|override|private)[ \t]++)*+"
_EXPANSION = r"\$[({](?:[^(){}\n]++|[({](?:[^(){}\n]++|[({][^(){}\n]*+[)}])*+[)}])*+[)}]"
_TARGETS = rf"(?:{_EXPANSION}|\\\n|[^:#=\n])++"
_NAME = r"[^\s:#=$?+!]"
_OPERATOR = r"(?::{1,3}|[?+!])?="
_CONDITIONAL = r"[ ]*+(?:ifn?eq|ifn?def|else|endif)\b"
_RECIPE = rf"(?:(?:\n(?:[ \t]*+(?:#.*)?(?=\n)|{_CONDITIONAL}.*))*+\n\t{_REST})*+"
_STATEMENT = re.compile(
    rf"^[ \t]*+(?:(?P<macro>{_MODIFIERS}define[ \t]++(?P<macro_name>[^\s:=?+]++)(?s:.*?)(?:^[ \t]*+endef\b|\Z))"
    rf"|(?P<variable>(?:{_TARGETS}::?[ \t]*+)?{_MODIFIERS}(?P<variable_name>{_NAME}++)[ \t]*+{_OPERATOR}{_REST})"
    rf"|[-s]?include[ \t]++(?P<included>[^#\n]*+)"
    rf"|(?<!\t)(?!{_CONDITIONAL})(?P<rule>(?P<targets>{_TARGETS}):(?!:{{0,2}}=){_REST}{_RECIPE})"
    rf"|{_REST})",
    re.MULTILINE,
)
_WORD = re.compile(rf"(?:{_EXPANSION}|[^\s\\&])++")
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
