"""Keeps Python's cycle collector from stalling a quick request. It stops every thread while it runs."""

import asyncio
import contextlib
import gc
from collections.abc import Iterator

from kwlsp import YOUNG_OBJECTS

_YOUNG_RUNS = 1  # With Python's 10, a collection of the middle generation would take a tenth of a second.
_MIDDLE_RUNS = 30  # A full collection is due after so many of the middle generation.
_NEVER = 1 << 30


class Collector:
    """Slow work holds many objects, so a full collection waits until no request runs. The event loop owns this."""

    def __init__(self) -> None:
        self._requests = 0

    @contextlib.contextmanager
    def postponed(self) -> Iterator[None]:
        self._requests += 1
        gc.set_threshold(YOUNG_OBJECTS, _YOUNG_RUNS, _NEVER)
        try:
            yield
        finally:
            self._requests -= 1
            asyncio.get_running_loop().call_soon(self._resume)

    def _resume(self) -> None:
        if self._requests == 0:
            gc.set_threshold(YOUNG_OBJECTS, _YOUNG_RUNS, _MIDDLE_RUNS)
            if gc.get_count()[2] > _MIDDLE_RUNS:
                gc.collect()
