"""`broken-fence`: a docs page embeds a file with fences of its own, and the first of them ends the copy.

From there on, a renderer shows the copy as part of the page. The safe fix makes the outer fences longer than any
inside, and leaves the copy as it is.
"""

import re
from collections.abc import Iterator

from kwlsp.book.pages import PageKind
from kwlsp.diagnostics.model import Change, Finding, Fix
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.rules import Rule


def check(page: CheckedPage) -> Iterator[Finding]:
    copy = page.copy
    if not (copy and copy.broken_at and copy.closing):
        return
    mark = page.string[copy.opening.start]
    inner_fences = re.findall(f"{mark * 3}+", copy.content.of(page.string))
    fence = mark * (max(map(len, inner_fences), default=3) + 1)
    size = f"{len(fence)} {'backticks' if mark == '`' else 'tildes'}"
    early_end = page.related(copy.broken_at, "the fence closes here")
    real_end = page.related(copy.closing, "the copy ends here")
    message = (
        f"The embedded copy closes this fence early, at line {early_end.location.start.line + 1}, "
        f"so the rest of the page renders wrongly; use a fence of {size}."
    )
    fix = Fix(f"Lengthen the fence to {size}", True, (Change(*copy.opening, fence), Change(*copy.closing, fence)))
    yield page.finding("broken-fence", copy.opening, message, fix=fix, related=(early_end, real_end))


RULE = Rule("An embedded copy closes its fence early", check, (PageKind.DOCS,))
