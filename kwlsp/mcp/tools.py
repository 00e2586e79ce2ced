"""The tools. A method's docstring and its parameters' descriptions are what an agent reads about it."""

from collections import Counter
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from kwlsp.base.errors import UsageError
from kwlsp.base.settings import SEVERITIES
from kwlsp.base.text import normalize
from kwlsp.diagnostics.model import NOTICE
from kwlsp.features.hover import describe
from kwlsp.features.name_references import of_name
from kwlsp.features.symbols import NO_DESCRIPTIONS, SymbolFilter, symbols
from kwlsp.index.store import has_fts5
from kwlsp.markdown.markup import PLAIN
from kwlsp.mcp.answers import Answer, as_json
from kwlsp.mcp.session import WatchedWorkspace
from kwlsp.mcp.uses import Question, implementations_answer, uses_answer
from kwlsp.results.arguments import named_file, require_book
from kwlsp.results.definitions import JsonDefinition, json_definition, look_up
from kwlsp.results.findings import JsonFinding, check_scope, json_finding, named_scope, selected_levels
from kwlsp.results.outline import JsonDeclaration, json_outline, walk
from kwlsp.results.places import json_place
from kwlsp.results.symbols import KIND_NAMES, LANGUAGE_NAMES, json_symbol, symbol_filter
from kwlsp.vfs.files import File
from kwlsp.workspace.names import split_qualified
from kwlsp.workspace.workspace import Workspace

_MOST_NAMES = 10
_MOST_MEMBERS = 60
_MOST_CONSTRUCTORS = 10
_MOST_SIMILAR = 5
_DOC_CHARACTERS = 6_000
_EXCERPT_LINES = 50
_OTHER_DOC_CHARACTERS = 200  # for each definition after the first
_SOURCE_CHARACTERS = 16_000
_OUTLINE_CHARACTERS = 8_000  # A longer outline is brief by default.
_DETAILS = "column", "signature", "summary"
_LONG_DOC = "A long `doc` was cut; `source` or the file has the rest."

_Text = Annotated[str, Field(min_length=1, max_length=1_000)]
_Texts = _Text | list[_Text] | None
_Limit = Annotated[int, Field(ge=1, le=500, description="The most results to return.")]
_Name = Annotated[_Text, Field(description="Such as Linear, nn.Linear or Linear.forward.")]
_Paths = Annotated[_Texts, Field(description="Only files that match a gitignore pattern. `!` leaves out.")]
_InFile = Annotated[_Text | None, Field(description="A source file or keyword file, to take the name as it means it.")]


class Tools:
    def __init__(self, watched: WatchedWorkspace) -> None:
        self._watched = watched

    def symbols(
        self,
        query: Annotated[_Text, Field(description="A name, nn.Linear, initials, a file, or a few describing words.")],
        kind: Annotated[_Texts, Field(description=f"Only these: {', '.join(KIND_NAMES)}.")] = None,
        lang: Annotated[_Texts, Field(description=f"Only these: {', '.join(LANGUAGE_NAMES)}.")] = None,
        path: _Paths = None,
        limit: _Limit = 10,
    ) -> CallToolResult:
        """Find declarations and files by name or by what they do, best first, each with its signature and summary."""
        workspace, answer = self._begin()
        only = symbol_filter(workspace, _as_list(kind), _as_list(lang), _as_list(path), limit + 1)
        found = symbols(workspace, query, only)
        if not found:
            answer.note("Nothing matches; try fewer or other words, or no filter.")
        if not has_fts5() and (" " in query or not found):
            answer.note(NO_DESCRIPTIONS)
        found = answer.first(found, limit, "More symbols match; raise `limit`, or give `kind`, `lang` or `path`.")
        return answer.result("symbols", [json_symbol(workspace, symbol) for symbol in found])

    def show(
        self,
        name: Annotated[_Text | list[_Text], Field(description="Such as Linear or nn.Linear, or a list of names.")],
        file: _InFile = None,
        source: Annotated[bool, Field(description="Also return the text of each declaration.")] = False,
        limit: Annotated[_Limit, Field(description="The most definitions to return for a name.")] = 3,
    ) -> CallToolResult:
        """Say where a name is declared, with its signature, its doc comment, and a type's constructors and members."""
        names = _as_list(name)
        if not 1 <= len(names) <= _MOST_NAMES:
            raise UsageError(f"`name` has {len(names)} names; give 1 to {_MOST_NAMES} in one call")
        workspace, answer = self._begin()
        context = named_file(workspace, file) if file else None
        shown = [_shown(workspace, answer, normalize(each), context, source, limit) for each in names]
        return answer.result("results", shown)

    def uses(self, name: _Name, file: _InFile = None, path: _Paths = None, limit: _Limit = 100) -> CallToolResult:
        """Find who calls or uses a declaration, through renamed imports too, and without its namesakes.

        Each of a file's `lines` is [line, role, declaration around it, text]. Check `possible` before you call
        something unused: those occurrences could be neither confirmed nor ruled out.
        """
        workspace, answer = self._begin()
        return uses_answer(workspace, answer, Question(name, file, _as_list(path), limit))

    def implementations(
        self, name: _Name, file: _InFile = None, path: _Paths = None, limit: _Limit = 100
    ) -> CallToolResult:
        """Find the subtypes and implementors of a type, its `impl` blocks, or the overrides of a method.

        Each of a file's `lines` is [line, qualified name, signature], and then "indirect" if a type stands between.
        """
        workspace, answer = self._begin()
        return implementations_answer(workspace, answer, Question(name, file, _as_list(path), limit))

    def outline(
        self,
        file: Annotated[_Text, Field(description="A source file, or a page about one.")],
        name: Annotated[_Text | None, Field(description="Only this declaration, and what is in it.")] = None,
        limit: _Limit = 100,
        brief: Annotated[bool | None, Field(description="Only names and lines. The default for a large file.")] = None,
    ) -> CallToolResult:
        """List the declarations of a source file as a tree, with their lines, signatures and summaries."""
        tree, answer = json_outline(self._watched.snapshot(), file), Answer()
        path = tree[0]["path"] if tree else file
        if name:
            tree = _outermost_named(tree, name)
            if not tree:
                raise UsageError(f"{path} does not declare {name!r}; leave out `name` to see what it declares")
        outermost = [node for _, node in sorted(walk(tree), key=lambda pair: pair[0])]
        note = f"These are the outermost {limit} of {len(outermost):,} declarations; raise `limit`, or give a `name`."
        kept = {id(node) for node in answer.first(outermost, limit, note)}
        declarations = _pruned(tree, kept, _DETAILS if brief else ())
        if brief is None and not name and len(as_json(declarations)) > _OUTLINE_CHARACTERS:
            answer.truncated("The file is large, so signatures were left out; give a `name`, or `brief`: false.")
            declarations = _pruned(tree, kept, _DETAILS)
        return answer.result("declarations", declarations, path=path)

    def references(
        self,
        name: _Name,
        file: _InFile = None,
        limit: _Limit = 20,
    ) -> CallToolResult:
        """List the keyword files of the documentation that have a name. For callers in the code, call `uses`."""
        workspace, answer = self._begin()
        context, name = named_file(workspace, file) if file else None, normalize(name)
        found = of_name(workspace, name, look_up(workspace, name, context), context.path if context else None, limit)
        if not found.locations:
            require_book(workspace)
            answer.note(f"No keyword file lists {name!r}; `uses` searches the code, and `symbols` finds similar names.")
        elif found.note:
            answer.truncated(f"{found.note} Raise `limit` for more.")
        references = []
        for location in found.locations:
            chain = workspace.chain(location.path)
            origin = workspace.relative(chain.origin) if chain and chain.origin else None
            references.append({**json_place(location, workspace.root), "origin": origin})
        return answer.result("references", references)

    def check(
        self,
        paths: Annotated[_Texts, Field(description="Pages or folders. By default it is the whole book.")] = None,
        select: Annotated[_Texts, Field(description=f"Only these codes: {', '.join(SEVERITIES)}.")] = None,
        ignore: Annotated[_Texts, Field(description="All codes but these.")] = None,
        limit: _Limit = 20,
    ) -> CallToolResult:
        """Report broken links, stale keywords and other findings in the documentation. It fixes nothing."""
        workspace, answer = self._begin()
        severity = selected_levels(workspace, _as_list(select), _as_list(ignore))
        result = check_scope(workspace, tuple(severity), named_scope(workspace, _as_list(paths)))
        findings: list[JsonFinding] = []
        counts = Counter[str]()
        for finding in result.findings:
            if finding.code == NOTICE:
                answer.note(f"{workspace.relative(finding.location.path)}: {finding.message}")
                continue
            counts[finding.code] += 1
            if len(findings) < limit:
                findings.append(json_finding(workspace, finding, severity))
        if counts.total() > limit:
            answer.truncated(f"These are the first of {counts.total():,} findings; give `paths`, `select` or `limit`.")
        for book in result.sourceless:
            answer.note(f"None of the subjects of the book in {workspace.relative(book)} exists.")
        return answer.result("findings", findings, pages=result.page_count, counts=counts)

    def _begin(self) -> tuple[Workspace, Answer]:
        workspace, is_complete = self._watched.indexed()
        answer = Answer()
        if not is_complete:
            answer.note("The index is still being filled, so results may be missing; call again shortly.")
        return workspace, answer


def _as_list(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []


def _shown(
    workspace: Workspace, answer: Answer, name: str, file: File | None, with_source: bool, limit: int
) -> dict[str, object]:
    resolution = look_up(workspace, name, file)
    if resolution is None:
        answer.note(f"{name!r} was not found; see `similar`, or search with `symbols`.")
        similar = symbols(workspace, split_qualified(name).name or name, SymbolFilter(limit=_MOST_SIMILAR))
        return {"name": name, "definitions": [], "similar": [json_symbol(workspace, symbol) for symbol in similar]}
    note = f"{name!r} has {len(resolution.locations)} definitions; qualify it, give `file`, or raise `limit`."
    locations = answer.first(resolution.locations, limit, note)
    definitions = [json_definition(workspace, resolution, location, with_source) for location in locations]
    if len(definitions[0]["doc"]) > _DOC_CHARACTERS:  # An excerpt keeps the parameters, which often come last.
        answer.truncated(_LONG_DOC)
        definitions[0] = json_definition(workspace, resolution, locations[0], with_source, _EXCERPT_LINES)
    for number, definition in enumerate(definitions):
        _shorten(answer, definition, is_first=number == 0)
    if resolution.word_kind is None:  # The hover would only repeat what the definitions say.
        return {"name": name, "definitions": definitions}
    hover = describe(workspace, resolution, file.path if file else None, PLAIN)
    return {"name": name, "hover": hover, "definitions": definitions}


def _shorten(answer: Answer, definition: JsonDefinition, is_first: bool) -> None:
    if is_first:
        most, note = _DOC_CHARACTERS, _LONG_DOC
    else:
        most, note = _OTHER_DOC_CHARACTERS, "Only a name's first definition has its whole `doc`."
    definition["doc"] = answer.start_of(definition["doc"], most, note)
    if "source" in definition:
        note = "A long `source` was cut; show one member, or read the file up to `end_line`."
        definition["source"] = answer.start_of(definition["source"], _SOURCE_CHARACTERS, note)
    if "members" in definition:
        note = "A type has more members; `outline` lists them."
        definition["members"] = answer.first(definition["members"], _MOST_MEMBERS, note)
        definition["constructors"] = answer.first(definition["constructors"], _MOST_CONSTRUCTORS, note)


def _outermost_named(nodes: list[JsonDeclaration], name: str) -> list[JsonDeclaration]:
    """A declaration inside one of the same name, such as a constructor, already comes with that one."""
    found = []
    for node in nodes:
        found += [node] if node["name"] == name else _outermost_named(node["children"], name)
    return found


def _pruned(nodes: list[JsonDeclaration], kept: set[int], left_out: tuple[str, ...]) -> list[dict[str, object]]:
    """Return the nodes whose ids are kept, without the path that they share and without empty values."""
    pruned = []
    for node in nodes:
        if id(node) in kept:
            fields = {**node, "path": "", "children": _pruned(node["children"], kept, left_out)}
            pruned.append({key: value for key, value in fields.items() if value and key not in left_out})
    return pruned
