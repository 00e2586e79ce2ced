"""Runs the steps on one book, turn by turn, and collects their figures."""

import gc
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tools.bench import floors, peers
from tools.bench.installation import Installation
from tools.bench.questions import Questions
from tools.bench.rows import ReferenceStep, Row
from tools.bench.stopwatch import FAILURES, Figures

# These take minutes, so they run in the first turn only.
_RUN_ONCE = (peers.marksman, floors.parsing)


class BookRun:
    """Measures one or more installations of kwlsp, which `commands` gives by a label."""

    def __init__(self, book: Path, commands: dict[str, list[str]]) -> None:
        self.book = book
        self.commands = commands
        self.samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self.references: dict[str, list[float]] = defaultdict(list)
        self.failures: list[str] = []

    def measure(self, rows: list[Row], reference_steps: set[ReferenceStep], turns: int) -> None:
        questions = Questions(self.book)
        # Otherwise collecting the questions could stop this process for 40 ms in the middle of a timed answer.
        gc.freeze()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as caches:
            installations = [
                (label, Installation(command, self.book, Path(caches, label)))
                for label, command in self.commands.items()
            ]
            for turn in range(turns):
                due = reference_steps if turn == 0 else reference_steps.difference(_RUN_ONCE)
                self._take_turn(rows, set(due), installations, questions)
                installations.reverse()

    def _take_turn(
        self,
        rows: list[Row],
        reference_steps: set[ReferenceStep],
        installations: list[tuple[str, Installation]],
        questions: Questions,
    ) -> None:
        """A machine's speed drifts, so what is compared runs side by side."""
        floors.read_files(self.book)
        done = set()
        for row in rows:
            if row.step not in done:
                done.add(row.step)
                for label, kwlsp in installations:
                    self._record(f"{label} {row.name}", partial(row.step, kwlsp, questions), self.samples[label])
            for reference in (*row.peers, row.floor):
                if reference and reference.step in reference_steps:
                    reference_steps.remove(reference.step)
                    self._record(reference.name, partial(reference.step, self.book, questions), self.references)
                    # A peer may need so much memory that the book has left the page cache.
                    floors.read_files(self.book)

    def _record(self, title: str, step: Callable[[], Figures], samples: dict[str, list[float]]) -> None:
        began = time.perf_counter()
        try:
            figures = step()
        except FAILURES as error:
            self.failures.append(f"{title}: {str(error) or 'no answer in time'}")
            print(f"FAILED {self.failures[-1]}", file=sys.stderr)
            return
        for name, value in figures.items():
            samples[name].append(value)
        summary = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
        print(f"[{time.perf_counter() - began:3.0f} s] {title.split()[0]}: {summary}", file=sys.stderr)
