"""Each module here is a section of `make accuracy`, and is found by its name.

A section has a function `run(options: Options) -> bool`. It prints its misses and its table, and returns whether every
target was met. It is given an empty cache folder. Code that sections share lives one folder up.
"""

from pathlib import Path
from typing import NamedTuple


class Options(NamedTuple):
    book: Path | None  # `setup.book(options.book)` gives the PyTorch book where the user named none.
    seed: int
