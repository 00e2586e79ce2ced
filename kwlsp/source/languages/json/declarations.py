"""The keys of a JSON file."""

from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.keys import MAX_KEY_DEPTH, Key, KeyReader
from kwlsp.source.languages.json.members import members


class JsonKeyReader(KeyReader):
    def keys(self) -> Iterator[Key]:
        for path, key, value, _ in members(self.string, MAX_KEY_DEPTH):
            yield Key(path, Span(key.start + 1, key.end - 1), Span(key.start, value.end))
