"""`kwlsp check`: reports the findings of a book, and fixes them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from functools import partial

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import SEVERITIES, require_understood
from kwlsp.base.text import decode
from kwlsp.cli import check_formats, check_text
from kwlsp.cli.check_baseline import BaselineFile
from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.patch import print_patch
from kwlsp.cli.terminal import complain, place, shown_path
from kwlsp.diagnostics import baseline
from kwlsp.diagnostics.fixing import FixResult, fix_all
from kwlsp.diagnostics.model import NOTICE, Finding
from kwlsp.results.findings import CheckScope, check_scope, named_scope, selected_levels
from kwlsp.vfs.writing import UNFINISHED, exclusive, remove_unfinished
from kwlsp.workspace.workspace import Workspace


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a folder, or any Markdown file (default: every page of the book)")
    add("--select", action="append", metavar="CODES", help=f"only these, comma-separated: {', '.join(SEVERITIES)}")
    add("--ignore", action="append", metavar="CODES", help="all but these")
    add("--strict", action="store_true", help="fail on any finding, such as a page that is older than its source")
    add("--fix", action="store_true", help="make the safe fixes, and report what is left")
    add("--unsafe-fixes", action="store_true", help="also make the fixes that remove something, or may be wrong")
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
        severity = selected_levels(workspace, options.select, options.ignore)
        scope = named_scope(workspace, options.paths)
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
            complain(check_text.sourceless_warning(book))
    return 1 if any(options.strict or severity[code] in ("error", "warning") for code in tally.by_code) else 0


def _check_and_fix(workspace: Workspace, codes: tuple[str, ...], scope: CheckScope, options: Namespace) -> FixResult:
    check = partial(check_scope, workspace, codes, scope)
    if options.diff:
        return fix_all(workspace, check, options.unsafe_fixes, dry_run=True)
    if not (options.fix or options.unsafe_fixes):
        return FixResult(check())
    require_understood(workspace.settings)
    with exclusive(workspace.top, complain):
        workspace.new_revision()  # Another run may have written while this one waited.
        remove_unfinished(_unfinished_files(workspace, scope))
        return fix_all(workspace, check, options.unsafe_fixes)


def _unfinished_files(workspace: Workspace, scope: CheckScope) -> Iterator[str]:
    """Yield the temporary files that a killed run left. A run on named files looks only in their folders."""
    if scope.folders:
        yield from workspace.index.tree.files(UNFINISHED)
    for folder in {paths.parent(path) for path in scope.files}:
        yield from (paths.join(folder, name) for name in workspace.files.listing(folder) if name.endswith(UNFINISHED))


def _print_diff(workspace: Workspace, result: FixResult) -> None:
    """UTF-16 and UTF-32 are shown as UTF-8."""
    for path, fixed in sorted(result.drafts.items()):
        original = decode(workspace.files.data(path)) or fixed
        encoding = "utf-8" if fixed.is_unicode else fixed.encoding
        bom = fixed.bom.decode(fixed.encoding)
        print_patch(workspace.relative(path), bom + original.string, bom + fixed.string, encoding)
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
