"""Turns `--root` into a workspace."""

import os
from argparse import ArgumentParser, Namespace

from kwlsp.base import paths, settings
from kwlsp.base.errors import UsageError
from kwlsp.cli.terminal import ProgressBar, complain
from kwlsp.index.listener import Listener
from kwlsp.workspace.workspace import Workspace


def root_argument(parser: ArgumentParser) -> None:
    default = "the enclosing git repository, else the current folder"
    parser.add_argument("--root", metavar="DIR", help=f"the workspace (default: {default})")


def workspace_arguments(parser: ArgumentParser, formats: tuple[str, ...] = ("text", "json")) -> None:
    root_argument(parser)
    parser.add_argument("--format", choices=formats, default="text", help="the output (default: text)")


def chosen_root(options: Namespace) -> str:
    here = paths.absolute(os.curdir)
    root = paths.absolute(options.root) if options.root else paths.repository(here) or here
    if not os.path.isdir(root):
        problem = "is not a folder" if os.path.exists(root) else "does not exist"
        raise UsageError(f"the root {options.root} {problem}; give --root the folder of a repository")
    return root


def root_settings(root: str) -> settings.Settings:
    loaded = settings.load(root)
    if loaded.unreadable:  # Without the settings, a command might change files that they exclude.
        raise UsageError("; ".join(loaded.problems))
    for problem in loaded.problems:
        complain(problem)
    return loaded


def open_workspace(options: Namespace) -> Workspace:
    """Open the workspace with its settings. Use the result in a `with` block."""
    root = chosen_root(options)
    bar = ProgressBar()
    listener = Listener(
        lambda progress: bar.update(f"Reading: {progress.stage}", progress.done, progress.total), bar.clear, complain
    )
    return Workspace(root, root_settings(root), listener)
