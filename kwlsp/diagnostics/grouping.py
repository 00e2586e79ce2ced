"""Fewer findings for a person to read: many of one cause become one."""

from collections import defaultdict
from typing import NamedTuple

from kwlsp.diagnostics.model import Finding, Fix, Related, combined, quoted

_UNFOLDED = 10
_MOST = 1000  # findings of a file, and related places of a finding


class Shown(NamedTuple):
    finding: Finding
    members: list[Finding]  # those that it stands for, itself included


def folded(findings: list[Finding]) -> list[Shown]:
    """For one file's findings, in order."""
    if len(findings) <= _UNFOLDED:
        return [Shown(finding, [finding]) for finding in findings]
    groups = defaultdict[tuple[str, str | None], list[Finding]](list)
    for finding in findings:
        groups[finding.code, finding.target_path].append(finding)
    shown = []
    for finding in findings:
        group = groups[finding.code, finding.target_path]
        if len(group) <= _UNFOLDED:
            shown.append(Shown(finding, [finding]))
        elif finding is group[0]:
            related = tuple(Related(each.location, _also(each, finding)) for each in group[1:_MOST])
            message = f"First of {len(group):,}: {finding.message}"
            shown.append(Shown(finding._replace(message=message, related=related), group))
    if len(shown) > _MOST:
        last, more = shown[_MOST - 1], sum(len(each.members) for each in shown[_MOST:])
        message = f"{last.finding.message} This file has {more:,} more, which are not shown."
        shown[_MOST - 1 :] = [last._replace(finding=last.finding._replace(message=message))]
    return shown


def fixes(shown: Shown) -> list[Fix]:
    """One fix for all that it stands for; before it, if only some are safe, one for those."""
    own = [each.fix for each in shown.members if each.fix]
    if len(shown.members) == 1:
        return own
    safe = [fix for fix in own if fix.safe]
    sets = [(safe, "that can be fixed safely")] if 0 < len(safe) < len(own) else []
    found = []
    for each, which in [*sets, (own, "like this")]:
        titles = {fix.title for fix in each}
        title = f"{titles.pop()} (all {len(each):,})" if len(titles) == 1 else f"Fix the {len(each):,} {which}"
        found.append(combined(title, each))
    return [fix for fix in found if fix]


def _also(finding: Finding, first: Finding) -> str:
    return f"also {quoted(finding.target)}" if finding.target and finding.target != first.target else "also here"
