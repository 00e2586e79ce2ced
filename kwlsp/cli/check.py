"""`kwlsp check`."""

import gc
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kwlsp import YOUNG_OBJECTS
from kwlsp.base import paths
from kwlsp.base.settings import SEVERITIES, unknown
from kwlsp.cli import check_formats, check_text
from kwlsp.cli.opening import named_path, open_workspace, require_book, workspace_arguments
from kwlsp.cli.terminal import UsageError, complain, place, shown_path
from kwlsp.diagnostics import baseline
from kwlsp.diagnostics.check_pages import Survey, all_pages, check_book, check_pages
from kwlsp.diagnostics.fixing import Outcome, fix_all
from kwlsp.diagnostics.model import NOTICE, Finding
from kwlsp.markdown.markup import counted
from kwlsp.pages.reader import is_markdown
from kwlsp.vfs.files import Node
from kwlsp.workspace.workspace import Workspace


class _Scope(NamedTuple):
    folders: list[str]
    files: frozenset[str]

    def holds(self, path: str) -> bool:
        return path in self.files or any(paths.within(path, folder) for folder in self.folders)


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
    accepted = _read_baseline(options.baseline, options.update_baseline)
    gc.set_threshold(20 * YOUNG_OBJECTS)  # a finding is a dozen objects, and none of them is garbage
    with open_workspace(options) as workspace:
        severity, scope = _severity(workspace, options), _scope(workspace, options.paths)
        survey = _surveyor(workspace, tuple(severity), scope)
        if options.fix or options.unsafe_fixes or options.diff:
            outcome = fix_all(workspace, survey, options.unsafe_fixes, dry=options.diff)
        else:
            outcome = Outcome(survey(), {}, {}, {})
    for path, reason in outcome.skipped.items():
        complain(f"{shown_path(path)} was not fixed: {reason}")
    if options.diff:
        check_text.print_diff(workspace, outcome)
        return 1 if outcome.fixed else 0
    found = _without_notices(outcome.left.findings)
    if options.update_baseline:
        for key in [key for key in accepted if key[1] in severity and scope.holds(paths.join(workspace.root, key[0]))]:
            del accepted[key]
        accepted.update(baseline.key(finding, workspace.root) for finding in found)
        _write_baseline(options.baseline, accepted)
    new = baseline.beyond(accepted, found, workspace.root) if accepted else found
    if options.format == "text":
        check_text.print_findings(new, severity)
        check_text.print_count(new, outcome, len(found) - len(new))
    else:
        check_formats.FORMATS[options.format](new, severity, workspace)
        for book in outcome.left.sourceless:
            complain(check_text.sourceless(book))
    return 1 if any(severity[finding.code] in ("error", "warning") for finding in new) else 0


def _severity(workspace: Workspace, options: Namespace) -> dict[str, str]:
    """The levels of the codes to check. `--select` turns on one that the settings turn off."""
    selected, ignored = _codes(options.select), _codes(options.ignore)
    levels = {
        code: SEVERITIES[code] if level == "off" and code in selected else level
        for code, level in workspace.settings.severity.items()
        if code not in ignored and (code in selected or not selected)
    }
    return {code: level for code, level in levels.items() if level != "off"}


def _codes(lists: list[str] | None) -> list[str]:
    codes = ",".join(lists or ()).replace(",", " ").split()
    for code in codes:
        if code not in SEVERITIES:
            raise UsageError(unknown("finding code", code, SEVERITIES))
    return codes


def _scope(workspace: Workspace, names: list[str]) -> _Scope:
    """Of many names, as from a hook, those that are excluded or are not Markdown are passed over."""
    named = [named_path(workspace, name) for name in names] or [workspace.root]
    folders = [path for path in named if workspace.files.node(path) is Node.FOLDER]
    files = [path for path in named if is_markdown(path) and path not in folders]
    if not folders and not files:
        raise UsageError(f"{names[0]} is not a Markdown file; give pages or folders, or nothing for the whole book")
    if folders and not files:
        require_book(workspace)
    return _Scope(folders, frozenset(path for path in files if not workspace.excluded(path)))


def _surveyor(workspace: Workspace, codes: tuple[str, ...], scope: _Scope) -> Callable[[], Survey]:
    book = all_pages(workspace) if scope.folders and scope != ([workspace.root], frozenset()) else None
    inside = [path for path in book or () if scope.holds(path)]
    whole = bool(scope.folders) and not scope.files and (book is None or len(inside) == len(book))

    def survey() -> Survey:
        if whole and not workspace.files.buffers:
            return check_book(workspace, codes)
        pages = all_pages(workspace) if whole else sorted({*inside, *scope.files})
        return check_pages(workspace, codes, pages, scope.files)

    return survey


def _without_notices(findings: list[Finding]) -> list[Finding]:
    for finding in findings:
        if finding.code == NOTICE:
            complain(f"{place(finding.location)}: {finding.message}")
    return [finding for finding in findings if finding.code != NOTICE]


def _read_baseline(name: str | None, may_be_missing: bool) -> baseline.Baseline:
    if name is None or (may_be_missing and not Path(name).exists()):
        return baseline.Baseline()
    if not Path(name).is_file():
        raise UsageError(f"the baseline {name} is not a file; --update-baseline writes a new one")
    try:
        return baseline.loads(Path(name).read_bytes())
    except ValueError as error:
        raise UsageError(f"{name} is not a kwlsp baseline ({error}); delete it, or name another file") from error


def _write_baseline(name: str, accepted: baseline.Baseline) -> None:
    try:
        Path(name).write_bytes(baseline.dumps(accepted).encode())
    except OSError as error:
        raise UsageError(f"cannot write the baseline {name}: {error.strerror}; name another file") from error
    complain(f"{name} now holds {counted(accepted.total(), 'finding')}")
