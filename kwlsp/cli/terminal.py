"""Writes output for a person or a program: colour, locations, JSON, and a progress bar."""

import json
import os
import sys
import time
from typing import TYPE_CHECKING, TextIO

from kwlsp.base import paths
from kwlsp.base.text import Location, printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
_PROGRESS_DELAY = 0.5  # seconds before a progress bar appears


class ProgressBar:
    """A progress bar on standard error, if that is a terminal and the work is long."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._shown: tuple[Progress, TaskID] | None = None

    def update(self, label: str, done: int, total: int) -> None:
        if self._shown is None and sys.stderr.isatty() and time.monotonic() > self._began + _PROGRESS_DELAY:
            from rich import console, progress

            columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
            bar = progress.Progress(
                *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._shown = bar, bar.add_task(label)
            bar.start()
        if self._shown:
            bar, task = self._shown
            bar.update(task, description=label, completed=done, total=total)

    def clear(self) -> None:
        if self._shown:
            bar, _ = self._shown
            bar.stop()
            self._shown = None


def paint(text: str, colour: str = "", stream: TextIO | None = None) -> str:
    """Return `text` without control characters, and coloured if the stream (by default stdout) shows colour."""
    text = printable(text)
    return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if colour and text and _shows_colour(stream or sys.stdout) else text


def place(location: Location) -> str:
    """Return `path:line:column` from the current folder, which a terminal can open."""
    return f"{shown_path(location.path)}:{location.start.line + 1}:{location.start.column + 1}"


def shown_path(path: str, here: str = "") -> str:
    """`here` is the current folder, if the caller has it at hand."""
    here = here or paths.absolute(os.curdir)
    return paths.relative(path, here) if paths.within(path, here) else path


def print_json(value: object) -> None:
    """The JSON is in ASCII, so that it means the same in any console encoding."""
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def complain(message: str) -> None:
    print(f"{paint('kwlsp:', 'red', sys.stderr)} {printable(message)}", file=sys.stderr)


def _shows_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    ansi = os.environ.get("TERM") != "dumb" and (
        os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    )
    return bool(os.environ.get("FORCE_COLOR")) or (ansi and stream.isatty())
