"""What `kwlsp check` prints for a program: JSON, GitHub's annotations and SARIF."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from urllib.parse import quote

from kwlsp import __version__
from kwlsp.base import paths
from kwlsp.base.text import Location, printable
from kwlsp.cli.terminal import complain
from kwlsp.diagnostics.grouping import folded
from kwlsp.diagnostics.model import Finding
from kwlsp.diagnostics.rules import rule_for
from kwlsp.markdown.escape import plain
from kwlsp.results.findings import json_finding
from kwlsp.workspace.workspace import Workspace

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "information": "notice", "hint": "notice"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}
# These are the limits of GitHub's code scanning on the results of one run.
_MOST_SARIF_ACCEPTED = 25_000
_MOST_SARIF_KEPT = 5_000


def _json(findings: Iterable[Finding], severity: Mapping[str, str], workspace: Workspace) -> None:
    rows = (json_finding(workspace, finding, severity) for finding in findings)
    _print_rows(rows, lambda listed: listed)


def _github(findings: Iterable[Finding], severity: Mapping[str, str], workspace: Workspace) -> None:
    """Paths are from the top of the repository, where GitHub looks for them."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # The runner reads UTF-8, but a pipe on Windows gets Windows-1252.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    for path, group in groupby(findings, lambda finding: finding.location.path):
        name = _escape_command(printable(paths.relative(path, workspace.top))).replace(":", "%3A").replace(",", "%2C")
        for finding, _ in folded(list(group)):
            start, end = finding.location.start, finding.location.end
            where = f"file={name},line={start.line + 1},endLine={end.line + 1}"
            if start.line == end.line:
                where += f",col={start.column + 1},endColumn={end.column + 1}"
            level = _GITHUB_LEVELS[severity[finding.code]]
            print(f"::{level} {where},title={finding.code}::{_escape_command(finding.message)}")


def _sarif(findings: Iterable[Finding], severity: Mapping[str, str], workspace: Workspace) -> None:
    """Paths are from the top of the repository, where code scanning looks for them."""

    def sarif_location(location: Location) -> dict[str, object]:
        path, start, end = location
        artifact = {"uri": quote(paths.relative(path, workspace.top), errors="surrogateescape"), "uriBaseId": "ROOT"}
        region = {"startLine": start.line + 1, "startColumn": start.utf16 + 1}
        region |= {"endLine": end.line + 1, "endColumn": end.utf16 + 1}
        return {"physicalLocation": {"artifactLocation": artifact, "region": region}}

    rules = [
        {
            "id": code,
            "shortDescription": {"text": rule_for(code).summary},
            "defaultConfiguration": {"level": _SARIF_LEVELS[level]},
        }
        for code, level in severity.items()
    ]
    results = (
        {
            "ruleId": finding.code,
            "level": _SARIF_LEVELS[severity[finding.code]],
            "message": _sarif_message(finding.message),
            "locations": [sarif_location(finding.location)],
            "relatedLocations": [
                {"id": number, **sarif_location(location), "message": _sarif_message(message)}
                for number, (location, message) in enumerate(finding.related)
            ],
        }
        for finding in findings
    )
    run = {
        "tool": {"driver": {"name": "kwlsp", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {"ROOT": {"uri": paths.to_uri(workspace.top).rstrip("/") + "/"}},
        "columnKind": "utf16CodeUnits",
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0"}
    count = _print_rows(results, lambda listed: {**log, "runs": [{**run, "results": listed}]})
    remedy = "narrow the check with --select, a PATH or --baseline"
    if count > _MOST_SARIF_ACCEPTED:
        complain(f"GitHub rejects a run of over {_MOST_SARIF_ACCEPTED:,} results, and this has {count:,}; {remedy}")
    elif count > _MOST_SARIF_KEPT:
        complain(f"GitHub keeps only the {_MOST_SARIF_KEPT:,} most severe of these {count:,} results; {remedy}")


def _print_rows(rows: Iterable[object], document: Callable[[list[None]], object]) -> int:
    """Print a JSON document whose last value is the list of `rows`, one row at a time, and return their number."""
    encode = json.JSONEncoder(indent=2 if sys.stdout.isatty() else None).encode
    # A list of two nulls shows what stands before, between and after the rows.
    head, separator, tail = encode(document([None, None])).rsplit("null", 2)
    new_line = separator.removeprefix(",")
    count = 0
    for count, row in enumerate(rows, 1):
        sys.stdout.write((head if count == 1 else separator) + encode(row).replace("\n", new_line))
    print(tail if count else encode(document([])))
    return count


def _escape_command(text: str) -> str:
    """Escape text for a GitHub workflow command. The text has no line end."""
    return text.replace("%", "%25")


def _sarif_message(text: str) -> dict[str, str]:
    """SARIF reads brackets as links and braces as placeholders, even in plain text."""
    escaped = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {
        "text": escaped.replace("{", "{{").replace("}", "}}"),
        "markdown": plain(text).replace("{", "{{").replace("}", "}}"),
    }


FORMATS: dict[str, Callable[[Iterable[Finding], Mapping[str, str], Workspace], None]] = {
    "json": _json,
    "github": _github,
    "sarif": _sarif,
}
