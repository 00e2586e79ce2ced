"""Lets one thread stop the work of another, at the next point where that work asks."""

import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar

_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


class Cancelled(BaseException):
    """Nobody wants the result any more. It is no `Exception`, so that code which survives failures lets it pass."""


@contextlib.contextmanager
def cancellable(cancelled: threading.Event) -> Iterator[None]:
    """Inside this block, `check_cancelled` raises once the event is set."""
    token = _cancelled.set(cancelled)
    try:
        yield
    finally:
        _cancelled.reset(token)


def check_cancelled() -> None:
    """Reading a file and locating a span call this, so only a long loop that does neither needs its own call."""
    cancelled = _cancelled.get()
    if cancelled is not None and cancelled.is_set():
        raise Cancelled
