"""Lets one thread stop the work of another, at its next checkpoint. Slow work also gives way to quick work there."""

import contextlib
import threading
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_QUICK_SECONDS = 0.05  # Work counts as quick until it has run for this long.
_TURN_SECONDS = 0.002  # Slow work runs for this long between two pauses.
_PAUSE_SECONDS = 0.00005


class _Work:
    def __init__(self, cancelled: threading.Event) -> None:
        self.cancelled = cancelled
        self.done = threading.Event()
        self.quick_until = self.next_pause = time.monotonic() + _QUICK_SECONDS


_current: ContextVar[_Work | None] = ContextVar("work", default=None)
_running: set[_Work] = set()


class Cancelled(BaseException):
    """Nobody wants the result any more. It is no `Exception`, so that code which survives failures lets it pass."""


@contextlib.contextmanager
def cancellable(cancelled: threading.Event) -> Iterator[None]:
    """Inside this block, `check_cancelled` raises once the event is set."""
    work = _Work(cancelled)
    token = _current.set(work)
    _running.add(work)
    try:
        yield
    finally:
        _running.remove(work)
        _current.reset(token)
        work.done.set()


def check_cancelled() -> None:
    """Reading a file and locating a span call this, so only a long loop that does neither needs its own call."""
    work = _current.get()
    if work is None:
        return
    if work.cancelled.is_set():
        raise Cancelled
    if time.monotonic() > work.next_pause:
        _give_way()
        work.next_pause = time.monotonic() + _TURN_SECONDS


def with_checkpoints(items: Iterable[T]) -> Iterator[T]:
    """Yield the items with a checkpoint before each, for a long loop that is a comprehension."""
    for item in items:
        check_cancelled()
        yield item


def _give_way() -> None:
    # A thread that makes many short system calls takes the GIL back before a waiting thread has woken up.
    time.sleep(_PAUSE_SECONDS)
    # Quick work gives up the GIL at each of its system calls, and would wait for it again every time.
    for other in _running.copy():
        if (seconds_left := other.quick_until - time.monotonic()) > 0:
            other.done.wait(seconds_left)
