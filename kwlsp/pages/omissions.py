"""Decides which files a book does without. The generator leaves them out, and `check` does not miss their pages."""

import re
from collections.abc import Collection

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX
from kwlsp.markdown.markup import size
from kwlsp.pages.reader import Reader
from kwlsp.source.derived import VENDOR_FOLDERS, Derived, derived_by_name, derived_by_text
from kwlsp.source.secrets import has_secret_name, holds_secret
from kwlsp.source.syntax import MAX_CHARACTERS
from kwlsp.vfs.disk import Node, UnreadableError
from kwlsp.vfs.git_files import attribute
from kwlsp.vfs.gitignore import GitIgnore

SECRET = "it looks like a secret"

_MAX_NAME_LENGTH = 255 - len(DOCS_SUFFIX)  # bytes
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a]")


class Omissions:
    """Each reason ends the sentence "This file has no pages, because ..."."""

    def __init__(self, reader: Reader, include: Collection[str] = ()) -> None:
        """`include` has gitignore patterns for the derived files that get pages all the same."""
        self._reader = reader
        self._include = GitIgnore(include)
        self._is_vendored = attribute(reader.files, reader.top, "linguist-vendored")
        self._is_generated = attribute(reader.files, reader.top, "linguist-generated")

    def by_path(self, path: str, node: Node) -> str | None:
        """Return why a file or folder has no pages, as far as its path tells."""
        name = paths.name(path)
        if node is Node.SYMLINK:  # It may lead outside the root, or to an ignored or secret file.
            return "it is a symbolic link"
        if node is Node.SPECIAL:
            return "it is not a regular file"
        if "\\" in name or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
            return "no link can hold its name"
        if node is Node.FOLDER:
            return None
        if len(name.encode()) > _MAX_NAME_LENGTH:
            return "its name is too long"
        if has_secret_name(self._reader.relative(path)):
            return SECRET
        derived = self._derived_by_path(path)
        return derived if derived and not self.is_included(path) else None

    def by_content(self, path: str) -> str | None:
        files = self._reader.files
        files.touched.add(path)  # A cached answer depends on the file, even if only its size is looked at.
        if (length := files.size(path)) > MAX_CHARACTERS:
            return f"it is {size(length)}, and the limit is {size(MAX_CHARACTERS)}"
        try:
            text = files.require(path).string
        except UnreadableError as error:
            return str(error)
        if _is_binary(text):
            return "it is binary"
        if holds_secret(text):
            return SECRET
        derived = derived_by_text(paths.name(path), text)
        return derived if derived and self._is_generated(path) is None and not self.is_included(path) else None

    def is_included(self, path: str) -> bool:
        """The pattern that matches the file, or else the nearest folder around it, decides."""
        folders = (f"{self._reader.relative(folder)}/" for folder in self._folders_around(path))
        verdicts = map(self._include.ignores, [self._reader.relative(path), *folders])
        return next((verdict for verdict in verdicts if verdict is not None), False)

    def vendor_folder(self, path: str) -> str | None:
        """Return the outermost folder around a file whose name says that it holds others' code."""
        return next((each for each in self._folders_around(path)[::-1] if paths.name(each) in VENDOR_FOLDERS), None)

    def _derived_by_path(self, path: str) -> Derived | None:
        vendored, generated = self._is_vendored(path), self._is_generated(path)
        if vendored or (vendored is None and self.vendor_folder(path)):
            return Derived.VENDORED
        if generated is None:
            return derived_by_name(paths.name(path))
        return Derived.GENERATED if generated else None

    def _folders_around(self, path: str) -> list[str]:
        return paths.ancestors(path, self._reader.root)[:-1]


def _is_binary(string: str) -> bool:
    head = string[:8192]
    return len(_NOT_TEXT.findall(head)) > len(head) / 20 or head.startswith("%PDF-") or "\0" in string
