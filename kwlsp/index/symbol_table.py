"""Holds every name with its symbols, best first, in a form that is searched in milliseconds."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from operator import itemgetter
from struct import Struct
from typing import NamedTuple, Self

from kwlsp.base.text import Point
from kwlsp.index.fuzzy_matcher import FuzzyMatcher, lower_case
from kwlsp.index.ranking import FILE, WORD
from kwlsp.source.model import Kind

KINDS: tuple[str, ...] = (WORD, FILE, *map(str, Kind))
RECORD = Struct("=fBiiqiiii")  # a `SymbolRecord`, packed

_QUALITY = itemgetter(0)


class SymbolRecord(NamedTuple):
    """One symbol."""

    quality: float
    kind: int  # an index into `KINDS`
    file: int  # an index into the table's files
    scope: int  # an index into the table's scopes
    owner: int  # as in a declaration's `Row`
    line: int
    column: int
    utf8: int
    utf16: int

    @property
    def start(self) -> Point:
        return Point(self.line, self.column, self.utf8, self.utf16)


_as_record = partial(tuple.__new__, SymbolRecord)  # It takes half the time of `SymbolRecord._make`.


class SourceFile(NamedTuple):
    source_path: str
    origin: str
    relative_path: str  # of the origin
    language: str
    separator: str
    module: str  # the qualifier that it gives its declarations, with tabs between the parts


class Slices:
    """Many byte strings in one, which takes a fraction of the memory of a list, and is loaded in no time."""

    def __init__(self, data: bytes, starts: bytes) -> None:
        self.data = data
        self.starts = memoryview(starts).cast("i")

    @classmethod
    def of(cls, items: Sequence[bytes]) -> Self:
        return cls(b"".join(items), array("i", accumulate(map(len, items), initial=0)).tobytes())

    @classmethod
    def of_strings(cls, strings: Iterable[str]) -> Self:
        return cls.of([string.encode("utf-8", "surrogatepass") for string in strings])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> bytes:
        return self.data[self.starts[index] : self.starts[index + 1]]

    def string(self, index: int) -> str:
        return self[index].decode("utf-8", "surrogatepass")


class SymbolTable(NamedTuple):
    """A name has one line. Lines are in the order of their best symbols, and a line's symbols are best first."""

    names: Slices
    records: Slices  # A word has none.
    files: Slices
    scopes: Slices
    places: Slices  # for each file, the parts of its path and of its scopes in lower case, each after a `/`
    file_lines: Slices  # for each file, the lines of its symbols
    qualities: "array[float]"  # for each line, that of its best symbol
    alphabetical: "array[int]"  # the lines, by their names in lower case
    matcher: FuzzyMatcher

    @classmethod
    def unpacked(cls, parts: Sequence[bytes]) -> "SymbolTable":
        remaining = iter(parts)
        names, records, files, scopes, places, lines = (Slices(next(remaining), next(remaining)) for _ in range(6))
        qualities, alphabetical, text, starts, *planes = remaining
        matcher = FuzzyMatcher(text, array("i", starts), [int.from_bytes(plane) for plane in planes])
        arrays = array("f", qualities), array("i", alphabetical)
        return cls(names, records, files, scopes, places, lines, *arrays, matcher)

    def packed(self) -> Iterator[bytes]:
        for slices in self.names, self.records, self.files, self.scopes, self.places, self.file_lines:
            yield from (slices.data, slices.starts.tobytes())
        matcher = self.matcher
        yield from (self.qualities.tobytes(), self.alphabetical.tobytes(), matcher.text, matcher.starts.tobytes())
        yield from (plane.to_bytes(len(matcher.text) // 8 + 1) for plane in matcher.planes)

    def symbols(self, line: int) -> Iterator[SymbolRecord]:
        return map(_as_record, RECORD.iter_unpack(self.records[line]))

    def file(self, index: int) -> SourceFile:
        return SourceFile._make(self.files.string(index).split("\0"))

    def source_path(self, index: int) -> str:
        return self.files.string(index).partition("\0")[0]

    def named(self, name: str) -> list[int]:
        """Return the lines that are `name` when they are put in lower case."""
        return self._equal_by(self.matcher.__getitem__, name)

    def starting(self, prefix: str) -> list[int]:
        """Return the lines that start with `prefix` when they are put in lower case."""
        return self._equal_by(lambda line: self.matcher[line][: len(prefix)], prefix)

    def line_of(self, name: str) -> int | None:
        return next((line for line in self.named(lower_case(name)) if self.names.string(line) == name), None)

    def declares(self, name: str) -> bool:
        line = self.line_of(name)
        return line is not None and bool(self.records[line])

    def find(self, name: str, scope: str, owner: int) -> SymbolRecord | None:
        """Return the symbol that a declaration belongs to."""
        line = self.line_of(name)
        namesakes = () if line is None else self.symbols(line)
        return next((it for it in namesakes if it.owner == owner and self.scopes.string(it.scope) == scope), None)

    def files_with(self, qualifier: str, most: int) -> set[int] | None:
        """Return the files where a qualifier starts a part of the path or of a scope, or None if over `most` do."""
        files: set[int] = set()
        text, starts = self.places.data, self.places.starts
        needle, at = f"/{qualifier}".encode(), 0
        while (found := text.find(needle, at)) >= 0:
            if len(files) == most:
                return None
            next_file = bisect_right(starts, found)
            files.add(next_file - 1)
            at = starts[next_file]
        return files

    def lines_in(self, files: Iterable[int]) -> set[int]:
        return set(array("i", b"".join(map(self.file_lines.__getitem__, files))))

    def _equal_by(self, key: Callable[[int], str], text: str) -> list[int]:
        first = bisect_left(self.alphabetical, text, key=key)
        return sorted(self.alphabetical[first : bisect_right(self.alphabetical, text, first, key=key)])


class SymbolTableBuilder:
    """Takes files and names in any order."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._qualities = array("d")
        self._records: list[bytes] = []
        self._files: list[SourceFile] = []
        self._file_names: list[array[int]] = []
        self._file_scopes: list[set[str]] = []
        self._scopes: dict[str, int] = {}

    def add_file(self, file: SourceFile) -> int:
        self._files.append(file)
        self._file_names.append(array("i"))
        self._file_scopes.append(set())
        return len(self._files) - 1

    def add_name(self, name: str, symbols: list[tuple[float, int, int, str, int, int, int, int, int]]) -> None:
        """A symbol has the fields of a `SymbolRecord`, with the scope itself in place of its index."""
        symbols.sort(key=_QUALITY, reverse=True)
        records, number = [], len(self._names)
        for quality, kind, file, scope, owner, line, column, utf8, utf16 in symbols:
            self._file_names[file].append(number)
            self._file_scopes[file].add(scope)
            scope_index = self._scopes.setdefault(scope, len(self._scopes))
            records.append(RECORD.pack(quality, kind, file, scope_index, owner, line, column, utf8, utf16))
        self._names.append(name)
        self._qualities.append(symbols[0][0])
        self._records.append(b"".join(records))

    def add_words(self, words: list[str], qualities: Iterable[float]) -> None:
        self._names += words
        self._qualities.extend(qualities)
        self._records += [b""] * len(words)

    def table(self) -> SymbolTable:
        names, records = self._names, self._records
        order = sorted(range(len(names)), key=names.__getitem__)
        # Each sort keeps the order of the one before it among equals.
        order.sort(key=list(map(len, names)).__getitem__)
        order.sort(key=self._qualities.__getitem__, reverse=True)
        lines = array("i", sorted(range(len(order)), key=order.__getitem__))
        ordered_names = [names[index] for index in order]
        matcher = FuzzyMatcher.of(ordered_names)
        lower_names = matcher.text.decode().split("\n")[1:-1]
        return SymbolTable(
            Slices.of(list(map(str.encode, ordered_names))),
            Slices.of([records[index] for index in order]),
            Slices.of_strings("\0".join(file) for file in self._files),
            Slices.of_strings(self._scopes),
            Slices.of_strings(map(_places, self._files, self._file_scopes)),
            Slices.of([array("i", {lines[index] for index in indexes}).tobytes() for indexes in self._file_names]),
            array("f", [self._qualities[index] for index in order]),
            array("i", sorted(range(len(order)), key=lower_names.__getitem__)),
            matcher,
        )


def _places(file: SourceFile, scopes: set[str]) -> str:
    parts = sorted(set("\t".join(scopes).split("\t")))
    return "/".join(["", file.relative_path, *parts]).lower()
