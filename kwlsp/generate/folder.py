"""Chooses the folder of a book, and finds what speaks against it."""

import ntpath
import os
import re

from kwlsp.base import paths
from kwlsp.generate.book import DEFAULT_FOLDER, Book
from kwlsp.vfs.files import Files
from kwlsp.vfs.tree import in_skipped
from kwlsp.workspace.workspace import Workspace

_MKDOCS_FOLDER = re.compile(r"""^docs_dir:[ \t]*["']?([^"'#\n]+)""", re.MULTILINE)
_DOCUSAURUS_FOLDER = re.compile(r"""\bdocs:\s*\{[^{}]*?\bpath:\s*["']([^"'\n]+)""")
_DOCUSAURUS_FILES = tuple(f"docusaurus.config.{suffix}" for suffix in ("js", "ts", "mjs", "cjs", "mts"))
# Each kind of site has its configuration files, and a pattern for the setting that names the folder of its pages.
_SITES = {
    "an MkDocs site": (("mkdocs.yml", "mkdocs.yaml"), _MKDOCS_FOLDER),
    "a Docusaurus site": (_DOCUSAURUS_FILES, _DOCUSAURUS_FOLDER),
}


class RefusedError(Exception):
    """Nothing was written. The message says why the book needs another folder."""


def configured_folder(workspace: Workspace) -> str:
    """Return the folder that the settings name, or else the default."""
    out = workspace.settings.generate.out
    try:
        os.fsencode(out)
    except UnicodeEncodeError as error:
        raise RefusedError(
            f"the settings put the book in {out}, which a file name in {error.encoding} cannot hold"
        ) from error
    folder = paths.absolute(out or DEFAULT_FOLDER, workspace.root)
    if not workspace.files.inside(folder):  # The settings come with a clone, and must not reach beyond it.
        raise RefusedError(f"the settings put the book in {out}, which is outside the repository")
    return as_on_disk(workspace.files, folder)


def as_on_disk(files: Files, folder: str) -> str:
    """Where the disk ignores case, `docs` may exist as `Docs`."""
    return files.spelling(folder, any_case=os.path.lexists(folder)) or folder


def check_folder(workspace: Workspace, book: Book) -> None:
    if ntpath.splitdrive(book.folder)[0].lower() != ntpath.splitdrive(book.root)[0].lower():
        raise RefusedError(f"{book.folder} is on another drive than the sources, so no relative link could reach them")
    shown, real = workspace.relative(book.folder), paths.real(book.folder)
    problem = None
    if paths.within(paths.real(book.root), real):
        problem = "holds the sources themselves"
    elif os.path.lexists(book.folder) and not os.path.isdir(book.folder):
        problem = "is not a folder"
    elif workspace.files.inside(book.folder) and real != paths.join(paths.real(book.root), shown):
        problem = "is behind a symbolic link, where the pages' links would be wrong"
    elif in_skipped(book.folder, book.root):
        problem = "is in a folder that kwlsp never reads"
    if problem:
        raise RefusedError(f"{shown} {problem}")


def site_in(workspace: Workspace, folder: str) -> str | None:
    """Name the documentation site that is built from a folder, as in "a Sphinx site (docs/conf.py)".

    No site is named if the settings name the folder, because the user has then chosen it.
    """
    files, out = workspace.files, workspace.settings.generate.out
    if out and paths.join(workspace.root, out) == folder:
        return None
    for path in (f"{folder}/conf.py", f"{folder}/source/conf.py"):
        if files.is_file(path):
            return f"a Sphinx site ({workspace.relative(path)})"
    above = paths.parent(folder)
    for site, (names, setting) in _SITES.items():
        for home in (folder, above, f"{above}/website"):
            for file in filter(None, (files.read(f"{home}/{name}") for name in names)):
                match = setting.search(file.string)
                if folder in (home, paths.join(home, match[1].strip() if match else "docs")):
                    return f"{site} ({workspace.relative(file.path)})"
    return None
