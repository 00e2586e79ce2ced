"""A strategy that edits pages at random."""

from hypothesis import strategies

from tests.markdown.strategies import PIECES

WORDS = ["File", "Type", "A", "a", "## Keywords\n", "- **", "**: ", "`**: [d](./d)\n", "\n### Functions\n\n", "- **`"]
noise = strategies.lists(strategies.sampled_from(PIECES + WORDS), max_size=6).map("".join)


def damaged(pages):
    def damage(page, edits):
        for place, length, text in edits:
            at = place % (len(page) + 1)
            page = page[:at] + text + page[at + length :]
        return page

    edit = strategies.tuples(strategies.integers(0, 5000), strategies.integers(0, 8), noise)
    return strategies.builds(damage, pages, strategies.lists(edit, max_size=3))
