"""The tables and keys of a TOML file. Each part of a dotted key is a key."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.keys import MAX_KEY_DEPTH, Key, KeyReader
from kwlsp.source.syntax import span_of

_PART = re.compile(r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'|([^\s."']++)""")


class TomlKeyReader(KeyReader):
    def keys(self) -> Iterator[Key]:
        matches = self.syntax.parse(self.syntax.code).matches("declarations.scm")
        around: list[Key] = []
        for match in sorted(matches, key=lambda match: match.nodes["entry"].start_byte):
            extent = self._without_trailing_comments(span_of(match.nodes["entry"]))
            while around and around[-1].extent.end <= extent.start:
                around.pop()
            key = around[-1] if around else Key((), extent, extent)
            for part in _PART.finditer(self.string, *span_of(match.nodes["name"])):
                span = Span(*part.span(part.lastindex or 0))
                key = Key((*key.path[:MAX_KEY_DEPTH], span.of(self.string)), span, extent)
                yield key
            around.append(key)

    def _without_trailing_comments(self, extent: Span) -> Span:
        """The grammar ends a table where the next starts, after the comment about that one."""
        lines = extent.of(self.string).split("\n")
        while len(lines) > 1 and lines[-1].strip()[:1] in ("", "#"):
            lines.pop()
        return Span(extent.start, extent.start + len("\n".join(lines)))
