"""Keeps a file that crashes a grammar from crashing the server again and again.

A grammar is native code, so a fault in one ends the process. The server therefore leaves an empty file in the cache
folder while it parses. A later server that finds such notes of dead processes knows which text they were parsing.
"""

import contextlib
import os
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from kwlsp.index import cache

_CRASHES = 2  # One note may come of a server that was killed from outside while it parsed.
_KEPT_FOR = 30 * 24 * 3600  # seconds


class CrashGuard:
    """A note is named `CHECKSUM-PROCESS-THREAD`. If the cache folder cannot be written, everything is parsed."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._reported: set[str] = set()

    @contextlib.contextmanager
    def parsing(self, grammar: str, code: bytes) -> Iterator[bool]:
        """Say whether the code may be parsed, and keep a note for as long as the block runs."""
        checksum = f"{zlib.crc32(code, zlib.crc32(grammar.encode())):08x}{len(code):x}"
        if self._earlier_crashes[checksum] >= _CRASHES:
            self._report(grammar)
            yield False
            return
        note = self._folder / f"{checksum}-{os.getpid()}-{threading.get_ident()}"
        with contextlib.suppress(OSError):
            note.write_bytes(b"")
        try:
            yield True
        finally:
            with contextlib.suppress(OSError):
                note.unlink()

    def close(self) -> None:
        """The server does not wait for its threads when it ends, and that is no crash."""
        with contextlib.suppress(OSError):
            for note in self._folder.glob(f"*-{os.getpid()}-*"):
                note.unlink()

    @cached_property
    def _folder(self) -> Path:
        return cache.folder() / "parsing"

    @cached_property
    def _earlier_crashes(self) -> Counter[str]:
        crashes = Counter[str]()
        with contextlib.suppress(OSError):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
        for note in self._folder.glob("*-*-*"):
            with contextlib.suppress(OSError, ValueError):
                checksum, process_id, _ = note.name.split("-")
                if note.stat().st_mtime < time.time() - _KEPT_FOR:
                    note.unlink()
                elif not _is_another_live_process(int(process_id)):
                    crashes[checksum] += 1
        return crashes

    def _report(self, grammar: str) -> None:
        if grammar not in self._reported:
            self._reported.add(grammar)
            package = grammar.partition(".")[0]
            self._warn(f"A source file crashed {package} twice, so it is read as plain text until it changes.")


def _is_another_live_process(process_id: int) -> bool:
    import psutil

    return process_id != os.getpid() and psutil.pid_exists(process_id)
