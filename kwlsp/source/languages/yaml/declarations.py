"""The keys of a YAML file. Block mappings are read by their indentation, and flow mappings by their brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.keys import MAX_KEY_DEPTH, Key, KeyReader

MAX_READ = 500_000  # characters. A longer file is data, and reading all of it would take seconds.

_QUOTED = r""""(?:[^"\\]++|\\(?s:.))*+"|'(?:[^']++|'')*+'"""
_PROPERTIES = r"(?:[&!]\S*+[ \t]*+)*+"  # an anchor and a tag
_PLAIN_KEY = r"""[^\s#"'\[\]{}|>%@`*,](?:[^\s:]++|:(?=\S)|[ \t]++(?=[^\s#:]))*+"""
_LINE = re.compile(
    r"^(?P<indent> *+)(?![ \t]*+(?:#|$))(?P<dashes>(?:-(?: ++|$))*+)"
    rf"(?:(?P<entry>{_PROPERTIES}(?P<key>{_QUOTED}|{_PLAIN_KEY}))[ \t]*+:(?=\s|\Z)[ \t]*+)?"
    rf"{_PROPERTIES}(?P<value>.*)",
    re.MULTILINE,
)
_DOCUMENT_MARK = re.compile(r"(?:---|\.\.\.)(?!\S)")
_QUOTED_SCALAR = re.compile(_QUOTED)
_FLOW_TOKEN = re.compile(
    rf"#.*|[&!][^\s,\[\]{{}}]*+|(?P<mark>[\[\]{{}},])"
    rf"|(?=\S)"
    rf"(?P<scalar>{_QUOTED}|(?:[^\s,:\[\]{{}}]++|:(?=[^\s,\[\]{{}}])|[ \t]++(?=[^\s#:,\]}}]))++)(?P<colon>[ \t]*+:)?"
)
_MERGE_KEY = "<<"


class _OpenKey(NamedTuple):
    column: int  # In a flow mapping, this is the number of brackets around the key.
    path: tuple[str, ...]
    span: Span
    start: int

    def closed(self, end: int) -> Key:
        return Key(self.path, self.span, Span(self.start, end))


class YamlKeyReader(KeyReader):
    def keys(self) -> Iterator[Key]:
        return (key for key in self._block_keys() if key.path[-1] != _MERGE_KEY)

    def _block_keys(self) -> Iterator[Key]:
        open_keys: list[_OpenKey] = []
        end = 0  # of the last line that was read
        scalar_column = None  # The lines that are indented further than this continue a scalar.
        while end < MAX_READ and (line := _LINE.search(self.string, end + bool(end))):
            indent = len(line["indent"])
            if scalar_column is not None and indent > scalar_column:
                end = line.end()
                continue
            if line["key"]:
                column = line.start("entry") - line.start()
                yield from _close(open_keys, column, end)
                open_keys.append(self._open(column, open_keys[-1].path if open_keys else (), line, "key"))
            elif _DOCUMENT_MARK.match(self.string, line.start()):
                yield from _close(open_keys, 0, end)
            elif line["dashes"]:
                yield from _close(open_keys, indent + 1, end)
            end, flow_keys = self._value(line, open_keys[-1].path if open_keys else ())
            yield from flow_keys
            scalar_column = _scalar_column(line)
        yield from _close(open_keys, 0, end)

    def _value(self, line: re.Match[str], path: tuple[str, ...]) -> tuple[int, list[Key]]:
        """Where the value that starts on a line ends, unless indentation says that, and the keys in it."""
        start = line.start("value")
        if line["value"].startswith(("{", "[")) and not line["value"].startswith(("{{", "{%", "{#")):
            end, keys = self._flow_collection(start, path)
            return max(end, line.end()), keys
        quoted = _QUOTED_SCALAR.match(self.string, start)
        return max(line.end(), quoted.end() if quoted else 0), []

    def _flow_collection(self, start: int, path: tuple[str, ...]) -> tuple[int, list[Key]]:
        keys: list[Key] = []
        open_keys: list[_OpenKey] = []
        depth, end = 0, start
        for token in _FLOW_TOKEN.finditer(self.string, start):
            if token["colon"]:
                keys += _close(open_keys, depth, end)
                open_keys.append(self._open(depth, open_keys[-1].path if open_keys else path, token, "scalar"))
            elif token["mark"] in ("[", "{"):
                depth += 1
            elif token["mark"]:
                keys += _close(open_keys, depth, end)
                depth -= token["mark"] != ","
            end = token.end()
            if depth == 0 or end >= MAX_READ:
                break
        return end, [*keys, *_close(open_keys, 0, end)]

    def _open(self, column: int, parent: tuple[str, ...], match: re.Match[str], group: str) -> _OpenKey:
        span = Span(*match.span(group))
        if _QUOTED_SCALAR.fullmatch(match[group]):
            span = Span(span.start + 1, span.end - 1)
        return _OpenKey(column, (*parent[:MAX_KEY_DEPTH], span.of(self.string)), span, match.start(group))


def _close(open_keys: list[_OpenKey], column: int, end: int) -> Iterator[Key]:
    """End the keys that stand at `column` or further right."""
    while open_keys and open_keys[-1].column >= column:
        yield open_keys.pop().closed(end)


def _scalar_column(line: re.Match[str]) -> int | None:
    """The column of the key or the dash that a line's value belongs to, if the value starts on that line."""
    if not line["value"] or line["value"].startswith("#"):
        return None
    if line["key"]:
        return line.start("entry") - line.start()
    if line["dashes"]:
        return len(line["indent"]) + line["dashes"].rindex("-")
    return len(line["indent"]) - 1 if line["value"].startswith(("|", ">")) else None
