"""Chooses the fixes that an editor offers, and their titles."""

from collections import defaultdict
from collections.abc import Iterator

from kwlsp.base.text import Point
from kwlsp.diagnostics.grouping import FindingGroup, folded
from kwlsp.diagnostics.model import NOTICE, Change, Finding, Fix, combined, compatible
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.safety import objection
from kwlsp.diagnostics.source_lines import resolved_fix
from kwlsp.diagnostics.suggestions import suggestions
from kwlsp.diagnostics.suppression import suppression_fixes
from kwlsp.markdown.markup import counted
from kwlsp.workspace.workspace import Workspace

_MOST_FINDINGS = 20  # No more findings of a selection than this get fixes of their own.


def quick_fixes(
    page: CheckedPage, findings: list[Finding], cursor: Point, last_line: int
) -> Iterator[tuple[Fix, Finding]]:
    """The fixes for the lines from the cursor to `last_line`, each with the finding that is shown for it.

    Those for the finding under the cursor come first. No two have the same title or the same effect.
    """
    titles: set[str] = set()
    effects: set[tuple[Change, ...]] = set()
    seen_groups: set[Finding] = set()
    for group, finding in _selected(findings, cursor, last_line)[:_MOST_FINDINGS]:
        is_first = group.members[0] not in seen_groups
        seen_groups.add(group.members[0])
        for fix in _fixes(page, group, finding, with_bulk=is_first):
            if fix.title not in titles and fix.changes not in effects:
                titles.add(fix.title)
                effects.add(fix.changes)
                yield fix, group.finding


def all_safe_fixes(findings: list[Finding]) -> Fix | None:
    safe = compatible(finding.fix for finding in findings if finding.fix and finding.fix.safe)
    return combined(f"Make all safe fixes in this file ({counted(len(safe), 'finding')})", safe) if safe else None


def _selected(findings: list[Finding], cursor: Point, last_line: int) -> list[tuple[FindingGroup, Finding]]:
    under_cursor, others = [], []
    for group in folded(findings):
        for finding in group.members:
            start, end = finding.location.start, finding.location.end
            if finding.code == NOTICE or start.line > last_line or end.line < cursor.line:
                continue
            if start <= cursor <= end:
                under_cursor.append((group, finding))
            else:
                others.append((group, finding))
    return under_cursor + others


def _fixes(page: CheckedPage, group: FindingGroup, finding: Finding, with_bulk: bool) -> Iterator[Fix]:
    if isinstance(page.reader, Workspace) and (resolved := resolved_fix(page.reader, page, finding)):
        yield resolved
    if finding.fix:
        yield finding.fix
    is_folded = len(group.members) > 1
    if is_folded and with_bulk:
        yield from _bulk_fixes(page, group)
    for guess in suggestions(page, finding):
        if not objection(page, finding, guess):
            yield guess
    yield from suppression_fixes(page, finding, for_its_line=not is_folded)


def _bulk_fixes(page: CheckedPage, group: FindingGroup) -> list[Fix]:
    """One fix for each kind of repair in a group, the safe ones first, so that none does more than its title says."""
    by_kind = defaultdict[str, list[Fix]](list)
    for member in group.members:
        if member.fix and member.fix.bulk_title:
            by_kind[member.fix.bulk_title].append(member.fix)
    target = group.finding.target_path
    suffix = f" ({page.quoted_path(target)})" if target else ""
    bulk = []
    for title, same_kind in by_kind.items():
        fixes = compatible(same_kind)
        if len(fixes) > 1:
            bulk.append(combined(title.format(f"{len(fixes):,}") + suffix, fixes))
        else:
            line = page.file.line_at(fixes[0].changes[0].start) + 1
            bulk.append(fixes[0]._replace(title=f"{fixes[0].title} (line {line})"))
    return sorted(bulk, key=lambda fix: not fix.safe)
