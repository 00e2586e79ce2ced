"""Turns a link's target into a path."""

from kwlsp.base import paths
from kwlsp.markdown.targets import split_target


def link_path(top: str, page: str, target: str) -> str | None:
    """Return the path that a target on `page` names, whether or not it exists. A URL gives None. `/` is `top`."""
    parts = split_target(target)
    if parts is None:
        return None
    written = parts[0].replace("\\", "/")
    if not written:
        return page
    return paths.join(top if written.startswith("/") else paths.parent(page), written)
