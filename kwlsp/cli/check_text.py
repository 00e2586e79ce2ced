"""What `kwlsp check` prints for a person: findings with excerpts, the closing count, and diffs."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby, islice
from operator import attrgetter

from kwlsp.base import paths
from kwlsp.base.text import decode, printable
from kwlsp.cli.terminal import complain, paint, shown_path
from kwlsp.diagnostics.fixing import FixResult
from kwlsp.diagnostics.grouping import FindingGroup, folded
from kwlsp.diagnostics.model import Finding
from kwlsp.markdown.markup import counted
from kwlsp.workspace.workspace import Workspace

_COLOURS = {"error": "red", "warning": "yellow", "information": "blue", "hint": "cyan"}
_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_LINES_NAMED = 8
_FINDINGS_PER_WRITE = 200
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")


def print_findings(findings: list[Finding], severity: Mapping[str, str]) -> None:
    blocks = _blocks(findings, severity)
    while text := "".join(islice(blocks, _FINDINGS_PER_WRITE)):
        sys.stdout.write(_without_runner_commands(text))


def _blocks(findings: list[Finding], severity: Mapping[str, str]) -> Iterator[str]:
    dim, bold = _painter("dim"), _painter("bold")
    colours = {code: _painter(_COLOURS[level]) for code, level in severity.items()}
    current_folder = paths.absolute(os.curdir)
    for path, in_file in groupby(findings, attrgetter("location.path")):
        name = _name(shown_path(path, current_folder))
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


def print_count(findings: list[Finding], result: FixResult, accepted: int) -> None:
    counts = Counter(finding.code for finding in findings)
    fixable = Counter((finding.code, finding.fix.safe) for finding in findings if finding.fix)
    if result.fixed:
        print(paint(f"Fixed {_total(result)}.", "green"))
    pages = counted(result.remaining.page_count, "page")
    known = f", besides {accepted:,} in the baseline" if accepted else ""
    if findings:
        files = len({finding.location.path for finding in findings})
        print(paint(f"{counted(len(findings), 'finding')} in {files:,} of {pages}{known}:", "bold"))
    else:
        print(paint(f"No findings in {pages}{known}.", "green"))
    for code, count in counts.most_common():
        flags = ((fixable[code, True], "--fix"), (fixable[code, False], "--unsafe-fixes"))
        ways = ", ".join(f"{number:,} fixable with {flag}" for number, flag in flags if number)
        print(f"{count:>8,}  {code:<18} {paint(ways, 'dim')}".rstrip())
    for book in result.remaining.sourceless:
        print(_without_runner_commands(paint(sourceless(book), "yellow")))


def sourceless(book: str) -> str:
    return (
        f"None of the subjects of the book in {shown_path(book)}/ exists. "
        "If its sources are checked out, give --root the folder that holds both them and the book."
    )


def print_diff(workspace: Workspace, result: FixResult) -> None:
    """Print a patch for `git apply` or `patch -p1` in the root. UTF-16 and UTF-32 are shown as UTF-8."""
    from difflib import unified_diff

    for path, draft in sorted(result.drafts.items()):
        original = decode(workspace.files.data(path)) or draft
        encoding = "utf-8" if draft.is_unicode else draft.encoding
        bom = draft.bom.decode(draft.encoding)
        name = printable(workspace.relative(path)).encode().decode(encoding, "surrogateescape")
        if " " in path:
            name += "\t"  # Without the tab, `patch` would end the name at the space.
        old, new = _LINE.findall(bom + original.string), _LINE.findall(bom + draft.string)
        for line in unified_diff(old, new, f"a/{name}", f"b/{name}"):
            text = _CONTROL.sub(lambda control: printable(control[0]), line.removesuffix("\n"))
            text = _painter(_DIFF_COLOURS.get(line[0], ""))(text)
            text += "\n" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            sys.stdout.buffer.write(text.encode(encoding, "surrogateescape"))
    sys.stdout.flush()
    complain(f"would fix {_total(result)}" if result.fixed else "nothing to fix")


def _total(result: FixResult) -> str:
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


def _name(path: str) -> str:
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
