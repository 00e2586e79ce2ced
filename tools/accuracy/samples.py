"""Draws seeded samples of a book's entries, and asks kwlsp where they lead."""

import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.keywords import Entry
from kwlsp.book.pages import KEYWORDS_SUFFIX
from kwlsp.features.definition import definition
from kwlsp.source.languages import language_of
from kwlsp.workspace.workspace import Workspace
from tools.accuracy.oracles import Place

SAMPLED_PAGES = 6_000
C_SUFFIXES = {".c", ".cc", ".cpp", ".cu", ".cuh", ".cxx", ".h", ".hh", ".hpp", ".hxx"}

# Most of PyTorch's files are generated into this folder and are all alike, so it gets at most a tenth of a sample.
GENERATED_FOLDER = "/ATen/ops/"


class ListedEntry(NamedTuple):
    page: str
    origin: Path
    entry: Entry

    @property
    def language(self) -> str:
        """The language of the origin, as the tables name it."""
        if self.origin.suffix in C_SUFFIXES:
            return "C, C++, CUDA"
        language = language_of(self.origin.name)
        return language.name if language else ""


def shuffled_entries(workspace: Workspace, seed: int) -> list[ListedEntry]:
    """Return the entries of some keyword files whose origin is source code. A name comes once for each origin."""
    chance = random.Random(seed)
    pages = sorted(paths.absolute(str(page)) for page in Path(workspace.root).rglob(f"*{KEYWORDS_SUFFIX}"))
    entries: dict[tuple[str, str], ListedEntry] = {}
    for page in chance.sample(pages, min(SAMPLED_PAGES, len(pages))):
        origin = workspace.source_path(page)
        file = workspace.files.read(page)
        if not origin or not file or not language_of(origin):
            continue
        keywords = workspace.keywords(file)
        for entry in keywords.entries if keywords else ():
            entries.setdefault((origin, entry.name), ListedEntry(page, Path(origin), entry))
    return chance.sample(list(entries.values()), len(entries))


def sample(entries: Iterable[ListedEntry], size: int, fits: Callable[[ListedEntry], bool]) -> Iterator[ListedEntry]:
    """Yield the first `size` entries that fit. `fits` is slow, so it is asked last."""
    chosen = generated = 0
    for listed in entries:
        if chosen == size:
            return
        is_generated = GENERATED_FOLDER in listed.origin.as_posix()
        if is_generated and generated >= size // 10:
            continue
        if fits(listed):
            chosen += 1
            generated += is_generated
            yield listed


def landing(workspace: Workspace, listed: ListedEntry) -> Place | None:
    """Return the first location of an entry's definition, because that is where an editor goes."""
    workspace.new_revision()
    answer = definition(workspace, listed.page, listed.entry.span.start)
    if not answer:
        return None
    first = answer.locations[0]
    return Place(Path(first.path), first.start.line + 1)


def quote(root: Path, place: Place | None) -> str:
    """Return a place with the text of its line."""
    if not place:
        return "nowhere"
    lines = place.path.read_text(encoding="utf-8", errors="replace").split("\n")
    text = lines[place.line - 1].strip()[:110] if place.line else ""
    return f"{place.path.relative_to(root).as_posix()}:{place.line}  {text}"
