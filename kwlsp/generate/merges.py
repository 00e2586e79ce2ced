"""Tells a page that a merge put together from one that holds a person's words."""

from kwlsp.book.conflicts import find_conflicts, sides
from kwlsp.book.mark import is_intact
from kwlsp.generate.book import page_text
from kwlsp.vfs.git import Git


def is_merge_of_generated(git: Git, page: str, text: str, new_text: str) -> bool:
    """Whether each line of a page is from a version that kwlsp wrote or is about to write.

    This is asked of a page that no longer matches the checksum in its mark. A merge may have left conflict markers
    in it, or someone may have resolved the conflict by choosing lines.
    """
    conflicts = find_conflicts(text)
    resolved = sides(text, conflicts)
    lines = {line for side in resolved for line in side.split("\n")}
    versions = {*resolved, *map(page_text, git.versions(page, only_merged=not conflicts))}
    generated = [set(version.split("\n")) for version in (*filter(is_intact, versions), new_text)]
    if not conflicts and any(lines <= version for version in generated):
        return False  # No merge is needed to explain it: someone has deleted or moved lines.
    return not lines.difference(*generated)
