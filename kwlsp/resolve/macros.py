"""Finds the macro call that introduces a name or a field, in the languages whose files include each other."""

from functools import partial
from itertools import islice

from kwlsp.pages.origin import Origin
from kwlsp.resolve.implicit import implicit_declaration, introduction
from kwlsp.resolve.include_graph import include_levels
from kwlsp.resolve.includes import ScopeLookup
from kwlsp.resolve.referent import Referent, name_span
from kwlsp.source.exports import ExportReader
from kwlsp.source.model import Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_LEVELS = 3  # Includes are followed this deep.
_MAX_HEADERS = 24
_MAX_MACROS = 24


def introduced(workspace: Workspace, origin: Origin, name: str) -> Referent:
    """The macro call that introduces a name, in one of the nearest headers that the origin includes."""
    if origin.language is None:
        return Referent()
    headers: list[str] = []
    for level in islice(include_levels(workspace, origin, origin.language), 1, _MAX_LEVELS + 1):
        headers += sorted(level.files)
        if len(headers) >= _MAX_HEADERS:
            break
    for header in headers[:_MAX_HEADERS]:
        key = "introductions", header, workspace.files.fingerprint(header)
        prefixes = workspace.remember(key, partial(_name_starts, workspace, header), len)
        if name.startswith(prefixes):
            included = workspace.source_of(header)
            span = _reader(included).introduction(name) if included else None
            if included and span:
                return introduction(included, name, span)
    return Referent()


def macro_field(workspace: Workspace, lookup: ScopeLookup, owner: LocatedDeclaration, name: str) -> Referent:
    """A field that a macro in the body of a type declares. The call comes first, and then the place in the macro."""
    origin = workspace.source_of(owner.location.path)
    if origin is None:
        return Referent()
    scope = (*owner.scope, owner.name)
    waiting = [(call, call.of(origin.string)) for call in _reader(origin).macro_calls(owner.head.end)]
    for call, macro_name in islice(waiting, _MAX_MACROS):  # The list grows while macros call further macros.
        for macro in lookup.find((), (macro_name,), frozenset({Kind.MACRO}))[:1]:
            if header := workspace.source_of(macro.location.path):
                reader, body = _reader(header), name_span(header, macro).end
                if field := reader.macro_field(body, name):
                    at_call = implicit_declaration(origin, name, Kind.FIELD, scope, call, call)
                    in_macro = implicit_declaration(header, name, Kind.FIELD, scope, *field)
                    return Referent([*at_call.declarations, *in_macro.declarations])
                waiting += ((call, inner.of(header.string)) for inner in reader.macro_calls(body))
    return Referent()


def _name_starts(workspace: Workspace, header: str) -> tuple[str, ...]:
    origin = workspace.source_of(header)
    return _reader(origin).name_starts() if origin else ()


def _reader(origin: Origin) -> ExportReader:
    reader = origin.language.implementation(ExportReader) if origin.language else ExportReader
    return reader(origin.string)
