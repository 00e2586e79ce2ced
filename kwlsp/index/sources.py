"""Lists the source files that the index reads."""

from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, is_markdown
from kwlsp.pages.reader import Reader
from kwlsp.source.languages import language_of
from kwlsp.vfs.git_files import ignored_by_files
from kwlsp.vfs.tree import FileTree

IGNORE_FILE = ".gitignore"


def source_paths(reader: Reader, tree: FileTree, origins: list[str]) -> list[str]:
    """Return the origins of the pages, and every other file in a known language that git does not ignore."""
    # The walk knows a file by its real path, while a page may reach it through a symlink.
    real_root = paths.real(reader.root)
    unwalked = (origin for origin in origins if paths.parent(origin) not in tree.folders)
    aliases = {paths.join(reader.root, paths.relative(paths.real(origin), real_root)) for origin in unwalked}
    return sorted([*origins, *_without_pages(reader, tree, aliases.union(origins))])


def _without_pages(reader: Reader, tree: FileTree, origins: set[str]) -> Iterator[str]:
    is_ignored = ignored_by_files(reader.files, reader.top)
    book = None  # The walk goes through a book's folders in one run, so a page is read only for the first of them.
    for folder, names in tree.folders.items():
        prefix = folder.rstrip("/") + "/"
        files = [prefix + name for name in names if not name.endswith((KEYWORDS_SUFFIX, DOCS_SUFFIX))]
        files = [path for path in files if path not in origins and language_of(path)]
        if any(map(is_markdown, files)):
            if not (book and paths.within(folder, book)):
                book = reader.book_of(folder)
            if book not in (None, reader.top):
                files = [path for path in files if not is_markdown(path)]  # These are the book's own pages.
        yield from (path for path in files if not is_ignored(path))
