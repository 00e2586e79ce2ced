"""Asks git what it ignores, and for the earlier versions of a page."""

import hashlib
import io
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from kwlsp.base import paths
from kwlsp.pages.reader import Reader
from kwlsp.vfs.git_files import ignored_by_files

# A repository's config can name programs for git to run. These close the two ways that the commands here reach one:
# the file system monitor, and the fetch of an object that a partial clone lacks.
_OPTIONS = ("-c", "core.fsmonitor=")
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT = 60  # seconds
_STAGES = (":1", ":2", ":3")  # While a conflict lasts, these name the base, ours and theirs.
_HEADS = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "ORIG_HEAD", "refs/stash")
_RECENT_COMMITS = 50


class Git:
    """Without git or a repository, every command prints nothing. It can be sent to a worker."""

    def __init__(self, reader: Reader) -> None:
        self._root = reader.root
        self._program = shutil.which("git") if reader.files.node(f"{reader.top}/.git") else None
        # A `git` inside the workspace is the repository's own program, and is never run.
        if self._program and reader.files.really_inside(paths.real(self._program)):
            self._program = None

    def files(self, tracked_only: bool) -> list[str]:
        """Return the files that are committed or staged and, if wanted, the untracked ones that are not ignored."""
        listed = self._run("ls-files", "-z", "--cached", *(() if tracked_only else ("--others", "--exclude-standard")))
        return [paths.join(self._root, name) for name in os.fsdecode(listed).split("\0") if name]

    def versions(self, path: str, only_merged: bool) -> set[bytes]:
        """Return what a file held in the recent commits, or only in those that a recent merge may have joined."""
        commits = {commit for family in self._recent if len(family) > 2 or not only_merged for commit in family}
        relative = paths.relative(path, self._root)
        names = "".join(f"{revision}:./{relative}\n" for revision in (*_STAGES, *_HEADS, *commits))
        return set(_blobs(self._run("cat-file", "--batch", given=os.fsencode(names))))

    def blob_ids(self) -> dict[str, str]:
        """Return the id of the content that is committed or staged for each file."""
        rows = (row.partition("\t") for row in os.fsdecode(self._run("ls-files", "-z", "--stage")).split("\0") if row)
        return {paths.composed(paths.join(self._root, name)): fields.split()[1] for fields, _, name in rows}

    @cached_property
    def _recent(self) -> list[list[str]]:
        """Each recent commit, followed by its parents."""
        listed = self._run("rev-list", "--parents", "--ignore-missing", f"--max-count={_RECENT_COMMITS}", *_HEADS, "--")
        return [line.split() for line in listed.decode().splitlines()]

    def _run(self, *arguments: str, given: bytes = b"") -> bytes:
        if not self._program:
            return b""
        environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS} | _ENVIRONMENT
        command = [self._program, "-C", paths.native(self._root), *_OPTIONS, *arguments]
        try:
            process = subprocess.run(
                command, env=environment, input=given, capture_output=True, timeout=_TIMEOUT, check=True
            )
        except (OSError, subprocess.SubprocessError):
            return b""
        return process.stdout


def ignoring(reader: Reader, tracked_only: bool = False) -> Callable[[str], bool]:
    """Return a test of whether a path is ignored. Give a folder with a final `/`, and test it before its files.

    With `tracked_only`, a file that has not been added to git counts as ignored.
    """
    listed = {paths.composed(path) for path in _as_on_disk(reader, Git(reader).files(tracked_only))}
    if not listed:
        return ignored_by_files(reader.files, reader.top)
    folders = {paths.parent(path) for path in listed}
    listed.update(f"{above}/" for folder in folders for above in (folder, *paths.ancestors(folder, reader.top)))
    return lambda path: paths.composed(path) not in listed and paths.composed(path).rstrip("/") not in listed


def _as_on_disk(reader: Reader, listed: Iterable[str]) -> Iterator[str]:
    """Where the disk ignores case, git goes on listing `Lib/a.py` after `Lib` is renamed `lib`."""
    files = reader.files
    for path in listed:
        is_respelled = not files.node(path) and os.path.lexists(path)
        yield (files.spelling(path, any_case=True) or path) if is_respelled else path


def unrecoverable(reader: Reader, files: Iterable[str]) -> list[str]:
    """Return the files whose present content git does not hold. `git status` would run the repository's filters."""
    blob_ids = Git(reader).blob_ids()

    def is_stored(path: str) -> bool:
        blob_id = blob_ids.get(paths.composed(path), "")
        data = reader.files.data(path) if blob_id else b""
        algorithm = "sha1" if len(blob_id) == 40 else "sha256"
        contents = (data, data.replace(b"\r\n", b"\n"))  # Git may convert line ends when it checks a file out.
        return any(hashlib.new(algorithm, b"blob %d\0%b" % (len(it), it)).hexdigest() == blob_id for it in contents)

    return [path for path in files if not is_stored(path)]


def _blobs(output: bytes) -> Iterator[bytes]:
    """Read what `git cat-file --batch` prints: for each object a line that ends with its size, and its content."""
    stream = io.BytesIO(output)
    while header := stream.readline():
        last = header.rpartition(b" ")[2].strip()
        if last.isdigit():
            yield stream.read(int(last) + 1)[:-1]
