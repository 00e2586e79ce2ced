"""`kwlsp inspect` shows how one keyword file was read."""

from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from kwlsp.base.text import Location
from kwlsp.book.keywords import Entry
from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import complain, paint, place, print_json
from kwlsp.markdown.markup import counted
from kwlsp.resolve.cursor import Mention
from kwlsp.resolve.lookup import resolve
from kwlsp.resolve.resolution import ResolutionRule, WordKind
from kwlsp.results.arguments import keyword_file
from kwlsp.results.places import json_place
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_IN_CODE = {ResolutionRule.DECLARED: "declared", ResolutionRule.IMPORTED: "imported", ResolutionRule.USED: "used"}
_MAX_NAME_WIDTH = 60


class _Row(NamedTuple):
    name: str
    kind: str | None
    line: int
    resolution: str = ""  # It is empty without --resolve.
    location: Location | None = None


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a keyword file")
    parser.add_argument("--resolve", action="store_true", help="also say what each entry is, and where it leads")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    with open_workspace(options) as workspace:
        file = keyword_file(workspace, options.file)
        keywords, chain = workspace.keywords(file), workspace.chain(file.path)
        assert keywords
        # An index has no chain.
        related = {role: getattr(chain, role) if chain else None for role in ("subject", "docs_page", "origin")}
        shown = {role: workspace.relative(path) if path else None for role, path in related.items()}
        missing = [role for role, path in related.items() if path and not workspace.files.is_file(path)]
        rows = [_row(workspace, file, entry, options.resolve) for entry in keywords.entries]
    if options.format == "json":
        print_json({**shown, "missing": missing, "entries": [_as_json(row, workspace.root) for row in rows]})
    else:
        for role, path in shown.items():
            note = paint(" (missing)", "yellow") if role in missing else ""
            print(f"{paint(role.replace('_', ' ').ljust(9), 'bold')}  {paint(path or 'none')}{note}")
        _print_rows(rows)
    if not keywords.known:
        complain(f"{options.file} is in no layout that kwlsp knows: it has no list, table or headings of keywords")
    return 0 if keywords.known else 1


def _row(workspace: Workspace, file: File, entry: Entry, with_resolution: bool) -> _Row:
    fields = entry.name, entry.kind, file.line_at(entry.span.start) + 1
    if not with_resolution:
        return _Row(*fields)
    resolution = resolve(workspace, file, Mention(entry.span, entry.name, entry))
    if resolution is None or resolution.word_kind in (WordKind.ABSENT, WordKind.PAGE):
        return _Row(*fields, "unknown")
    if resolution.word_kind is WordKind.TEMPLATE:
        return _Row(*fields, "template-word", resolution.locations[0])
    return _Row(*fields, _IN_CODE.get(resolution.rule, "word"), resolution.locations[0])


def _as_json(row: _Row, root: str) -> dict[str, object]:
    entry: dict[str, object] = {"name": row.name, "kind": row.kind, "line": row.line}
    if row.resolution:
        entry["resolution"] = row.resolution
        entry["place"] = json_place(row.location, root) if row.location else None
    return entry


def _print_rows(rows: list[_Row]) -> None:
    print(paint(counted(len(rows), "entry", "entries"), "bold"))
    name_width = min(_MAX_NAME_WIDTH, max((len(row.name) for row in rows), default=0))
    kind_width = max((len(row.kind or "") for row in rows if row.resolution), default=0)
    for row in rows:
        kind = (row.kind or "").ljust(kind_width)
        cells = [paint(f"{row.line:>7}", "dim"), paint(row.name.ljust(name_width)), paint(kind, "cyan")]
        if row.resolution:
            cells += [row.resolution.ljust(len("template-word")), paint(place(row.location)) if row.location else ""]
        print("  ".join(cells).rstrip())
