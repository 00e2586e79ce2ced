"""The results of `uses` and `implementations`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kwlsp.base.errors import UsageError
from kwlsp.base.text import Location
from kwlsp.features.uses.identity import is_alike, place, with_overloads
from kwlsp.features.uses.implementations import Implementation
from kwlsp.features.uses.search import FoundUse
from kwlsp.markdown.markup import counted, shortened
from kwlsp.results.definitions import look_up
from kwlsp.results.places import JsonPlace, json_place
from kwlsp.source.docs import DocReader
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MOST_CHARACTERS = 160  # of a line or a signature
_BEFORE_USE = 60  # A long line is quoted from this many characters before the use.
_MOST_NAMESAKES = 5


class JsonUse(JsonPlace):
    role: str
    container: str  # the declaration around it, or empty
    text: str


class JsonNamed(JsonPlace):
    name: str
    kind: str
    qualified_name: str


class JsonImplementation(JsonNamed):
    signature: str
    direct: bool


class Chosen(NamedTuple):
    """What a name is taken to mean."""

    declarations: list[LocatedDeclaration]  # They count as one.
    namesakes: list[LocatedDeclaration]

    def namesakes_note(self, workspace: Workspace) -> str:
        """The start of a sentence. The caller adds how to choose another."""
        listed = [
            f"{each.qualified(workspace.root)} ({workspace.relative(each.location.path)})"
            for each in self.namesakes[:_MOST_NAMESAKES]
        ]
        more = len(self.namesakes) - len(listed)
        return f"The name also means {', '.join(listed)}" + (f" and {counted(more, 'other')}" if more else "")


def choose(workspace: Workspace, name: str, file: File | None) -> Chosen | None:
    """Take the first declaration that `show` would give. Return None if the workspace declares no such name."""
    if not name.strip():
        raise UsageError("the name is empty; give one such as Linear or nn.Linear")
    resolution = look_up(workspace, name, file)
    if not resolution or not resolution.declarations:
        return None
    first, *others = resolution.declarations
    # What one file means by a name may be declared once for each platform.
    alternatives = [each for each in others if file and is_alike(each, first)]
    declarations = with_overloads(workspace, [first, *alternatives])
    places = set(map(place, declarations))
    return Chosen(declarations, [each for each in others if place(each) not in places])


def json_named(workspace: Workspace, declaration: LocatedDeclaration) -> JsonNamed:
    return {
        "name": declaration.name,
        "kind": declaration.kind.value,
        "qualified_name": declaration.qualified(workspace.root),
        **json_place(declaration.location, workspace.root),
    }


def json_uses(workspace: Workspace, found: Iterable[FoundUse]) -> Iterator[JsonUse]:
    path, file, text = "", None, ""
    for use in found:
        if use.location.path != path:
            path, file = use.location.path, workspace.files.read(use.location.path)
            text = workspace.quotable(file) if file else ""
        around = use.around
        yield {
            **json_place(use.location, workspace.root),
            "role": use.kind.value,
            "container": around.separator.join((*around.scope[-1:], around.name)) if around else "",
            "text": _line(file, text, use.location) if file else "",
        }


def json_implementations(workspace: Workspace, found: Sequence[Implementation]) -> Iterator[JsonImplementation]:
    for each in found:
        shown, named = each.shown, json_named(workspace, each.declaration)
        origin, signature = workspace.source_of(shown.location.path), ""
        if origin and origin.language:
            signature = DocReader.of(origin.language).signature(workspace.quotable(origin), shown.head, shown.kind)
        if each.block == each.declaration:
            named["qualified_name"] = shown.name
        one_line = shortened(" ".join(signature.split()), _MOST_CHARACTERS)
        yield {**named, **json_place(shown.location, workspace.root), "signature": one_line, "direct": each.is_direct}


def _line(file: File, text: str, location: Location) -> str:
    line = file.line_span(location.start.line)
    start = line.start + max(0, location.start.column - _BEFORE_USE)
    if line.end - line.start > _MOST_CHARACTERS and text[line.start : start].strip():
        return shortened("…" + text[start : min(line.end, start + _MOST_CHARACTERS)].rstrip(), _MOST_CHARACTERS)
    return shortened(line.of(text).strip(), _MOST_CHARACTERS)
