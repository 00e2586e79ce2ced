"""What git ignores: git's own answer if it can give one, else what the ignore files say."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from functools import cache

from kwlsp.base import paths
from kwlsp.pages.reader import Reader

# A repository's config can name programs for git to run. These close the two ways that `ls-files` reaches one:
# the file system monitor, and the fetch of an object that a partial clone lacks.
_LIST = ("-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_PATIENCE = 60  # seconds


def ignoring(reader: Reader) -> Callable[[str], bool]:
    """The test for a path whose folder is not ignored. A folder's own path is given with a final `/`."""
    listed = _listed_by_git(reader)
    if not listed:
        return _by_ignore_files(reader)
    folders = {paths.parent(path) for path in listed}
    listed.update(f"{above}/" for folder in folders for above in (folder, *paths.ancestors(folder, reader.top)))
    return lambda path: paths.composed(path) not in listed and paths.composed(path).rstrip("/") not in listed


def _listed_by_git(reader: Reader) -> set[str]:
    git = shutil.which("git")
    if not git or reader.files.really_inside(paths.real(git)) or not reader.files.node(f"{reader.top}/.git"):
        return set()
    environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS} | _ENVIRONMENT
    try:
        done = subprocess.run(
            [git, "-C", reader.root, *_LIST],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return set()
    return {paths.composed(paths.join(reader.root, name)) for name in os.fsdecode(done.stdout).split("\0") if name}


def _by_ignore_files(reader: Reader) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    @cache
    def specs(folder: str) -> list[tuple[str, GitIgnoreSpec]]:
        """Those that apply in a folder, the one that prevails first."""
        patterns: list[str] = []
        for name in (".git/info/exclude", ".gitignore"):
            file = reader.files.read(paths.join(folder, name))
            for line in file.string.split("\n") if file else ():
                with contextlib.suppress(ValueError, re.error):  # git passes over a malformed pattern
                    GitIgnoreSpec.from_lines([line])
                    patterns.append(line)
        above = specs(paths.parent(folder)) if folder != reader.top else []
        return [(folder, GitIgnoreSpec.from_lines(patterns)), *above] if patterns else above

    def ignored(path: str) -> bool:
        around = specs(paths.parent(path.rstrip("/")))
        verdicts = (spec.check_file(paths.relative(path, folder)).include for folder, spec in around)
        return next((verdict for verdict in verdicts if verdict is not None), False)

    return ignored
