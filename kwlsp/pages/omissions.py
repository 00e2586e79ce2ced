"""Decides which files a book does without. The generator leaves them out, and `check` does not miss their pages."""

import re
from collections.abc import Collection

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, is_markdown
from kwlsp.markdown.markup import size
from kwlsp.pages.quoting import FILTERED, SECRET, looks_secret
from kwlsp.pages.reader import Reader
from kwlsp.source.derived import VENDOR_FOLDERS, Derived, derived_by_name, derived_by_text
from kwlsp.source.languages import language_of
from kwlsp.source.syntax import MAX_CHARACTERS
from kwlsp.vfs.disk import Node, UnreadableError
from kwlsp.vfs.git_files import attribute
from kwlsp.vfs.gitignore import GitIgnore

UNREAD = "kwlsp does not read its kind of text"

_MAX_NAME_LENGTH = 255 - len(DOCS_SUFFIX)  # bytes
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Text that is not Unicode is read as Windows-1252. In the languages that it was made for, accented letters stand among
# plain ones. Other scripts come out as whole words of them, and Central European letters as signs inside words.
_NOT_WESTERN = re.compile(
    r"[^\0-\x7f]{3}|(?<![A-Za-z])[À-ÿ][^\0-\x7f](?![A-Za-z])|[a-z][³¹¿±¶¼¾][a-z]|[ÂÃ][\xa0-\xbf]|ƒ[A-Za-z]|\ufffd"
)


class Omissions:
    """Each reason ends the sentence "This file has no pages, because ..."."""

    def __init__(self, reader: Reader, include: Collection[str] = ()) -> None:
        """`include` has gitignore patterns for the derived and unread files that get pages all the same."""
        self._reader = reader
        self._include = GitIgnore(include)
        self._is_vendored = attribute(reader.files, reader.top, "linguist-vendored")
        self._is_generated = attribute(reader.files, reader.top, "linguist-generated")
        self._is_filtered = attribute(reader.files, reader.top, "filter")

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
        if looks_secret(paths.relative(path, self._reader.top)):
            return SECRET
        if self._is_filtered(path):
            return FILTERED
        derived = self._derived_by_path(path)
        return derived if derived and not self.is_included(path) else None

    def by_content(self, path: str) -> str | None:
        files = self._reader.files
        files.touched.add(path)  # A cached answer depends on the file, even if only its size is looked at.
        if (length := files.size(path)) > MAX_CHARACTERS:
            return f"it is {size(length)}, and the limit is {size(MAX_CHARACTERS)}"
        try:
            file = files.require(path)
        except UnreadableError as error:
            return str(error)
        text = file.string
        if _is_binary(text):
            return "it is binary"
        is_included = self.is_included(path)
        derived = derived_by_text(paths.name(path), text)
        if derived and self._is_generated(path) is None and not is_included:
            return derived
        if not (language_of(path, text) or is_markdown(path) or is_included):
            return UNREAD
        if not file.is_unicode and _NOT_WESTERN.search(text):
            return "it is neither Unicode nor Windows-1252; save it as UTF-8"
        return None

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
