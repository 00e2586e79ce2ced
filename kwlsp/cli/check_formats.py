"""What `kwlsp check` prints for a program: JSON, GitHub's annotations and SARIF."""

from collections.abc import Callable, Mapping
from itertools import groupby
from urllib.parse import quote

from kwlsp import __version__
from kwlsp.base import paths
from kwlsp.base.text import Location, printable
from kwlsp.cli.terminal import json_place, print_json
from kwlsp.diagnostics.grouping import folded
from kwlsp.diagnostics.model import SUMMARIES, Finding
from kwlsp.markdown.escape import plain
from kwlsp.workspace.workspace import Workspace

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "information": "notice", "hint": "notice"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}


def _json(findings: list[Finding], severity: Mapping[str, str], workspace: Workspace) -> None:
    print_json(
        [
            {
                **json_place(it.location, workspace.root),
                "end_line": it.location.end.line + 1,
                "end_column": it.location.end.column + 1,
                "code": it.code,
                "severity": severity[it.code],
                "message": it.message,
                "target": it.target,
                "target_path": it.target_path and workspace.relative(it.target_path),
                "fix": it.fix and ("safe" if it.fix.safe else "unsafe"),
            }
            for it in findings
        ]
    )


def _github(findings: list[Finding], severity: Mapping[str, str], workspace: Workspace) -> None:
    """Paths are from the top of the repository, where GitHub looks for them."""
    for path, group in groupby(findings, lambda finding: finding.location.path):
        name = _data(printable(paths.relative(path, workspace.top))).replace(":", "%3A").replace(",", "%2C")
        for finding, _ in folded(list(group)):
            start, end = finding.location[1:]
            where = f"file={name},line={start.line + 1},endLine={end.line + 1}"
            if start.line == end.line:
                where += f",col={start.column + 1},endColumn={end.column + 1}"
            print(f"::{_GITHUB_LEVELS[severity[finding.code]]} {where},title={finding.code}::{_data(finding.message)}")


def _sarif(findings: list[Finding], severity: Mapping[str, str], workspace: Workspace) -> None:
    def located(location: Location) -> dict[str, object]:
        path, start, end = location
        artifact = {"uri": quote(workspace.relative(path), errors="surrogateescape"), "uriBaseId": "ROOT"}
        region = {"startLine": start.line + 1, "startColumn": start.utf16 + 1}
        region |= {"endLine": end.line + 1, "endColumn": end.utf16 + 1}
        return {"physicalLocation": {"artifactLocation": artifact, "region": region}}

    rules = [
        {
            "id": code,
            "shortDescription": {"text": SUMMARIES[code]},
            "defaultConfiguration": {"level": _SARIF_LEVELS[at]},
        }
        for code, at in severity.items()
    ]
    results = [
        {
            "ruleId": it.code,
            "level": _SARIF_LEVELS[severity[it.code]],
            "message": _message(it.message),
            "locations": [located(it.location)],
            "relatedLocations": [
                {"id": number, **located(location), "message": _message(message)}
                for number, (location, message) in enumerate(it.related)
            ],
        }
        for it in findings
    ]
    run = {
        "tool": {"driver": {"name": "kwlsp", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {"ROOT": {"uri": paths.to_uri(workspace.root).rstrip("/") + "/"}},
        "columnKind": "utf16CodeUnits",
        "results": results,
    }
    print_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _data(text: str) -> str:
    """Of a workflow command. The text has no line end."""
    return text.replace("%", "%25")


def _message(text: str) -> dict[str, str]:
    """Even SARIF's plain text has links, and placeholders in braces."""
    escaped = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {
        "text": escaped.replace("{", "{{").replace("}", "}}"),
        "markdown": plain(text).replace("{", "{{").replace("}", "}}"),
    }


FORMATS: dict[str, Callable[[list[Finding], Mapping[str, str], Workspace], None]] = {
    "json": _json,
    "github": _github,
    "sarif": _sarif,
}
