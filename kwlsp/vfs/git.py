"""Asks git about the files of a repository."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from functools import cached_property

from kwlsp.base import paths
from kwlsp.vfs.files import Files

# A repository's config can name programs for git to run. These close the two ways that the commands here reach one:
# the file system monitor, and the fetch of an object that a partial clone lacks.
_OPTIONS = ("-c", "core.fsmonitor=")
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT = 60  # seconds
_STAGES = (":1", ":2", ":3")  # While a conflict lasts, these name the base, ours and theirs.
_HEADS = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "ORIG_HEAD", "refs/stash")
_RECENT_COMMITS = 50
_OVERLOOKED = re.compile(r"\0[Sa-z] ([^\0]+)")  # `ls-files -v` tags skip-worktree and assume-unchanged files so.


class GitError(Exception):
    """There is a repository, but git cannot answer for it."""


class Tracked:
    """The files that are committed or staged, as git's index listed them at one moment."""

    def __init__(self, folder: str, tagged: str) -> None:
        self._folder = folder
        self._tagged = f"\0{tagged}"

    def __iter__(self) -> Iterator[str]:
        return (paths.join(self._folder, row[2:]) for row in self._tagged.split("\0") if row)

    def __contains__(self, path: str) -> bool:
        """A file with a conflict does not count."""
        return f"\0H {paths.relative(path, self._folder)}\0" in self._tagged or path in self.overlooked

    @cached_property
    def overlooked(self) -> frozenset[str]:
        """The files whose changes git was told not to notice. Those that a sparse checkout lacks are among them."""
        return frozenset(paths.join(self._folder, name) for name in _OVERLOOKED.findall(self._tagged))


class Git:
    """Answers for the files below one folder. Outside a repository it lists nothing. It can be sent to a worker."""

    def __init__(self, files: Files, folder: str) -> None:
        self._folder = folder
        store = paths.join(paths.repository(folder) or folder, ".git")
        self.has_repository = os.path.isfile(store) or os.path.exists(f"{store}/HEAD")
        self._program = shutil.which("git")
        # A `git` inside the workspace is the repository's own program, and is never run.
        if self._program and files.really_inside(paths.real(self._program)):
            self._program = None

    def tracked(self) -> Tracked:
        return Tracked(self._folder, os.fsdecode(self._run("ls-files", "-z", "-v")))

    def untracked(self) -> list[str]:
        """Return the files that are neither tracked nor ignored."""
        listed = self._run("ls-files", "-z", "--others", "--exclude-standard")
        return [paths.join(self._folder, name) for name in os.fsdecode(listed).split("\0") if name]

    def blob_ids(self) -> dict[str, str]:
        """Return the id of the content that is committed or staged for each file."""
        rows = (row.partition("\t") for row in os.fsdecode(self._run("ls-files", "-z", "--stage")).split("\0") if row)
        return {paths.composed(paths.join(self._folder, name)): fields.split()[1] for fields, _, name in rows}

    def filtered(self, files: Iterable[str]) -> set[str]:
        """Return those of the files that git stores through a filter, such as git-crypt's."""
        names = "".join(f"{paths.relative(path, self._folder)}\0" for path in files)
        fields = os.fsdecode(self._run("check-attr", "-z", "--stdin", "filter", given=names)).split("\0")
        states = zip(fields[::3], fields[2::3], strict=False)
        return {paths.join(self._folder, name) for name, state in states if state not in ("unspecified", "unset")}

    def staged(self, files: list[str]) -> list[bytes | None]:
        """Return what git's index has for each of the files."""
        names = "".join(f":0:./{paths.relative(path, self._folder)}\n" for path in files)
        return list(_blobs(self._run("cat-file", "--batch", given=names))) if files else []

    @cached_property
    def users_ignore_file(self) -> str:
        """The path of the ignore file that holds in all of the user's repositories."""
        default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git", "ignore")
        printed = self._run("config", "--type=path", "--default", default, "core.excludesFile")
        return os.path.join(self._folder, os.fsdecode(printed).strip())

    def versions(self, path: str, only_merged: bool) -> set[bytes]:
        """Return what a file held in the recent commits, or only in those that a recent merge may have joined."""
        commits = {commit for family in self._recent if len(family) > 2 or not only_merged for commit in family}
        relative = paths.relative(path, self._folder)
        names = "".join(f"{revision}:./{relative}\n" for revision in (*_STAGES, *_HEADS, *commits))
        return {blob for blob in _blobs(self._run("cat-file", "--batch", given=names)) if blob is not None}

    @cached_property
    def _recent(self) -> list[list[str]]:
        """Each recent commit, followed by its parents."""
        listed = self._run("rev-list", "--parents", "--ignore-missing", f"--max-count={_RECENT_COMMITS}", *_HEADS, "--")
        return [line.split() for line in listed.decode().splitlines()]

    def _run(self, *arguments: str, given: str = "") -> bytes:
        if not self.has_repository:
            return b""
        if not self._program:
            raise GitError("git is not installed, or is not on the PATH")
        environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS} | _ENVIRONMENT
        command = [self._program, "-C", paths.native(self._folder), *_OPTIONS, *arguments]
        try:
            process = subprocess.run(
                command, env=environment, input=os.fsencode(given), capture_output=True, timeout=_TIMEOUT, check=False
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise GitError(f"git could not be run: {error}") from error
        if process.returncode:
            said = process.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise GitError(f"`git {arguments[0]}` failed: {said}")
        return process.stdout


def _blobs(output: bytes) -> Iterator[bytes | None]:
    """Read what `git cat-file --batch` prints: for each object a line that ends with its size, and its content."""
    stream = io.BytesIO(output)
    while header := stream.readline():
        last = header.rpartition(b" ")[2].strip()
        yield stream.read(int(last) + 1)[:-1] if last.isdigit() else None
