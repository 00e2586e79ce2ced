"""Draws seeded questions about a book, and finds some of their answers without kwlsp."""

import random
import re
import string
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tools.bench.stopwatch import require

SEED = 1
ENTRY_COLUMN = 5  # This is where the name starts in "- **`name`**".

_ENTRY = re.compile(r"- \*\*`([^`]+)`\*\*")
_CLASS_MENTION = re.compile(r"\b(?:class|struct) (?:[A-Z0-9_]+_API )?(\w+)")
_CLASS_DEFINITION = re.compile(_CLASS_MENTION.pattern + r"(?:\(.*\):| ?:.*| \{)$")
_INITIAL = re.compile(r"[A-Z]|(?<=_)[a-z]|^[a-z]")
_MIXED_QUERIES = ["nn.Linear", "lazy::Node", "Node autograd", "at::Tensor", "torch.add"]
_QUALIFIED_QUERIES = [
    *("nn.Linear", "nn.Conv2d", "torch.nn.Dropout", "torch.nn.functional.gelu", "optim.RMSprop", "torch.add"),
    *("torch.load", "torch.utils.data.DataLoader", "fx.Graph", "autograd.Function", "cuda.Event", "Module.forward"),
    *("at::Tensor", "at::native::sum", "c10::Device", "c10::TensorImpl", "lazy::Node", "torch::jit::Graph"),
    *("torch::autograd::Engine", "TensorImpl::sizes"),
]


class Line(NamedTuple):
    file: Path
    number: int


class KeywordEntry(NamedTuple):
    page: Path
    name: str
    line: int
    definition: Line | None  # This is known if the origin plainly defines one class of this name.


class Query(NamedTuple):
    text: str
    expected_name: str | None = None


class Questions:
    """Each page is the list of its entries. The three sets of pages are distinct, so no step warms another's."""

    def __init__(self, book: Path) -> None:
        self._book = book
        self._keyword_files = sorted(book.glob("docs/**/*_kw.md"))
        shuffled = random.Random(SEED).sample(self._keyword_files, len(self._keyword_files))
        pages = list(islice(filter(None, (_entries(book, file) for file in shuffled)), 290))
        require(pages, f"{book / 'docs'} has no keyword file with entries like - **`name`**")
        self.lookup_pages = pages[:150]
        self.navigation_pages = pages[150:250] or pages
        self.indexing_pages = pages[-40:]

        entries = [entry for page in pages for entry in page]
        self.classes = [entry for entry in entries if entry.definition][::3]
        require(self.classes, "no sampled keyword file lists a class of its source")
        self.queries = _queries(sorted({entry.name for entry in entries if entry.name.isidentifier()}))
        self.qualified_queries = [Query(text) for text in _QUALIFIED_QUERIES]

    def sources(self, count: int) -> list[Path]:
        """Return up to `count` of the book's Python files and C++ headers."""
        origins = sorted({_origin(self._book, page) for page in self._keyword_files})
        sources = [origin for origin in origins if origin.suffix in (".py", ".h") and origin.is_file()]
        return random.Random(SEED).sample(sources, min(count, len(sources)))

    def long_page(self) -> Path:
        """Return the keyword file whose number of entries is nearest to 200."""
        largest = sorted(self._keyword_files, key=lambda page: page.stat().st_size, reverse=True)[:1500]
        return min(largest, key=lambda page: abs(len(_ENTRY.findall(page.read_text(encoding="utf-8"))) - 200))


def _entries(book: Path, page: Path) -> list[KeywordEntry]:
    definitions = _class_definitions(_origin(book, page))
    entries = []
    for number, line in enumerate(page.read_text(encoding="utf-8").split("\n")):
        if match := _ENTRY.match(line):
            entries.append(KeywordEntry(page, match[1], number, definitions.get(match[1])))
    return entries


def _origin(book: Path, page: Path) -> Path:
    path = page.relative_to(book).as_posix()
    while path.startswith("docs/") and path.endswith(("_kw.md", "_docs.md")):
        path = path.removeprefix("docs/").rpartition("_")[0]
    return book / path


def _class_definitions(source: Path) -> dict[str, Line]:
    """Return the top-level classes of a file, leaving out any whose name follows `class` or `struct` twice."""
    text = source.read_text(encoding="utf-8") if source.is_file() else ""
    mentions = Counter(_CLASS_MENTION.findall(text))
    definitions = {}
    for number, line in enumerate(text.split("\n")):
        match = _CLASS_DEFINITION.match(line)
        if match and mentions[match[1]] == 1:
            definitions[match[1]] = Line(source, number)
    return definitions


def _queries(names: list[str]) -> list[Query]:
    """Return single letters, and for some names the name, its start, its initials, a typo and its end."""
    chance = random.Random(SEED)
    queries = [Query(letter) for letter in chance.sample(string.ascii_lowercase, 20)]
    for name in chance.sample(names, min(30, len(names))):
        slip = chance.randrange(len(name))
        typo = name[:slip] + "q" + name[slip + 1 :]
        initials = "".join(_INITIAL.findall(name)).lower() or name
        queries += [Query(name, name), Query(name[:5]), Query(initials), Query(typo), Query(name[len(name) // 2 :])]
    queries += map(Query, _MIXED_QUERIES)
    chance.shuffle(queries)
    return queries
