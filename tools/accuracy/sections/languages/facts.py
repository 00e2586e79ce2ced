"""What an oracle says of a project."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple


class Fact(NamedTuple):
    """A declaration. An oracle that knows no lines gives the end of its scope instead."""

    path: Path | None  # It is None if the oracle does not know the file either.
    name: str
    line: int = 0  # Lines count from 1.
    scope: tuple[str, ...] = ()


Oracle = Callable[[list[Path]], Iterable[Fact]]


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
