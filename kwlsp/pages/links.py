"""Turns a link's target into a path."""

from kwlsp.base import paths
from kwlsp.book.pages import is_markdown
from kwlsp.markdown.targets import split_target
from kwlsp.pages.sites import served_file, site_of
from kwlsp.vfs.disk import Node
from kwlsp.vfs.files import Files

# GitHub shows a folder's README, in any letter case. Site generators show its index.
_FOLDER_PAGES = ("readme.md", "readme.markdown", "index.md")
_FOLDER_ANCHORS = ("", "readme")  # These work on a folder, whatever its page says.


def link_path(top: str, page: str, target: str) -> str | None:
    """Return the path that a target on `page` names, whether or not it exists. A URL gives None. `/` is `top`."""
    parts = split_target(target)
    if parts is None:
        return None
    written = parts[0].replace("\\", "/")
    if not written:
        return page
    return paths.join(top if written.startswith("/") else paths.parent(page), written)


def reached_path(files: Files, top: str, page: str, target: str) -> str | None:
    """This is `link_path`, except that in a site, an address in the built site leads to its source."""
    path = link_path(top, page, target)
    if path is None or (not target.startswith("/") and files.node(path)):
        return path
    site, parts = site_of(files, top, page), split_target(target)
    return (site and parts and served_file(files, site, page, parts[0])) or path


def linked_path(files: Files, top: str, page: str, target: str) -> str | None:
    """This is `reached_path`, except that an anchor on a folder leads to the page that the folder shows."""
    path = reached_path(files, top, page, target)
    return path and (anchored_page(files, path, target.partition("#")[2]) or path)


def anchored_page(files: Files, path: str, fragment: str) -> str | None:
    """If `path` is a folder, return the page in which a fragment on it is looked for."""
    return None if fragment in _FOLDER_ANCHORS else folder_page(files, path)


def folder_page(files: Files, path: str) -> str | None:
    """If `path` is a folder, return the page that it shows."""
    folder = None if is_markdown(path) else files.spelling(path)
    if not folder or files.node(folder) is not Node.FOLDER:
        return None
    spellings = (files.spelling(paths.join(folder, name), any_case=True) for name in _FOLDER_PAGES)
    return next((page for page in spellings if page and files.is_file(page)), None)


def may_be_folder_page(path: str) -> bool:
    """Whether a link may lead to this file without its name."""
    return paths.name(path).lower() in _FOLDER_PAGES
