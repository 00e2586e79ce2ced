"""Paths and URIs.

Everywhere in kwlsp a path is an absolute, normalised string with `/` between its parts, on Windows too (`C:/w/x`).
No folder but `/` ends with a slash, so the top of a drive is `C:`. The system is given `native(folder)`.
"""

import os
import posixpath
import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote, unquote

from kwlsp.base.regexes import lazy_regex

_DRIVE = lazy_regex(r"/?([A-Za-z]):(?=/|$)")
_FILE_URI = lazy_regex(r"file:(?://([^/]*))?(.*)", re.IGNORECASE | re.DOTALL)


def absolute(written: str | os.PathLike[str], folder: str = "") -> str:
    """The path for what the user or the operating system wrote, starting at `folder` or else at the current one."""
    path = os.path.abspath(os.path.join(native(folder), written))
    return _upper_drive(path.replace(os.sep, "/").rstrip("/")) if os.name == "nt" else path


def native(path: str) -> str:
    """The path as the system needs it. To Windows, `C:` without a slash means the current folder on that drive."""
    return path + "/" if os.name == "nt" and path.endswith(":") else path


def real(path: str) -> str:
    """The path with every symlink followed."""
    return absolute(os.path.realpath(native(path)))


def join(folder: str, relative: str) -> str:
    path = f"{folder.rstrip('/')}/{relative}"
    if "/." in path or "//" in path or path.endswith("/"):
        return posixpath.normpath(path)
    return path


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def name(path: str) -> str:
    return path.rpartition("/")[2]


def ancestors(path: str, top: str) -> list[str]:
    """The folders around `path`, nearest first, as far as `top`."""
    folders = []
    while path != top and within(path, top):
        path = parent(path)
        folders.append(path)
    return folders


def repository(folder: str) -> str | None:
    """The git repository around a folder."""
    top = up_to_repository(folder)[-1]
    return top if _has_git(top) else None


def up_to_repository(folder: str) -> list[str]:
    """A folder and those around it, as far as its git repository or else the top of the disk."""
    folders = [folder]
    while not _has_git(folder) and (above := absolute(os.pardir, folder)) != folder:
        folders.append(folder := above)
    return folders


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    if path.startswith(folder + "/"):
        return path[len(folder) + 1 :]
    there, here = path.rstrip("/").split("/"), folder.rstrip("/").split("/")
    shared = _common_length(there, here)
    return "/".join([".."] * (len(here) - shared) + there[shared:]) or "."


def distance(path: str, other: str) -> tuple[int, int]:
    """How far apart two files are: folders up from `other`, then folders down to `path`."""
    there, here = path.split("/"), other.split("/")
    shared = _common_length(there, here)
    return len(here) - shared, len(there) - shared


def composed(path: str) -> str:
    """The path in Unicode's composed form, as macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", path)


def from_uri(uri: str, windows: bool = os.name == "nt") -> str | None:
    """The path of a `file:` URI; None for any other scheme."""
    match = _FILE_URI.fullmatch(uri)
    if not match:
        return None
    host, path = match[1], unquote(match[2], errors="surrogateescape")
    if windows:
        path = _upper_drive(path.replace("\\", "/"))
    if host and host != "localhost":
        path = f"//{host}{path}"
    return posixpath.normpath(path or "/")


@lru_cache(maxsize=4096)
def to_uri(path: str) -> str:
    quoted = quote(native(path), safe="/:" if _DRIVE.match(path) else "/", errors="surrogateescape")
    if path.startswith("//"):
        return f"file:{quoted}"
    return f"file:///{quoted.removeprefix('/')}"


def _has_git(folder: str) -> bool:
    return os.path.lexists(join(folder, ".git"))


def _upper_drive(path: str) -> str:
    match = _DRIVE.match(path)
    return f"{match[1].upper()}:{path[match.end() :]}" if match else path


def _common_length(these: list[str], those: list[str]) -> int:
    """How many leading parts two paths share."""
    for count, (this, that) in enumerate(zip(these, those, strict=False)):
        if this != that:
            return count
    return min(len(these), len(those))
