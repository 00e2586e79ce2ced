"""Keeps the index in a file of the user's cache folder, and falls back on memory when that fails."""

import contextlib
import logging
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from kwlsp.index import store
from kwlsp.index.pool import PoolClosedError
from kwlsp.vfs.disk import MAX_FILE_SIZE, digest, read_file

# A damaged or unusable file raises these, from SQLite itself or from unpacking what it returned.
DAMAGE = (sqlite3.Error, zlib.error, UnicodeDecodeError)

_UNUSED_SECONDS = 30 * 24 * 3600
_STALLED_SECONDS = 20.0
_REPLACE_AGAIN_SECONDS = 60.0  # A file that fails again within this time is given up.

log = logging.getLogger(__name__)


class Cache:
    """The index's connections. A file that fails is replaced once, and after that by memory."""

    def __init__(self, identity: object, notify: Callable[[str], None]) -> None:
        name = digest(repr((identity, code_checksum(), store.has_fts5())))
        self.path: Path | None = folder() / f"index-{name:016x}.sqlite"
        self.replacements = 0  # It counts the times that the store was replaced.
        self._notify = notify
        self._lock = threading.RLock()
        self._replaced_at = -float("inf")
        self._inode = 0
        self.reader: store.Database
        self.scanner: store.Database  # Queries that go through a whole table use this, so that no lookup waits for one.
        self.writer: store.Database
        try:
            self._open()
        except (OSError, *DAMAGE) as error:
            self.recover(error, self.replacements)
        log.info("the index is in %s", self.path or "memory")

    def recover(self, error: BaseException, replacements: int) -> None:
        """Start again with an empty index, unless another thread has done so since `replacements`."""
        with self._lock:
            if replacements != self.replacements:
                return
            self.replacements += 1
            path = self.path
            if path and _is_damage(error) and time.monotonic() > self._replaced_at + _REPLACE_AGAIN_SECONDS:
                self._replaced_at = time.monotonic()
                with contextlib.suppress(OSError, *DAMAGE):
                    self._drop()
                    self._open()
                    self._notify(f"The index in {path.parent} was unusable ({error}), and is being rebuilt.")
                    return
            self.path = None
            self.reader = self.scanner = self.writer = store.connect(store.MEMORY)
            if path:
                self._notify(
                    f"The index cannot be kept in {path.parent} ({error}), so it stays in memory. "
                    "Set KWLSP_CACHE_DIR to a writable folder with free space."
                )

    def check_present(self) -> None:
        if self.path and not (self.path.exists() and self.path.stat().st_ino == self._inode):
            raise sqlite3.DatabaseError("it was deleted")

    @contextlib.contextmanager
    def lock_stage(self, stage: str, is_closed: Callable[[], bool]) -> Iterator[None]:
        """Wait until no other process is writing this stage, and keep the others out of it."""
        from filelock import FileLock, Timeout

        if self.path is None:
            yield
            return
        lock = FileLock(f"{self.path}-{stage}.lock")
        last_version, last_written_at = None, time.monotonic()
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2)
            except Timeout:
                if is_closed():
                    raise PoolClosedError from None
                version = self.writer.execute("PRAGMA data_version").fetchone()
                if version != last_version:
                    last_version, last_written_at = version, time.monotonic()
                elif time.monotonic() > last_written_at + _STALLED_SECONDS:
                    raise TimeoutError("another kwlsp holds it and makes no progress") from None
        try:
            yield
        finally:
            lock.release()

    def close(self) -> None:
        for name in ("reader", "scanner", "writer"):
            if db := getattr(self, name, None):
                db.close()

    def _open(self) -> None:
        assert self.path
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            _prune(self.path.parent)
        self.writer = store.connect(str(self.path))
        # Rows go all over the tables, so the writer gets 32 MB of page cache, which each commit frees.
        self.writer.execute("PRAGMA cache_size = -32000")
        self.writer.execute("PRAGMA wal_autocheckpoint = 16000")  # SQLite's checkpoint is put off until the work ends.
        self.reader, self.scanner = store.connect(str(self.path)), store.connect(str(self.path))
        os.utime(self.path)  # This tells `_prune` that the file is in use.
        self._inode = self.path.stat().st_ino

    def _drop(self) -> None:
        assert self.path
        if os.name == "nt":  # Other systems let another thread finish its query on the deleted file.
            self.close()
        for file in self.path.parent.glob(f"{self.path.name}*"):
            file.unlink(missing_ok=True)


def folder() -> Path:
    if chosen := os.environ.get("KWLSP_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("kwlsp", appauthor=False)


@cache
def code_checksum() -> int:
    """Return a checksum of kwlsp's own code. It names the index, so new code never reads what old code stored."""
    checksum = store.VERSION
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(names):
            if name.endswith((".py", ".scm")):
                checksum = zlib.crc32(read_file(os.path.join(folder, name), MAX_FILE_SIZE)[0], checksum)
    return checksum


def _is_damage(error: BaseException) -> bool:
    """Return whether a new file would help. It would not on a full, read-only or locked disk."""
    name = getattr(error, "sqlite_errorname", "")
    hopeless = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_BUSY", "SQLITE_IOERR_WRITE", "SQLITE_PERM")
    return not isinstance(error, OSError) and (name == "SQLITE_READONLY_DBMOVED" or not name.startswith(hopeless))


def _prune(folder: Path) -> None:
    """Delete the indexes that have long been unused, with the files that are named after them."""
    for index in folder.glob(f"index-{'[0-9a-f]' * 16}.sqlite"):
        with contextlib.suppress(OSError):
            if index.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                for file in folder.glob(f"{index.name}*"):
                    file.unlink()
