"""`kwlsp check`: reports the findings of a book, and fixes them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.settings import SEVERITIES, unknown
from kwlsp.base.text import decode
from kwlsp.cli import check_formats, check_text
from kwlsp.cli.check_baseline import BaselineFile
from kwlsp.cli.opening import named_path, open_workspace, require_book, workspace_arguments
from kwlsp.cli.patch import print_patch
from kwlsp.cli.terminal import UsageError, complain, place, shown_path
from kwlsp.diagnostics import baseline
from kwlsp.diagnostics.check_pages import CheckResult, all_pages, check_book, check_pages
from kwlsp.diagnostics.fixing import FixResult, fix_all
from kwlsp.diagnostics.model import NOTICE, Finding
from kwlsp.pages.reader import is_markdown
from kwlsp.vfs.files import Node
from kwlsp.vfs.writing import UNFINISHED, exclusive, remove_unfinished
from kwlsp.workspace.workspace import Workspace


class _Scope(NamedTuple):
    """What the command line asks to check."""

    folders: list[str]
    files: frozenset[str]

    def holds(self, path: str) -> bool:
        return path in self.files or any(paths.within(path, folder) for folder in self.folders)

    def composed(self) -> "_Scope":
        """The scope in the spelling of a baseline, whose paths have their accents composed."""
        return _Scope([*map(paths.composed, self.folders)], frozenset(map(paths.composed, self.files)))


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a folder, or any Markdown file (default: every page of the book)")
    add("--select", action="append", metavar="CODES", help=f"only these, comma-separated: {', '.join(SEVERITIES)}")
    add("--ignore", action="append", metavar="CODES", help="all but these")
    add("--fix", action="store_true", help="make the safe fixes, and report what is left")
    add("--unsafe-fixes", action="store_true", help="also make the fixes that remove something")
    add("--diff", action="store_true", help="print what --fix would change, and write nothing")
    add("--baseline", metavar="FILE", help="report only the findings that are not in FILE")
    add("--update-baseline", action="store_true", help="write the present findings to the --baseline FILE")
    workspace_arguments(parser, ("text", *check_formats.FORMATS))


def run(options: Namespace) -> int:
    if options.update_baseline and (options.diff or not options.baseline):
        raise UsageError("--update-baseline needs --baseline FILE, and does not go with --diff")
    if options.diff and options.format != "text":
        raise UsageError(f"--diff prints a patch; leave out --format {options.format}")
    baseline_file = BaselineFile(options.baseline, options.update_baseline) if options.baseline else None
    with open_workspace(options) as workspace:
        severity, scope = _severity(workspace, options), _scope(workspace, options.paths)
        result = _check_and_fix(workspace, tuple(severity), scope, options)
    for path, reason in result.skipped.items():
        complain(f"{shown_path(path)} was not fixed: {reason}")
    if options.diff:
        _print_diff(workspace, result)
        return 1 if result.fixed else 0
    if baseline_file and options.update_baseline:
        baseline_file.update(workspace, result.remaining.findings, severity, scope.composed().holds)
    tally = check_text.Tally()
    new = _new_findings(result.remaining.findings, baseline_file, workspace.root, tally)
    if options.format == "text":
        check_text.print_findings(new, severity)
        check_text.print_count(tally, result)
    else:
        check_formats.FORMATS[options.format](new, severity, workspace)
        for book in result.remaining.sourceless:
            complain(check_text.sourceless(book))
    return 1 if any(severity[code] in ("error", "warning") for code in tally.by_code) else 0


def _check_and_fix(workspace: Workspace, codes: tuple[str, ...], scope: _Scope, options: Namespace) -> FixResult:
    check = partial(_check, workspace, codes, scope)
    if options.diff:
        return fix_all(workspace, check, options.unsafe_fixes, dry_run=True)
    if not (options.fix or options.unsafe_fixes):
        return FixResult(check())
    with exclusive(workspace.top, complain):
        workspace.new_revision()  # Another run may have written while this one waited.
        remove_unfinished(_unfinished_files(workspace, scope))
        return fix_all(workspace, check, options.unsafe_fixes)


def _check(workspace: Workspace, codes: tuple[str, ...], scope: _Scope) -> CheckResult:
    """Only a check of the whole book, as it is on disk, can come from the cache."""
    is_cacheable = not scope.files and not workspace.files.buffers
    if is_cacheable and workspace.root in scope.folders:
        return check_book(workspace, codes)
    book = all_pages(workspace) if scope.folders else []
    pages = [path for path in book if scope.holds(path)]
    if is_cacheable and scope.folders and pages == book:
        return check_book(workspace, codes)
    return check_pages(workspace, codes, sorted({*pages, *scope.files}), scope.files)


def _unfinished_files(workspace: Workspace, scope: _Scope) -> Iterator[str]:
    """What a killed run left. A run on named files does not walk the workspace, and looks only beside them."""
    if scope.folders:
        yield from workspace.index.tree.files(UNFINISHED)
    for folder in {paths.parent(path) for path in scope.files}:
        yield from (paths.join(folder, name) for name in workspace.files.listing(folder) if name.endswith(UNFINISHED))


def _severity(workspace: Workspace, options: Namespace) -> dict[str, str]:
    """The levels of the codes to check. `--select` turns on one that the settings turn off."""
    selected, ignored = _codes(options.select), _codes(options.ignore)
    levels = {}
    for code, level in workspace.settings.book_severity.items():
        if code in ignored or (selected and code not in selected):
            continue
        if level != "off":
            levels[code] = level
        elif code in selected:
            levels[code] = SEVERITIES[code]
    return levels


def _codes(lists: list[str] | None) -> list[str]:
    codes = ",".join(lists or ()).replace(",", " ").split()
    for code in codes:
        if code not in SEVERITIES:
            raise UsageError(unknown("finding code", code, SEVERITIES))
    return codes


def _scope(workspace: Workspace, names: list[str]) -> _Scope:
    """A hook passes every changed file, so those that are excluded or are not Markdown are left out."""
    named = [named_path(workspace, name) for name in names] or [workspace.root]
    folders = [path for path in named if workspace.files.node(path) is Node.FOLDER]
    files = [path for path in named if is_markdown(path) and path not in folders]
    if not folders and not files:
        raise UsageError(f"{names[0]} is not a Markdown file; give pages or folders, or nothing for the whole book")
    if folders and not files:
        require_book(workspace)
    return _Scope(folders, frozenset(path for path in files if not workspace.excluded(path)))


def _print_diff(workspace: Workspace, result: FixResult) -> None:
    """UTF-16 and UTF-32 are shown as UTF-8."""
    for path, (fixed, unchanged) in sorted(result.drafts.items()):
        original = decode(workspace.files.data(path)) or fixed
        encoding = "utf-8" if fixed.is_unicode else fixed.encoding
        bom = fixed.bom.decode(fixed.encoding)
        print_patch(workspace.relative(path), bom + original.string, bom + fixed.string, encoding, unchanged)
    complain(f"would fix {check_text.fixed_total(result)}" if result.fixed else "nothing to fix")


def _new_findings(
    findings: Iterable[Finding], baseline_file: BaselineFile | None, root: str, tally: check_text.Tally
) -> Iterator[Finding]:
    """Yield and count the findings that the baseline does not hold. A notice goes to standard error instead."""
    for finding in findings:
        if finding.code == NOTICE:
            complain(f"{place(finding.location)}: {finding.message}")
        elif baseline_file and baseline.accept(baseline_file.accepted, finding, root):
            tally.accepted += 1
        else:
            tally.add(finding)
            yield finding
