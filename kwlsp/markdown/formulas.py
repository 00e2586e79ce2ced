"""Finds the math between dollar signs that GitHub renders.

pyromark's own rule is looser: it would hide the link in `$5 for [tea](tea.md), or US$6`.
"""

import re
from collections.abc import Iterable

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span

_FORMULA = lazy_regex(
    r"""
      ^[ \t>]*+ \$\$ (?:[^$\\\n] | \\.? | \n(?![ \t>]*+\n))++ \$\$          # A block ends before an empty line.
    | (?<![\\$]) \$\$ (?:[^$\\\n] | \\.)++ \$\$
    | (?<![^\s(*_|]) (?<!\]\() \$ (?!\s) (?:[^$\\\n] | \\.)++ (?<!\s) \$ (?![^\W_])
    """,
    re.VERBOSE | re.MULTILINE,
)


def formulas(string: str, code: Iterable[Span]) -> list[Span]:
    """Return the formulas in order. A dollar sign in `code` neither starts nor ends one."""
    pieces, done = list[str](), 0
    for start, end in sorted(code):
        if start >= done:
            pieces += string[done:start], string[start:end].replace("$", "#")
            done = end
    return [Span(*formula.span()) for formula in _FORMULA.finditer("".join(pieces) + string[done:])]
