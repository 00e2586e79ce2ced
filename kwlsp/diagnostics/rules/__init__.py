"""One module for each finding code.

To add the finding `my-code`, write `my_code.py` with a `RULE`, and give the code a default level in
`base.settings.SEVERITIES`. Users read about it in `docs/findings.md`.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from kwlsp.book.pages import PageKind
from kwlsp.diagnostics.model import Finding
from kwlsp.diagnostics.page import CheckedPage


class Rule(NamedTuple):
    summary: str
    check: Callable[[CheckedPage], Iterator[Finding]]
    kinds: tuple[PageKind, ...] = ()  # The rule runs on these kinds of page, or else on every Markdown file.
    breaks_links: bool = False  # A link that this rule's fix rewrites is not also reported as broken.
    needs: tuple[str, ...] = ()  # These properties of the page are worked out first, for many pages at once.


@cache
def rule_for(code: str) -> Rule:
    rule: Rule = import_module(f"{__name__}.{code.replace('-', '_')}").RULE
    return rule
