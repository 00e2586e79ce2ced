"""What bounds a search, and how it tells of its progress."""

import time
from collections.abc import Callable
from typing import NamedTuple

OnProgress = Callable[[int, int], None]  # It is told how many files are done, and how many are known so far.


class Limits(NamedTuple):
    most: int
    is_wanted: Callable[[str], bool] | None = None  # It is given the path of a source file.
    seconds: float | None = None


class _TimeIsUpError(Exception):
    pass


class Clock:
    """Its `with` block ends at the first report that comes after the time is up."""

    def __init__(self, seconds: float | None, report: OnProgress | None) -> None:
        self.is_up = False
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._report = report

    def __enter__(self) -> "Clock":
        return self

    def __exit__(self, error_type: object, *_: object) -> bool:
        self.is_up = error_type is _TimeIsUpError
        return self.is_up

    def report(self, done: int, total: int) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise _TimeIsUpError
        if self._report:
            self._report(done, total)
