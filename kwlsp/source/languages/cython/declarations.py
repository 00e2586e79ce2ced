"""What Cython declares: all that Python does, and C's functions, variables and types."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.imports import read_imports
from kwlsp.source.languages.cython.lines import LogicalLine, logical_lines
from kwlsp.source.model import CALLABLES, TYPES, Form, Import, Kind, Visibility
from kwlsp.source.scanning import Scanned, ScanningReader

_C_PREFIX = r"(?:cp?def|ctypedef)\b\s*+(?:(?:public|api|readonly|inline|packed|extern|static)\s++)*+"
_TYPE_KINDS = {
    "class": Kind.CLASS,
    "cppclass": Kind.CLASS,
    "struct": Kind.STRUCT,
    "union": Kind.STRUCT,
    "enum": Kind.ENUM,
    "fused": Kind.ALIAS,
}
_TYPE = re.compile(
    rf"(?:{_C_PREFIX})?(?P<keyword>{'|'.join(_TYPE_KINDS)})\b(?:\s++class\b)?\s*+(?:\w++\.)*+(?P<name>\w*+)\s*+"
    r"""(?P<bases>\(\s*+\))?[\s"\[\]]*+(?:nogil\s*+)?(?::|$)"""
)
_DEF = re.compile(r"(?:async\s++)?(?P<keyword>def|property)\s++(?P<name>\w++)")
_C_BLOCK = re.compile(r"cdef\b(?:\s++extern\s++from\b.*|(?:\s++(?:public|readonly|nogil|extern))*+\s*+):$")
_C_STATEMENT = re.compile(_C_PREFIX)
# A name may be followed by its name in C, and by the sizes of an array or the parameters of a template.
_C_FUNCTION = re.compile(r"""\b(?P<name>operator\s*+[^\w\s(]++|\w++)[\s"]*+(?:\[\s*+\]\s*+)?\(\s*+\)(?!\s*+[(\w]*\()""")
_C_POINTER = re.compile(r"[^(]*+\(\s*+\*++\s*+(?P<name>\w++)\s*+\)\s*+\(")
_C_VARIABLE = re.compile(r"""\b(?P<name>[^\W\d]\w*+)[\s"\[\]]*+(?:=[^,]*+)?(?:[,;]|$)""")
_TARGETS = re.compile(r"(?:DEF\s++)?(?P<targets>(?:[\w., ]++=(?!=)\s*+)++|[\w.]++(?=\s*+:[^=]*+=))")
_TARGET = re.compile(r"(?<![\w.])(?P<owner>self\.)?(?P<name>[^\W\d]\w*+)(?![\w.])")
_CONTROL = re.compile(r"(?:IF|ELIF|ELSE|if|elif|else|try|except|finally|for|while|with|pass|from|c?import|include)\b|@")
_IMPORT = re.compile(r"(?:from\s++\S++\s++)?(?P<keyword>c?import)\b")
_INCLUDE = re.compile(r"""include\s++["'](?P<path>[^"'\n]++)""")


@dataclass
class _Block:
    indent: int
    kind: Kind  # of the nearest declaration around its lines
    is_c: bool  # Its lines are C declarations without a `cdef` of their own.
    header: Scanned | None = None


class CythonReader(ScanningReader):
    def scan(self) -> Iterator[Scanned]:
        blocks = [_Block(-1, Kind.NAMESPACE, is_c=False)]
        end = 0
        for line in self._lines:
            yield from _close(blocks, line.indent, end)
            end = line.span.end
            if block := self._block(line, blocks[-1]):
                blocks.append(block)
                if block.kind is Kind.ENUM and ":" in line.text:  # Its values may follow on the same line.
                    yield from self._values(line.after(line.text.index(":") + 1), block)
            elif blocks[-1].kind not in CALLABLES:
                yield from self._values(line, blocks[-1])
            elif "self." in line.text:
                yield from self._assigned_fields(line, blocks)
        yield from _close(blocks, 0, end)

    def scan_imports(self) -> Iterator[Import]:
        """Python's grammar reads the imports, once nothing else is left and each `cimport` is an `import`."""
        pieces, end = [], 0
        for line in self._lines:
            if include := _INCLUDE.match(self.string, *line.span):
                yield Import(include["path"], "*", "", Span(*include.span("path")))
            elif _IMPORT.match(line.text):
                statement = re.sub(r"\bcimport\b", "import ", line.span.of(self.syntax.code))
                pieces += ["\n".rjust(line.span.start - end)[: line.span.start - end], statement]
                end = line.span.end
        matches = self.syntax.declaration_matches("".join(pieces))
        yield from read_imports(matches, self.string, self.language.separator)

    def _block(self, line: LogicalLine, outer: _Block) -> _Block | None:
        """The type, function or group of C declarations that a line starts."""
        if _C_BLOCK.match(line.text):
            return _Block(line.indent, outer.kind, is_c=True)
        if match := _TYPE.match(line.text):
            kind = _TYPE_KINDS[match["keyword"]]
            bases = Span(*match.span("bases")).moved(line.span.start) if match["bases"] else None
            form = Form.BODY if ":" in line.text or line.text.startswith("ctypedef") else Form.FORWARD
            header = self._declaration(kind, line, match, outer)._replace(bases=bases, form=form)
            return _Block(line.indent, kind, match["keyword"] != "class", header)
        match = _DEF.match(line.text) or self._c_function(line, outer)
        if not match:
            return None
        header = self._declaration(self._function_kind(line, match["name"], outer), line, match, outer)
        form = Form.BODY if ":" in line.text[match.end() :] else Form.PROTOTYPE
        return _Block(line.indent, header.kind, is_c=False, header=header._replace(form=form))

    def _c_function(self, line: LogicalLine, outer: _Block) -> re.Match[str] | None:
        if not _is_c(line, outer) or line.text.startswith("ctypedef") or _C_POINTER.match(line.span.of(self.string)):
            return None
        start = prefix.end() if (prefix := _C_STATEMENT.match(line.text)) else 0
        match = _C_FUNCTION.search(line.text, start)
        return match if match and "=" not in line.text[: match.start()] else None

    def _function_kind(self, line: LogicalLine, name: str, outer: _Block) -> Kind:
        if outer.kind not in TYPES:
            return Kind.FUNCTION
        if line.text.startswith("property") or self.string.endswith("@property\n", 0, line.span.start - line.indent):
            return Kind.PROPERTY
        return Kind.CONSTRUCTOR if name in ("__init__", "__cinit__") else Kind.METHOD

    def _values(self, line: LogicalLine, outer: _Block) -> Iterator[Scanned]:
        kind = Kind.FIELD if outer.kind in TYPES else Kind.VARIABLE
        if outer.kind is Kind.ALIAS:  # A fused type lists other types.
            return
        if _is_c(line, outer):
            if line.text.startswith("ctypedef"):
                kind = Kind.ALIAS
            pointer = _C_POINTER.match(line.span.of(self.string))
            matches = [pointer] if pointer else list(_C_VARIABLE.finditer(line.text))
        elif (targets := _TARGETS.match(line.text)) and not _CONTROL.match(line.text):
            matches = [
                target for target in _TARGET.finditer(line.text, *targets.span("targets")) if not target["owner"]
            ]
        else:
            return
        for match in matches:
            yield self._declaration(Kind.ENUMERATOR if outer.kind is Kind.ENUM else kind, line, match, outer)

    def _assigned_fields(self, line: LogicalLine, blocks: list[_Block]) -> Iterator[Scanned]:
        """The fields that a method assigns. Those of a `cdef class` must be declared, here or in a `.pxd` file."""
        owner = next((block for block in reversed(blocks) if block.kind is Kind.CLASS), None)
        targets = _TARGETS.match(line.text)
        if targets and owner and owner.header and self.string.startswith("class", owner.header.extent.start):
            for target in _TARGET.finditer(line.text, *targets.span("targets")):
                if target["owner"]:
                    yield self._declaration(Kind.FIELD, line, target, owner)

    def _declaration(self, kind: Kind, line: LogicalLine, match: re.Match[str], outer: _Block) -> Scanned:
        span = Span(*match.span("name")).moved(line.span.start)
        name = "".join(span.of(self.string).split())
        if kind is Kind.VARIABLE and name.isupper():
            kind = Kind.CONSTANT
        visibility = Visibility.FUNCTION if outer.kind in CALLABLES else Visibility.ANYWHERE
        return Scanned(name, kind, span, line.span, line.span.end, visibility=visibility)

    @cached_property
    def _lines(self) -> list[LogicalLine]:
        return list(logical_lines(self.syntax.code))


def _is_c(line: LogicalLine, outer: _Block) -> bool:
    return bool(_C_STATEMENT.match(line.text)) or (outer.is_c and not _CONTROL.match(line.text))


def _close(blocks: list[_Block], indent: int, end: int) -> Iterator[Scanned]:
    """End the blocks that a line with this indentation is not in."""
    while blocks[-1].indent >= indent:
        if header := blocks.pop().header:
            yield header._replace(extent=Span(header.extent.start, end))
