"""Prints the table that ends a section."""

from collections.abc import Sequence
from typing import NamedTuple


class Score(NamedTuple):
    title: str
    asked: int
    right: int
    target: float  # This is the least share of right answers that passes.

    @property
    def share(self) -> float:
        return self.right / self.asked if self.asked else 0.0

    @property
    def is_met(self) -> bool:
        return self.share >= self.target


def print_scores(heading: str, scores: Sequence[Score]) -> bool:
    """Return whether there are scores and all of them meet their targets."""
    width = max([len(heading), *(len(score.title) for score in scores)])
    print(f"\n{heading:<{width}}{'asked':>8}{'right':>8}{'share':>8}{'target':>8}")
    for score in scores:
        figures = f"{score.asked:>8}{score.right:>8}{score.share:>8.1%}{score.target:>8.1%}"
        print(f"{score.title:<{width}}{figures}{'' if score.is_met else '  FAILED'}")
    return bool(scores) and all(score.is_met for score in scores)
