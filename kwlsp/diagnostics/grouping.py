"""Folds many findings of one cause into one, for a person to read."""

from collections import defaultdict
from typing import NamedTuple

from kwlsp.diagnostics.model import Finding, Related, quoted

_MOST_UNFOLDED = 10
_MOST_SHOWN = 1000  # This limits both the findings of a file and the related places of a finding.


class FindingGroup(NamedTuple):
    finding: Finding  # This one is shown in place of all the members.
    members: list[Finding]


def folded(findings: list[Finding]) -> list[FindingGroup]:
    """Group the findings of one file, keeping their order."""
    if len(findings) <= _MOST_UNFOLDED:
        return unfolded(findings)
    by_cause = defaultdict[tuple[str, str | None], list[Finding]](list)
    for finding in findings:
        by_cause[finding.code, finding.target_path].append(finding)
    groups = []
    for finding in findings:
        members = by_cause[finding.code, finding.target_path]
        if len(members) <= _MOST_UNFOLDED:
            groups.append(FindingGroup(finding, [finding]))
        elif finding is members[0]:
            related = tuple(Related(member.location, _also(member, finding)) for member in members[1:_MOST_SHOWN])
            message = f"First of {len(members):,}: {finding.message}"
            groups.append(FindingGroup(finding._replace(message=message, related=related), members))
    return _limited(groups)


def unfolded(findings: list[Finding]) -> list[FindingGroup]:
    """Give each finding of one file a group of its own, for an editor that cannot list a finding's related places."""
    return _limited([FindingGroup(finding, [finding]) for finding in findings])


def _limited(groups: list[FindingGroup]) -> list[FindingGroup]:
    if len(groups) > _MOST_SHOWN:
        hidden = sum(len(group.members) for group in groups[_MOST_SHOWN:])
        del groups[_MOST_SHOWN:]
        last = groups[-1].finding
        message = f"{last.message} This file has {hidden:,} more, which are not shown."
        groups[-1] = FindingGroup(last._replace(message=message), groups[-1].members)
    return groups


def _also(finding: Finding, first: Finding) -> str:
    return f"also {quoted(finding.target)}" if finding.target and finding.target != first.target else "also here"
