"""How much of a huge page is looked at, for what an editor asks without being told to."""

from kwlsp.vfs.files import File

MOST_ITEMS = 5_000  # symbols, folds, links or highlights in one answer

_MOST_CHARACTERS = 1_000_000


def beginning(page: File) -> File:
    """The page, or its first lines if it is huge. Offsets and positions are those of the whole."""
    return page if len(page.string) <= _MOST_CHARACTERS else page.parsed(_cut)


def _cut(page: File) -> File:
    end = page.string.rfind("\n", 0, _MOST_CHARACTERS) + 1 or _MOST_CHARACTERS
    return File(page.path, page.string[:end], page.fingerprint)
