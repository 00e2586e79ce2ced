"""Seeded questions about a book, with answers that are found without kwlsp."""

import os
import random
import re
from pathlib import Path
from typing import NamedTuple

_ENTRY = re.compile(r"- \*\*`([^`]+)`\*\*")
_CLASS = re.compile(r"(?:class|struct) (?:[A-Z0-9_]+_API )?(\w+)(?:\(.*\):| ?:.*| \{)$")


class Entry(NamedTuple):
    page: Path
    name: str
    line: int
    lands: tuple | None  # the source and line, where the origin plainly declares one class of this name


def warm(book):
    """Read every file, so that nobody pays for a cold disk."""
    for folder, _, names in os.walk(book):
        for name in names:
            Path(folder, name).read_bytes()


def pages(book, count, seed):
    """The entries of `count` keyword files."""
    every = sorted(book.glob("docs/**/*_kw.md"))
    random.Random(seed).shuffle(every)
    found = (entries(book, page) for page in every)
    return [each for each, _ in zip(filter(None, found), range(count), strict=False)]


def entries(book, page):
    origin = page.relative_to(book).as_posix()
    while origin.startswith("docs/") and origin.endswith(("_kw.md", "_docs.md")):
        origin = origin.removeprefix("docs/").rpartition("_")[0]
    lines = (book / origin).read_text(encoding="utf-8").split("\n") if (book / origin).is_file() else []
    classes = [(match[1], number) for number, line in enumerate(lines) if (match := _CLASS.match(line))]
    names = re.findall(r"\b(?:class|struct) (?:[A-Z0-9_]+_API )?(\w+)", "\n".join(lines))
    lands = {name: (book / origin, number) for name, number in classes if names.count(name) == 1}
    listed = enumerate(page.read_text(encoding="utf-8").split("\n"))
    return [Entry(page, it[1], number, lands.get(it[1])) for number, line in listed if (it := _ENTRY.match(line))]


def longest_page(book):
    """A keyword file with about 200 entries, or as many as there are."""
    sized = sorted(book.glob("docs/**/*_kw.md"), key=lambda page: (-page.stat().st_size, page))[:1500]
    return min(sized, key=lambda page: abs(len(_ENTRY.findall(page.read_text(encoding="utf-8"))) - 200))


def queries(names, seed):
    """Pairs of a symbol query and a name that its answer must hold, if one must."""
    chance = random.Random(seed)
    asked = [(letter, None) for letter in chance.sample("abcdefghijklmnopqrstuvwxyz", 20)]
    for name in chance.sample(names, min(30, len(names))):
        at = chance.randrange(len(name))
        initials = "".join(re.findall(r"[A-Z]|(?<=_)[a-z]|^[a-z]", name)).lower()
        typo = name[:at] + "q" + name[at + 1 :]
        asked += [
            (name, name),
            (name[:5], None),
            (initials or name, None),
            (typo, None),
            (name[len(name) // 2 :], None),
        ]
    asked += [(query, None) for query in ("nn.Linear", "lazy::Node", "Node autograd", "at::Tensor", "torch.add")]
    chance.shuffle(asked)
    return asked
