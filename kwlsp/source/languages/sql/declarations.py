"""What a SQL file declares, with dbt's macros, and the models that it refers to."""

import re
from collections.abc import Iterator
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.languages.sql.jinja import JINJA
from kwlsp.source.languages.sql.statements import StatementScanner
from kwlsp.source.model import Import, Kind
from kwlsp.source.scanning import Scanned, ScanningReader

_BLOCKS = {"macro": Kind.MACRO, "test": Kind.MACRO, "materialization": Kind.MACRO, "snapshot": Kind.TABLE}
_BLOCK_TAG = re.compile(rf"\{{%[-+]?\s*+(?P<end>end)?(?P<block>{'|'.join(_BLOCKS)})\b\s*+(?P<name>\w*+)")
# The first of two strings is the model's package.
_REF = re.compile(r"""\bref\(\s*+(?:['"]\w++['"]\s*+,\s*+)?['"](?P<model>[\w.-]++)['"]\s*+[,)]""")


class SqlReader(ScanningReader):
    def scan(self) -> Iterator[Scanned]:
        yield from self._blocks()
        yield from StatementScanner(self.string).scan()

    def scan_imports(self) -> Iterator[Import]:
        for tag in self._jinja:
            for ref in _REF.finditer(self.string, *tag):
                yield Import(ref["model"], "", ref["model"], Span(*ref.span("model")))

    def _blocks(self) -> Iterator[Scanned]:
        open_blocks: list[Scanned] = []
        for tag in self._jinja:
            match = _BLOCK_TAG.match(self.string, *tag)
            if match and match["end"] and open_blocks:
                block = open_blocks.pop()
                yield block._replace(extent=Span(block.extent.start, tag.end))
            elif match and not match["end"]:
                open_blocks.append(
                    Scanned(match["name"], _BLOCKS[match["block"]], Span(*match.span("name")), tag, tag.end)
                )
        yield from open_blocks

    @cached_property
    def _jinja(self) -> list[Span]:
        return [Span(*match.span()) for match in JINJA.finditer(self.string) if match["code"]]
