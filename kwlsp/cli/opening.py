"""Turns `--root` into a workspace, and a file argument into a path in it."""

import os
from argparse import ArgumentParser, Namespace

from kwlsp.base import paths, settings
from kwlsp.cli.terminal import ProgressBar, UsageError, complain, shown_path
from kwlsp.index.listener import Listener
from kwlsp.vfs.disk import UnreadableError
from kwlsp.vfs.files import File
from kwlsp.vfs.tree import repository
from kwlsp.workspace.workspace import Workspace


def workspace_arguments(parser: ArgumentParser, formats: tuple[str, ...] = ("text", "json")) -> None:
    default = "the enclosing git repository, else the current folder"
    parser.add_argument("--root", metavar="DIR", help=f"the workspace (default: {default})")
    parser.add_argument("--format", choices=formats, default="text", help="the output (default: text)")


def open_workspace(options: Namespace) -> Workspace:
    """Open the workspace with its settings. Use the result in a `with` block."""
    here = paths.absolute(os.curdir)
    root = paths.absolute(options.root) if options.root else repository(here) or here
    if not os.path.isdir(root):
        problem = "is not a folder" if os.path.exists(root) else "does not exist"
        raise UsageError(f"the root {options.root} {problem}; give --root the folder of a repository")
    loaded = settings.load(root)
    if loaded.unreadable:  # Without the settings, a command might change files that they exclude.
        raise UsageError("; ".join(loaded.problems))
    for problem in loaded.problems:
        complain(problem)
    bar = ProgressBar()
    listener = Listener(
        lambda progress: bar.update(f"Reading: {progress.stage}", progress.done, progress.total), bar.clear, complain
    )
    return Workspace(root, loaded.settings, listener)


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
    if any(map(os.path.lexists, candidates)):
        raise UsageError(f"{argument} is outside the workspace {workspace.root}; give --root a folder that holds it")
    raise UsageError(f"{argument} does not exist; give a path from the current folder or from {workspace.root}")


def keyword_file(workspace: Workspace, argument: str) -> File:
    path = named_path(workspace, argument)
    try:
        file = workspace.files.require(path)
    except UnreadableError as error:
        raise UsageError(f"{shown_path(path)} cannot be read: {error}") from error
    if workspace.keywords(file) is None:
        raise UsageError(f"{shown_path(path)} is not a keyword file; give a *_kw.md, sub.md or keywords.md")
    return file
