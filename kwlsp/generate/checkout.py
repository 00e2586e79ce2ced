"""What git says of the files that a run might document. The run stops if git cannot say."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from kwlsp.base import paths
from kwlsp.generate.book import page_text
from kwlsp.pages.quoting import FILTERED, OVERLOOKED
from kwlsp.pages.reader import Reader
from kwlsp.vfs.git import Git, GitError
from kwlsp.vfs.git_files import ignored_by_files


class Checkout:
    """Git's index is read once, since a run does not change it."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.git = Git(reader.files, reader.root)
        self._tracked = self.git.tracked()

    def ignoring(self, tracked_only: bool = False) -> Callable[[str], bool]:
        """Return a test of whether a path that exists now is ignored. Give a folder with a final `/`.

        With `tracked_only`, a file that has not been added to git counts as ignored.
        """
        reader, git = self._reader, self.git
        files = chain(self._tracked, () if tracked_only else git.untracked())
        listed = {paths.composed(path) for path in _as_on_disk(reader, files)}
        if tracked_only and not listed:
            raise GitError("git tracks no file here" if git.has_repository else "this is not a git repository")
        if not git.has_repository:
            return ignored_by_files(reader.files, reader.top)
        folders = {paths.parent(path) for path in listed}
        listed.update(f"{above}/" for folder in folders for above in (folder, *paths.ancestors(folder, reader.top)))
        return lambda path: paths.composed(path) not in listed and paths.composed(path).rstrip("/") not in listed

    def not_stored_plainly(self, files: list[str]) -> dict[str, str]:
        """Return the files whose text a commit would not hold as it is, with the reason."""
        spelled = {paths.composed(path) for path in _as_on_disk(self._reader, self._tracked.overlooked)}
        overlooked = [path for path in files if paths.composed(path) in spelled]
        reasons = dict.fromkeys(self.git.filtered(files), FILTERED)
        for path, staged in zip(overlooked, self.git.staged(overlooked), strict=True):
            file = self._reader.files.read(path)
            if file and (staged is None or page_text(staged) != file.string):
                reasons.setdefault(path, OVERLOOKED)
        return reasons

    def absent(self) -> set[str]:
        """Return the files that a sparse checkout leaves off the disk."""
        return {path for path in self._tracked.overlooked if not os.path.lexists(path)}


def unrecoverable(reader: Reader, files: Iterable[str]) -> list[str]:
    """Return the files whose present content git does not hold. `git status` would run the repository's filters."""
    blob_ids = Git(reader.files, reader.root).blob_ids()

    def is_stored(path: str) -> bool:
        blob_id = blob_ids.get(paths.composed(path), "")
        data = reader.files.data(path) if blob_id else b""
        algorithm = "sha1" if len(blob_id) == 40 else "sha256"
        contents = (data, data.replace(b"\r\n", b"\n"))  # Git may convert line ends when it checks a file out.
        return any(hashlib.new(algorithm, b"blob %d\0%b" % (len(it), it)).hexdigest() == blob_id for it in contents)

    return [path for path in files if not is_stored(path)]


def _as_on_disk(reader: Reader, listed: Iterable[str]) -> Iterator[str]:
    """Where the disk ignores case, git goes on listing `Lib/a.py` after `Lib` is renamed `lib`."""
    files = reader.files
    for path in listed:
        is_respelled = not files.node(path) and os.path.lexists(path)
        yield (files.spelling(path, any_case=True) or path) if is_respelled else path
