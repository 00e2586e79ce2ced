"""Keeps the interpreter itself from making a quick request wait for a slow one in another thread."""

import asyncio
import contextlib
import functools
import gc
import sys
from collections.abc import Iterator

# A request gives up the GIL at each system call. While another thread computes, it waits this long to get it back.
_SWITCH_SECONDS = 0.0005
# With these thresholds a collection of the younger generations takes under 30 ms.
_YOUNG_OBJECTS = 20_000
_YOUNG_RUNS = 1
_MIDDLE_RUNS = 75  # A full collection is due after so many of the middle generation.
_NEVER = 1 << 30


def prepare_for_threads() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    if sys.version_info < (3, 12):
        # Here all instances share a `cached_property`'s lock, so parsing one file would block parsing any other.
        # Python 3.12 dropped the lock for that reason, and this does the same.
        no_lock = property(lambda _: contextlib.nullcontext(), lambda *_: None)
        functools.cached_property.lock = no_lock  # type: ignore[attr-defined]


class Collector:
    """Postpones full garbage collections until no request runs. The event loop owns it.

    A collection stops every thread, and takes long while slow work holds many objects.
    """

    def __init__(self) -> None:
        self._requests = 0

    @contextlib.contextmanager
    def postponed(self) -> Iterator[None]:
        self._requests += 1
        gc.set_threshold(_YOUNG_OBJECTS, _YOUNG_RUNS, _NEVER)
        try:
            yield
        finally:
            self._requests -= 1
            asyncio.get_running_loop().call_soon(self._resume)

    def _resume(self) -> None:
        if self._requests == 0:
            gc.set_threshold(_YOUNG_OBJECTS, _YOUNG_RUNS, _MIDDLE_RUNS)
            if gc.get_count()[2] > _MIDDLE_RUNS:
                gc.collect()
