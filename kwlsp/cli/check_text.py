"""What `kwlsp check` prints for a person: findings with excerpts, and the closing count."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import attrgetter

from kwlsp.base import paths
from kwlsp.base.text import printable
from kwlsp.cli.terminal import paint, shown_path
from kwlsp.diagnostics.fixing import FixResult
from kwlsp.diagnostics.grouping import FindingGroup, folded
from kwlsp.diagnostics.model import Finding
from kwlsp.markdown.markup import counted

_COLOURS = {"error": "red", "warning": "yellow", "information": "blue", "hint": "cyan"}
_LINES_NAMED = 8
_FINDINGS_PER_WRITE = 200


@dataclass
class Tally:
    """Counts the findings as they are printed, since they are never all in memory."""

    by_code: Counter[str] = field(default_factory=Counter)
    fixable: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by code, and whether the fix is safe
    files: set[str] = field(default_factory=set)
    accepted: int = 0  # the findings that are not printed, because the baseline holds them

    def add(self, finding: Finding) -> None:
        self.by_code[finding.code] += 1
        self.files.add(finding.location.path)
        if finding.fix:
            self.fixable[finding.code, finding.fix.safe] += 1


def print_findings(findings: Iterable[Finding], severity: Mapping[str, str]) -> None:
    blocks = _blocks(findings, severity)
    while text := "".join(islice(blocks, _FINDINGS_PER_WRITE)):
        sys.stdout.write(_without_runner_commands(text))


def _blocks(findings: Iterable[Finding], severity: Mapping[str, str]) -> Iterator[str]:
    dim, bold = _painter("dim"), _painter("bold")
    colours = {code: _painter(_COLOURS[level]) for code, level in severity.items()}
    current_folder = paths.absolute(os.curdir)
    for path, in_file in groupby(findings, attrgetter("location.path")):
        name = _safe_path(shown_path(path, current_folder))
        for group in folded(list(in_file)):
            finding = group.finding
            line, column = finding.location.start.line + 1, finding.location.start.column + 1
            colour = colours[finding.code]
            label = colour(f"{severity[finding.code]}[{finding.code}]")
            block = f"{bold(f'{name}:{line}:{column}:')} {label} {finding.message}\n"
            if any(finding.excerpt):
                before, marked, after = (printable(part.replace("\t", " ")) for part in finding.excerpt)
                block += f"{dim(f'{line:6} |')} {before}{marked}{after}\n"
                block += f"{dim('       |')} {' ' * _columns(before)}{colour('^' * (_columns(marked) or 1))}\n"
            for note in _notes(group):
                block += dim(f"       = {note}") + "\n"
            yield block + "\n"


def _painter(style: str) -> Callable[[str], str]:
    """`paint` for one style, with its escape codes looked up once, as there may be 100,000 lines."""
    return paint("{}", style).format


def print_count(tally: Tally, result: FixResult) -> None:
    if result.fixed:
        print(paint(f"Fixed {fixed_total(result)}.", "green"))
    pages = counted(result.remaining.page_count, "page")
    known = f", besides {tally.accepted:,} in the baseline" if tally.accepted else ""
    if tally.by_code:
        print(paint(f"{counted(tally.by_code.total(), 'finding')} in {len(tally.files):,} of {pages}{known}:", "bold"))
    else:
        print(paint(f"No findings in {pages}{known}.", "green"))
    for code, count in tally.by_code.most_common():
        flags = ((tally.fixable[code, True], "--fix"), (tally.fixable[code, False], "--unsafe-fixes"))
        ways = ", ".join(f"{number:,} fixable with {flag}" for number, flag in flags if number)
        print(f"{count:>8,}  {code:<18} {paint(ways, 'dim')}".rstrip())
    for book in result.remaining.sourceless:
        print(_without_runner_commands(paint(sourceless_warning(book), "yellow")))


def sourceless_warning(book: str) -> str:
    return (
        f"None of the subjects of the book in {shown_path(book)}/ exists. "
        "If its sources are checked out, give --root the folder that holds both them and the book."
    )


def fixed_total(result: FixResult) -> str:
    return f"{counted(sum(result.fixed.values()), 'finding')} in {counted(len(result.fixed), 'file')}"


def _notes(group: FindingGroup) -> Iterator[str]:
    finding, members = group
    if len(members) > 1:
        lines = ", ".join(str(member.location.start.line + 1) for member in members[1 : _LINES_NAMED + 1])
        yield f"also at lines {lines}, …"
        fixable = Counter(member.fix.safe for member in members if member.fix)
        yield from (f"{'--fix' if safe else '--unsafe-fixes'} repairs {n:,} of them" for safe, n in fixable.items())
        return
    for location, message in finding.related:
        if location.path == finding.location.path:
            yield f"line {location.start.line + 1}: {message}"
    if finding.fix:
        yield f"{'--fix' if finding.fix.safe else '--unsafe-fixes'}: {finding.fix.title}"


def _safe_path(path: str) -> str:
    """GitHub's runner takes a line that starts with `::` for a command."""
    name = printable(path)
    return f"./{name}" if name.lstrip().startswith("::") else name


def _without_runner_commands(text: str) -> str:
    """GitHub's runner takes `##[` for a command, anywhere in a line."""
    return text.replace("##[", "##\\[")


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
