"""Decides what may be quoted of a file. The generator, the command line and MCP all ask here.

A page is committed and published, and an answer may go to a log or to another company's model. Every text that this
module returns is as long as the file's own, so a span of the file is a span of it too.
"""

import contextlib
import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from kwlsp.base import paths
from kwlsp.book.mark import text_sum
from kwlsp.pages.reader import Reader
from kwlsp.source.languages import Language, language_of
from kwlsp.source.redaction import redactor
from kwlsp.source.secrets import blank_except, has_secret_name, masked
from kwlsp.vfs.files import File, Files
from kwlsp.vfs.git import Git, GitError, Tracked
from kwlsp.vfs.git_files import attribute, ignored_by_files

SECRET = "it looks like a secret"
FILTERED = "git stores it through a filter, which may encrypt it"
OVERLOOKED = "it has changes that git was told to overlook"


def looks_secret(relative: str) -> bool:
    """Code such as `secrets.py` only handles secrets, and is masked like any other."""
    language = language_of(relative)
    return (not language or language.is_data) and has_secret_name(relative)


def for_page(file: File) -> str:
    """Return the text that a file's pages are made of. Of data, that is only its keys."""
    language = language_of(file.path, file.string)
    return file.parsed(_names_only if language and language.is_data else _redacted, language)


def copy_for_page(file: File, subject_sum: str) -> str:
    """Return the copy that a docs page embeds. Data has none. `subject_sum` is the checksum of `for_page(file)`."""
    language = language_of(file.path, file.string)
    if language and language.is_data:
        return ""
    text = file.string if text_sum(file.string) == subject_sum else for_page(file)
    return redactor(language).copy(text) if language else text


def manifest_value(value: str) -> str:
    """Return what a page may quote of a package's description, name or command. No other value of data is quoted."""
    return masked(value)


def for_answer(reader: Reader, file: File) -> str:
    """Return the text that an answer may quote. Of a private file, that is only the names that it declares."""
    chain, origin = reader.chain(file.path), reader.source_of(file.path)
    language = origin.language if origin else None
    withheld = is_private(reader, file.path) or bool(chain and chain.origin and is_private(reader, chain.origin))
    if not origin or not origin.is_copy:
        return file.parsed(_names_only if withheld else _redacted, language)
    # Another generator, or an earlier release, may have copied the source as it was.
    redact = _names_only if withheld else _redacted
    page, copy = file.parsed(redact, None), redact(File(origin.path, origin.string, 0), language)
    return page[: origin.start] + copy + page[origin.start + len(copy) :]


def comment_for_answer(reader: Reader, origin: str, comment: str) -> str:
    """Redact a doc comment that the index has kept. One in a data file may stand beside a password."""
    if is_private(reader, origin):
        return ""
    language = language_of(origin)
    file = reader.files.read(origin) if language and language.is_data else None
    return "" if file and for_answer(reader, file) != file.string else masked(comment)


def _redacted(file: File, language: Language | None) -> str:
    return redactor(language).redacted(file.string) if language else masked(file.string)


def _names_only(file: File, language: Language | None) -> str:
    return redactor(language).names_only(file.string) if language else blank_except(file.string, [])


def is_private(reader: Reader, path: str) -> bool:
    """Whether a file looks secret, or is one whose text git would not show to others. A page is neither."""
    return reader.once(("private", path), lambda: not reader.kind(path) and _is_private(reader, path))


def _is_private(reader: Reader, path: str) -> bool:
    if looks_secret(paths.relative(path, reader.top)):
        return True
    top = paths.repository(paths.parent(path)) or reader.top
    return reader.once(("repository", top), lambda: _Repository(reader.files, top)).hides(path)


class _Repository:
    """Tells which files git would not show to others. It keeps what it has read, so it serves one revision."""

    def __init__(self, files: Files, top: str) -> None:
        self._files = files
        self._top = top
        self._is_filtered = attribute(files, top, "filter")
        self._git: Git | None = None
        self._tracked: Tracked | None = None
        with contextlib.suppress(GitError, OSError):  # The repository's own ignore files must do then.
            self._git, self._tracked = _ask_git(files.boundary, top, _state(top))

    def hides(self, path: str) -> bool:
        if self._is_filtered(path):
            return True
        if self._tracked is not None and path in self._tracked:
            return path in self._tracked.overlooked
        return self._is_ignored(path)

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool]:
        users = ""
        with contextlib.suppress(GitError, OSError):
            users = Path(self._git.users_ignore_file).read_text("utf-8", "replace") if self._git else ""
        return ignored_by_files(self._files, self._top, users.splitlines())


@lru_cache(maxsize=8)
def _ask_git(boundary: tuple[str, ...], top: str, _state: object) -> tuple[Git, Tracked]:
    git = Git(Files(boundary), top)
    return git, git.tracked()


def _state(top: str) -> object:
    """Return what changes whenever git's index or configuration does."""
    store = Path(paths.native(top), ".git")
    if store.is_file():  # A worktree or a submodule keeps them elsewhere.
        store = store.parent / os.fsdecode(store.read_bytes()).removeprefix("gitdir:").strip()
    statuses = (each.stat() for each in (store / "index", store / "config") if each.exists())
    return tuple((status.st_ino, status.st_mtime_ns, status.st_size) for status in statuses)
