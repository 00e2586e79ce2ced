"""The only code that changes a workspace. Ruff's `banned-api` and `tests/test_one_writer.py` keep it so."""

import contextlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from time import sleep

from kwlsp.base import paths
from kwlsp.vfs.disk import digest
from kwlsp.vfs.files import Files

UNFINISHED = ".kwlsp-tmp"  # The suffix of a file that is still being written, or that a killed run left.

_RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3, 0.5, 0.5)  # seconds
_COPYFILE_ACL_AND_XATTR = 1 | 4  # These flags are from macOS's <copyfile.h>.


class WriteRefusedError(OSError):
    """The file was left as it is, and `strerror` says why."""

    def __init__(self, reason: str) -> None:
        super().__init__(0, reason)


def write(files: Files, path: str, data: bytes, before: bytes | None) -> None:
    """Replace a file whole or not at all, keeping its mode, its extended attributes and any symlink to it.

    `before` is what the file held when it was read, or None if it did not exist. An OSError says why nothing changed.
    """
    real = paths.real(path)
    if not files.really_inside(real):
        raise WriteRefusedError("it leads outside the workspace")
    status = os.stat(real) if os.path.lexists(real) else None
    if status and not (stat.S_ISREG(status.st_mode) and os.access(real, os.W_OK)):
        raise WriteRefusedError("it is read-only, or not a regular file")
    if status and status.st_nlink > 1:
        raise WriteRefusedError(f"it has {status.st_nlink} hard links, which replacing it would split")
    os.makedirs(paths.native(paths.parent(real)), exist_ok=True)
    temporary = paths.join(paths.parent(real), f".{os.urandom(6).hex()}{UNFINISHED}")
    try:
        with open(temporary, "xb") as file:
            if status:  # The permissions come first, so that private text is never open to others.
                _copy_metadata(real, temporary, status)
            file.write(data)
        _retry_while_open(lambda: _replace_if_unchanged(temporary, real, before))
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def remove_file(files: Files, path: str, top: str) -> None:
    """Remove a file, and then each folder up to `top` that this leaves empty."""
    if not files.really_inside(paths.real(paths.parent(path))):
        raise WriteRefusedError("it leads outside the workspace")
    _retry_while_open(lambda: os.unlink(path))
    with contextlib.suppress(OSError):
        for folder in paths.ancestors(path, top):
            os.rmdir(paths.native(folder))


def respell_folder(files: Files, folder: str, spelling: str) -> None:
    """Change the letter case of a folder's name, on a disk where both spellings name that folder."""
    if not (files.really_inside(paths.real(folder)) and os.path.samefile(folder, spelling)):
        raise WriteRefusedError("it leads outside the workspace, or another folder has that name")
    # Some disks do nothing when the new name differs only in case, so the folder goes by way of a third name.
    between = f"{spelling}.{os.urandom(3).hex()}"
    _retry_while_open(lambda: os.rename(folder, between))
    try:
        _retry_while_open(lambda: os.rename(between, spelling))
    except BaseException:
        os.rename(between, folder)
        raise


def remove_unfinished(candidates: Iterable[str]) -> None:
    """Remove the temporary files among `candidates`. Hold `exclusive`, or they may belong to a run that is alive."""
    for path in candidates:
        if path.endswith(UNFINISHED):
            with contextlib.suppress(OSError):
                os.unlink(path)


@contextlib.contextmanager
def exclusive(top: str, notify: Callable[[str], None]) -> Iterator[None]:
    """Wait until no other run writes to the repository `top`. The system frees the lock of a run that is killed."""
    import tempfile

    from filelock import FileLock, Timeout

    # The lock lies outside the repository, and each user has their own, as none may open another's.
    owner = digest(f"{os.path.expanduser('~')}\n{paths.real(top)}")
    lock = FileLock(os.path.join(tempfile.gettempdir(), f"kwlsp-{owner:016x}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        notify(f"waiting for another kwlsp that is writing to {top}")
        lock.acquire()
    try:
        yield
    finally:
        # A run that is waiting sees that its file was removed, and makes a new one. On Windows, releasing removes it.
        with contextlib.suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


def _retry_while_open(change: Callable[[], None]) -> None:
    """Windows refuses to change a file that another program has open, as a virus scanner often does for a moment."""
    if os.name != "nt":
        change()
        return
    for delay in _RETRY_DELAYS:
        try:
            change()
            return
        except PermissionError:
            sleep(delay)
    raise WriteRefusedError("another program has it open, or you may not change it")


def _replace_if_unchanged(temporary: str, path: str, before: bytes | None) -> None:
    if _content(path) != before:
        raise WriteRefusedError("it changed since it was read")
    os.replace(temporary, path)


def _copy_metadata(source: str, copy: str, status: os.stat_result) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(PermissionError):  # Only the superuser may give a file away.
            os.chown(copy, status.st_uid, status.st_gid)
    try:
        _copy_extended_attributes(source, copy)
    except OSError as error:
        raise WriteRefusedError(f"its extended attributes cannot be kept ({error.strerror})") from error
    os.chmod(copy, stat.S_IMODE(status.st_mode))


def _copy_extended_attributes(source: str, copy: str) -> None:
    """`shutil.copystat` would drop in silence those that it may not set, and it copies none on macOS."""
    if sys.platform == "linux":
        wanted, present = _extended_attributes(source), _extended_attributes(copy)
        for name, value in wanted.items() - present.items():
            os.setxattr(copy, name, value)
    elif sys.platform == "darwin":
        import ctypes

        libc = ctypes.CDLL(None, use_errno=True)
        if libc.copyfile(os.fsencode(source), os.fsencode(copy), None, _COPYFILE_ACL_AND_XATTR) < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


if sys.platform == "linux":

    def _extended_attributes(path: str) -> dict[str, bytes]:
        try:
            names = os.listxattr(path)
        except OSError:  # This file system has none.
            return {}
        return {name: os.getxattr(path, name) for name in names}


def _content(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
