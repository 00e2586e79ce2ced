"""Lets one thread stop the work of another, at its next checkpoint. Long work also gives way to others there."""

import contextlib
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass

_FIRST_TURN = 0.05  # seconds
_TURN = 0.004
_PAUSE = 0.00005


@dataclass
class _Work:
    cancelled: threading.Event
    next_pause: float


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


class Cancelled(BaseException):
    """Nobody wants the result any more. It is no `Exception`, so that code which survives failures lets it pass."""


@contextlib.contextmanager
def cancellable(cancelled: threading.Event) -> Iterator[None]:
    """Inside this block, `check_cancelled` raises once the event is set."""
    token = _work.set(_Work(cancelled, time.monotonic() + _FIRST_TURN))
    try:
        yield
    finally:
        _work.reset(token)


def check_cancelled() -> None:
    """Reading a file and locating a span call this, so only a long loop that does neither needs its own call."""
    work = _work.get()
    if work is None:
        return
    if work.cancelled.is_set():
        raise Cancelled
    if time.monotonic() > work.next_pause:
        # A thread that makes many short system calls takes the GIL back before a waiting thread has woken up.
        time.sleep(_PAUSE)
        work.next_pause = time.monotonic() + _TURN
