"""Turns arguments into files and values. A bad one raises a `UsageError` that names the remedy."""

import os
from collections.abc import Collection, Iterable

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import unknown
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_NO_LIMIT = 10**9


def require_book(workspace: Workspace) -> None:
    if not workspace.index.has_book():
        excluded = " that `exclude` leaves in" if workspace.settings.exclude else ""
        raise UsageError(
            f"{workspace.root} has no keyword file (*_kw.md){excluded}; "
            "give --root another folder, or write a book with `kwlsp generate`"
        )


def named_path(workspace: Workspace, argument: str) -> str:
    """Return the existing file or folder that an argument names, from the current folder or from the root."""
    candidates = [paths.absolute(argument), paths.absolute(argument, workspace.root)]
    # The current folder comes with its symlinks followed, and the root as it was typed.
    real_root = paths.real(workspace.root)
    if paths.within(candidates[0], real_root):
        candidates[0] = paths.join(workspace.root, paths.relative(candidates[0], real_root))
    for path in candidates:
        if spelt := workspace.files.spelling(path, any_case=os.path.lexists(path)):
            return spelt
    if not any(map(workspace.files.inside, candidates)) or any(map(os.path.lexists, candidates)):
        raise UsageError(f"{argument} is outside the workspace {workspace.root}; give --root a folder that holds it")
    raise UsageError(f"{argument} does not exist; give a path from the current folder or from {workspace.root}")


def named_file(workspace: Workspace, argument: str) -> File:
    try:
        return workspace.files.require(named_path(workspace, argument))
    except UnreadableError as error:
        raise UsageError(f"{argument} cannot be read: {error}; give a source file or a page") from error


def keyword_file(workspace: Workspace, argument: str) -> File:
    file = named_file(workspace, argument)
    if workspace.keywords(file) is None:
        raise UsageError(f"{argument} is not a keyword file; give a *_kw.md, sub.md or keywords.md")
    return file


def listed_values(what: str, lists: Iterable[str] | None, valid: Collection[str]) -> list[str]:
    """Return the values of an option that may be repeated, and may hold several with commas between them."""
    values = ",".join(lists or ()).replace(",", " ").split()
    for value in values:
        if value not in valid:
            raise UsageError(unknown(what, value, valid))
    return values


def result_limit(given: int) -> int:
    """A limit of 0 asks for all results."""
    if given < 0:
        raise UsageError(f"--limit must be 0 or more, not {given}")
    return min(given or _NO_LIMIT, _NO_LIMIT)
