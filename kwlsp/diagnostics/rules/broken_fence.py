"""`broken-fence`."""

import re
from collections.abc import Iterator

from kwlsp.diagnostics.model import Change, Finding, Fix, Page


def check_fence(page: Page) -> Iterator[Finding]:
    copy = page.copy
    if not (copy and copy.broken_at and copy.closing):
        return
    mark = page.string[copy.opening.start]
    content = copy.content.of(page.string)
    longest = max(map(len, re.findall(f"{mark * 4}+", content))) if mark * 4 in content else 3
    fence = mark * (longest + 1)
    size = f"{len(fence)} {'backticks' if mark == '`' else 'tildes'}"
    early, meant = (
        page.related(copy.broken_at, "the fence closes here"),
        page.related(copy.closing, "the copy ends here"),
    )
    message = (
        f"The embedded copy closes this fence early, at line {early.location.start.line + 1}, "
        f"so the rest of the page renders wrongly; use a fence of {size}."
    )
    fix = Fix(f"Lengthen the fence to {size}", True, (Change(*copy.opening, fence), Change(*copy.closing, fence)))
    yield page.finding("broken-fence", copy.opening, message, fix=fix, related=(early, meant))
