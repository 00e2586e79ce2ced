"""What `check` looks at and for, and its findings as JSON values."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import SEVERITIES
from kwlsp.book.pages import is_markdown
from kwlsp.diagnostics.check_pages import CheckResult, all_pages, check_book, check_pages
from kwlsp.diagnostics.model import Finding
from kwlsp.results.arguments import listed_values, named_path, require_book
from kwlsp.results.places import JsonPlace, json_place
from kwlsp.vfs.disk import Node
from kwlsp.workspace.workspace import Workspace


class JsonFinding(JsonPlace):
    end_line: int
    end_column: int
    code: str
    severity: str
    message: str
    target: str | None
    target_path: str | None
    fix: str | None


class CheckScope(NamedTuple):
    """What is to be checked."""

    folders: list[str]
    files: frozenset[str]

    def holds(self, path: str) -> bool:
        return path in self.files or any(paths.within(path, folder) for folder in self.folders)

    def composed(self) -> "CheckScope":
        """The scope in the spelling of a baseline, whose paths have their accents composed."""
        return CheckScope([*map(paths.composed, self.folders)], frozenset(map(paths.composed, self.files)))


def named_scope(workspace: Workspace, names: Sequence[str]) -> CheckScope:
    """A hook passes every changed file, so those that are excluded or are not Markdown are left out."""
    named = [named_path(workspace, name) for name in names] or [workspace.root]
    folders = [path for path in named if workspace.files.node(path) is Node.FOLDER]
    files = [path for path in named if is_markdown(path) and path not in folders]
    if not folders and not files:
        raise UsageError(f"{names[0]} is not a Markdown file; give pages or folders, or nothing for the whole book")
    if folders and not files:
        require_book(workspace)
    return CheckScope(folders, frozenset(path for path in files if not workspace.excluded(path)))


def selected_levels(workspace: Workspace, select: Sequence[str] | None, ignore: Sequence[str] | None) -> dict[str, str]:
    """The levels of the codes to check. Selecting a code turns it on even if the settings turn it off."""
    selected = listed_values("finding code", select, SEVERITIES)
    ignored = listed_values("finding code", ignore, SEVERITIES)
    levels = {}
    for code, level in workspace.settings.book_severity.items():
        if code in ignored or (selected and code not in selected):
            continue
        if level != "off":
            levels[code] = level
        elif code in selected:
            levels[code] = SEVERITIES[code]
    return levels


def check_scope(workspace: Workspace, codes: tuple[str, ...], scope: CheckScope) -> CheckResult:
    """Only a check of the whole book, as it is on disk, can come from the cache."""
    is_cacheable = not scope.files and not workspace.files.buffers
    if is_cacheable and workspace.root in scope.folders:
        return check_book(workspace, codes)
    book = all_pages(workspace) if scope.folders else []
    pages = [path for path in book if scope.holds(path)]
    if is_cacheable and scope.folders and pages == book:
        return check_book(workspace, codes)
    return check_pages(workspace, codes, sorted({*pages, *scope.files}), scope.files)


def json_finding(workspace: Workspace, finding: Finding, severity: Mapping[str, str]) -> JsonFinding:
    return {
        **json_place(finding.location, workspace.root),
        "end_line": finding.location.end.line + 1,
        "end_column": finding.location.end.column + 1,
        "code": finding.code,
        "severity": severity[finding.code],
        "message": finding.message,
        "target": finding.target,
        "target_path": finding.target_path and workspace.relative(finding.target_path),
        "fix": ("safe" if finding.fix.safe else "unsafe") if finding.fix else None,
    }
