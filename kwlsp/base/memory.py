"""Gives freed memory back to the system."""

import contextlib


def release_memory() -> None:
    """glibc keeps what large work has freed, some 40 MB on a large book, unless it is asked to give it back."""
    with contextlib.suppress(ImportError, OSError, AttributeError, TypeError):
        import ctypes

        ctypes.CDLL(None).malloc_trim(0)
