"""What `kwlsp check` prints for a person: findings with excerpts, the closing count, and diffs."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from operator import attrgetter

from kwlsp.base import paths
from kwlsp.base.text import decode, printable
from kwlsp.cli.terminal import complain, paint, shown_path
from kwlsp.diagnostics.fixing import Outcome
from kwlsp.diagnostics.grouping import Shown, folded
from kwlsp.diagnostics.model import Finding
from kwlsp.markdown.markup import counted
from kwlsp.workspace.workspace import Workspace

_COLOURS = {"error": "red", "warning": "yellow", "information": "blue", "hint": "cyan"}
_LINES_NAMED = 8
_WRITTEN_AT_ONCE = 200  # findings
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")


def print_findings(findings: list[Finding], severity: Mapping[str, str]) -> None:
    blocks = _blocks(findings, severity)
    while text := "".join(islice(blocks, _WRITTEN_AT_ONCE)):
        sys.stdout.write(_inert(text))


def _blocks(findings: list[Finding], severity: Mapping[str, str]) -> Iterator[str]:
    # Painted once, as there may be 100,000 lines.
    (dim, plain), (bold, _) = (paint("%s", style).split("%s") for style in ("dim", "bold"))
    tints = {code: paint("%s", _COLOURS[level]).partition("%s")[0] for code, level in severity.items()}
    labels = {code: f"{tints[code]}{level}[{code}]{plain}" for code, level in severity.items()}
    bar, noted, here = f"{dim}       |{plain}", f"{dim}       = ", paths.absolute(os.curdir)
    for path, group in groupby(findings, attrgetter("location.path")):
        name = _name(shown_path(path, here))
        for shown in folded(list(group)):
            finding = shown.finding
            code, (number, column, _, _) = finding.code, finding.location.start
            before, marked, after = finding.excerpt
            block = f"{bold}{name}:{number + 1}:{column + 1}:{plain} {labels[code]} {finding.message}\n"
            if line := before + marked + after:
                if not line.isprintable():
                    before, marked, after = (printable(part.replace("\t", " ")) for part in finding.excerpt)
                block += f"{dim}{number + 1:6} |{plain} {before}{marked}{after}\n"
                block += f"{bar} {' ' * _columns(before)}{tints[code]}{'^' * (_columns(marked) or 1)}{plain}\n"
            for note in _notes(shown):
                block += f"{noted}{note}{plain}\n"
            yield block + "\n"


def print_count(findings: list[Finding], outcome: Outcome, accepted: int) -> None:
    counts = Counter(finding.code for finding in findings)
    fixable = Counter((finding.code, finding.fix.safe) for finding in findings if finding.fix)
    if outcome.fixed:
        print(paint(f"Fixed {_total(outcome)}.", "green"))
    known = f", besides {accepted:,} in the baseline" if accepted else ""
    if findings:
        files = len({finding.location.path for finding in findings})
        summary = f"{counted(len(findings), 'finding')} in {files:,} of {counted(outcome.left.pages, 'page')}{known}:"
        print(paint(summary, "bold"))
    else:
        print(paint(f"No findings in {counted(outcome.left.pages, 'page')}{known}.", "green"))
    for code, count in counts.most_common():
        flags = ((fixable[code, True], "--fix"), (fixable[code, False], "--unsafe-fixes"))
        ways = ", ".join(f"{number:,} fixable with {flag}" for number, flag in flags if number)
        print(f"{count:>8,}  {code:<18} {paint(ways, 'dim')}".rstrip())
    for book in outcome.left.sourceless:
        print(_inert(paint(sourceless(book), "yellow")))


def sourceless(book: str) -> str:
    return (
        f"None of the subjects of the book in {shown_path(book)}/ exists. "
        "If its sources are checked out, give --root the folder that holds both them and the book."
    )


def print_diff(workspace: Workspace, outcome: Outcome) -> None:
    """A patch for `git apply` or `patch -p1` in the root, in each file's own bytes where a terminal can take them."""
    from difflib import unified_diff

    for path, draft in sorted(outcome.drafts.items()):
        original = decode(workspace.files.data(path)) or draft
        encoding, mark = (
            (draft.encoding, "") if draft.encoding == "windows-1252" else ("utf-8", "\ufeff" * bool(draft.bom))
        )
        name = printable(workspace.relative(path)).encode().decode(encoding, "surrogateescape") + "\t" * (" " in path)
        old, new = (_LINE.findall(mark + each.string) for each in (original, draft))
        for line in unified_diff(old, new, f"a/{name}", f"b/{name}"):
            text = _CONTROL.sub(lambda control: printable(control[0]), line.removesuffix("\n"))
            text = paint("%s", {"-": "red", "+": "green", "@": "cyan"}.get(line[0], "")) % text
            text += "\n" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            sys.stdout.buffer.write(text.encode(encoding, "surrogateescape"))
    sys.stdout.flush()
    complain(f"would fix {_total(outcome)}" if outcome.fixed else "nothing to fix")


def _total(outcome: Outcome) -> str:
    return f"{counted(sum(outcome.fixed.values()), 'finding')} in {counted(len(outcome.fixed), 'file')}"


def _notes(shown: Shown) -> Iterator[str]:
    finding, members = shown
    if len(members) > 1:
        lines = ", ".join(str(each.location.start.line + 1) for each in members[1 : _LINES_NAMED + 1])
        yield f"also at lines {lines}, …"
        fixable = Counter(each.fix.safe for each in members if each.fix)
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


def _inert(text: str) -> str:
    """It also takes `##[` for one, anywhere in a line."""
    return text.replace("##[", "##\\[")


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
