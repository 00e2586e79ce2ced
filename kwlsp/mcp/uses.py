"""The answers of `uses` and `implementations`. They are grouped by file, and a row has no keys, to be short."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mcp.types import CallToolResult

from kwlsp.base.errors import UsageError
from kwlsp.base.text import normalize
from kwlsp.features.uses.implementations import Implementation, implementations
from kwlsp.features.uses.limits import Limits
from kwlsp.features.uses.search import FoundUse, uses
from kwlsp.mcp.answers import Answer
from kwlsp.results.arguments import named_file
from kwlsp.results.symbols import path_test
from kwlsp.results.uses import choose, json_implementations, json_uses
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_SECONDS = 15.0  # A call may have waited for the index too, and many clients give up after a minute.
_UNFINISHED = "The time was up before every file was searched; give `path` to search a part."


class Question(NamedTuple):
    name: str
    file: str | None
    patterns: Sequence[str]
    limit: int


def uses_answer(workspace: Workspace, answer: Answer, question: Question) -> CallToolResult:
    declarations = _declarations(workspace, answer, question)
    found = uses(workspace, declarations, _limits(workspace, question))
    if found.is_cut or found.possible_count > len(found.possible):
        answer.truncated("There are more uses; raise `limit`, or give `path`.")
    if found.is_unfinished:
        answer.truncated(_UNFINISHED)
    certain, possible = (_use_rows(workspace, each) for each in (found.certain, found.possible))
    return answer.result("uses", certain, possible=possible, **_about(workspace, declarations[0]))


def implementations_answer(workspace: Workspace, answer: Answer, question: Question) -> CallToolResult:
    declarations = _declarations(workspace, answer, question)
    found = implementations(workspace, declarations, _limits(workspace, question))
    if found.is_cut:
        answer.truncated("There are more implementations; raise `limit`, or give `path`.")
    if found.is_unfinished:
        answer.truncated(_UNFINISHED)
    certain, possible = (_implementation_rows(workspace, each) for each in (found.certain, found.possible))
    return answer.result("implementations", certain, possible=possible, **_about(workspace, declarations[0]))


def _declarations(workspace: Workspace, answer: Answer, question: Question) -> list[LocatedDeclaration]:
    """An unknown name is an error, since an empty answer would read as "unused"."""
    name = normalize(question.name)
    chosen = choose(workspace, name, named_file(workspace, question.file) if question.file else None)
    if chosen is None:
        where = f"as {question.file} means it" if question.file else "in the workspace"
        raise UsageError(f"no declaration of {name!r} was found {where}; `symbols` finds similar names")
    if chosen.namesakes:
        answer.note(f"{chosen.namesakes_note(workspace)}; qualify it, or give `file`.")
    return chosen.declarations


def _limits(workspace: Workspace, question: Question) -> Limits:
    return Limits(question.limit, path_test(workspace, question.patterns) if question.patterns else None, _SECONDS)


def _about(workspace: Workspace, declaration: LocatedDeclaration) -> dict[str, object]:
    path, line = workspace.relative(declaration.location.path), declaration.location.start.line + 1
    return {"declaration": {"qualified_name": declaration.qualified(workspace.root), "path": path, "line": line}}


def _use_rows(workspace: Workspace, found: list[FoundUse]) -> list[dict[str, object]]:
    items = json_uses(workspace, found)
    return _by_file((use["path"], (use["line"], use["role"], use["container"], use["text"])) for use in items)


def _implementation_rows(workspace: Workspace, found: list[Implementation]) -> list[dict[str, object]]:
    rows: list[tuple[str, tuple[object, ...]]] = []
    for each in json_implementations(workspace, found):
        row = each["line"], each["qualified_name"], each["signature"]
        rows.append((each["path"], row if each["direct"] else (*row, "indirect")))
    return _by_file(rows)


def _by_file(rows: Iterable[tuple[str, tuple[object, ...]]]) -> list[dict[str, object]]:
    """Two uses of one kind on one line give one row."""
    files = defaultdict[str, list[tuple[object, ...]]](list)
    for path, row in dict.fromkeys(rows):
        files[path].append(row)
    return [{"path": path, "lines": lines} for path, lines in files.items()]
