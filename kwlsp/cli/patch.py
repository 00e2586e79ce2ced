"""Prints changes as a patch for `git apply` or `patch -p1`."""

import re
import sys

from kwlsp.base.text import printable
from kwlsp.cli.terminal import paint

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")


def print_patch(relative: str, old: str | None, new: str | None, encoding: str = "utf-8") -> None:
    """Print the change of one file. None stands for a file that does not exist."""
    from difflib import unified_diff

    name = printable(relative).encode().decode(encoding, "surrogateescape")
    if " " in name:
        name += "\t"  # Without the tab, `patch` would end the name at the space.
    old_name = "/dev/null" if old is None else f"a/{name}"
    new_name = "/dev/null" if new is None else f"b/{name}"
    for line in unified_diff(_LINE.findall(old or ""), _LINE.findall(new or ""), old_name, new_name):
        text = _CONTROL.sub(lambda control: printable(control[0]), line.removesuffix("\n"))
        text = paint("{}", _COLOURS.get(line[0], "")).format(text)  # `paint` itself would escape tabs.
        text += "\n" if line.endswith("\n") else "\n\\ No newline at end of file\n"
        sys.stdout.buffer.write(text.encode(encoding, "surrogateescape"))
    sys.stdout.flush()
