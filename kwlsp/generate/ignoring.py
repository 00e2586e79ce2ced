"""Finds what git ignores. It asks git if it can, and otherwise reads the ignore files."""

import os
import shutil
import subprocess
from collections.abc import Callable
from functools import cache

from kwlsp.base import paths
from kwlsp.pages.reader import Reader
from kwlsp.vfs.gitignore import GitIgnore

# A repository's config can name programs for git to run. These close the two ways that `ls-files` reaches one:
# the file system monitor, and the fetch of an object that a partial clone lacks.
_LIST = ("-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT = 60  # seconds


def ignoring(reader: Reader) -> Callable[[str], bool]:
    """Return a test of whether a path is ignored. Give a folder with a final `/`, and test it before its files."""
    listed = _listed_by_git(reader)
    if not listed:
        return _by_ignore_files(reader)
    folders = {paths.parent(path) for path in listed}
    listed.update(f"{above}/" for folder in folders for above in (folder, *paths.ancestors(folder, reader.top)))
    return lambda path: paths.composed(path) not in listed and paths.composed(path).rstrip("/") not in listed


def _listed_by_git(reader: Reader) -> set[str]:
    git = shutil.which("git")
    # A `git` inside the workspace is the repository's own program, and is never run.
    if not git or reader.files.really_inside(paths.real(git)) or not reader.files.node(f"{reader.top}/.git"):
        return set()
    environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS} | _ENVIRONMENT
    try:
        process = subprocess.run(
            [git, "-C", reader.root, *_LIST],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return set()
    return {paths.composed(paths.join(reader.root, name)) for name in os.fsdecode(process.stdout).split("\0") if name}


def _by_ignore_files(reader: Reader) -> Callable[[str], bool]:
    @cache
    def specs(folder: str) -> list[tuple[str, GitIgnore]]:
        """Return the patterns that apply in a folder, innermost first, because those prevail."""
        patterns: list[str] = []
        for name in (".git/info/exclude", ".gitignore"):
            file = reader.files.read(paths.join(folder, name))
            if file:
                patterns += file.string.split("\n")
        above = specs(paths.parent(folder)) if folder != reader.top else []
        return [(folder, GitIgnore(patterns)), *above] if patterns else above

    def ignored(path: str) -> bool:
        applicable = specs(paths.parent(path.rstrip("/")))
        verdicts = (spec.ignores(paths.relative(path, folder)) for folder, spec in applicable)
        return next((verdict for verdict in verdicts if verdict is not None), False)

    return ignored
