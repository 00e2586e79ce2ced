"""The only way that kwlsp writes into a workspace."""

import contextlib
import os
import stat

from kwlsp.base import paths
from kwlsp.vfs.files import Files

UNFINISHED = ".kwlsp-tmp"  # the suffix of a write that was cut short


def write(files: Files, path: str, data: bytes, before: bytes | None) -> None:
    """Replace a file at once or not at all, keeping its mode and any symlink to it.

    `before` is what it held when it was read; None if it did not exist. Raises an OSError, whose `strerror` says why,
    if that is no longer so or if the file is beyond the boundary.
    """
    real = paths.real(path)
    if not files.really_inside(real):
        raise PermissionError(0, "it is outside the workspace")
    status = os.stat(real) if os.path.lexists(real) else None
    if status and not (stat.S_ISREG(status.st_mode) and os.access(real, os.W_OK)):
        raise PermissionError(0, "it is read-only, or not a regular file")
    os.makedirs(paths.parent(real), exist_ok=True)
    temporary = f"{paths.parent(real)}/.{os.urandom(6).hex()}{UNFINISHED}"
    try:
        with open(temporary, "xb") as file:
            file.write(data)
        if status:
            if hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):
                    os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
        if _content(real) != before:
            raise OSError(0, "it changed since it was read")
        os.replace(temporary, real)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def _content(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
