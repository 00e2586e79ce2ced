"""Limits for the features that an editor requests by itself, so that a huge page stays usable."""

from kwlsp.vfs.files import File

MOST_ITEMS = 5_000  # An answer holds no more symbols, folds, links or highlights than this.

_MOST_CHARACTERS = 1_000_000


def is_huge(page: File) -> bool:
    return len(page.string) > _MOST_CHARACTERS


def beginning(page: File) -> File:
    """Return the page, or only its first lines if it is huge. Offsets and positions stay the same."""
    return page.parsed(_first_lines) if is_huge(page) else page


def _first_lines(page: File) -> File:
    end = page.string.rfind("\n", 0, _MOST_CHARACTERS) + 1 or _MOST_CHARACTERS
    return File(page.path, page.string[:end], page.fingerprint)
