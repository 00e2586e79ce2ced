"""The call hierarchy and the type hierarchy. An item is found again by the place of its name, so it carries no data."""

from collections.abc import Collection
from typing import Any, TypeVar

from lsprotocol import types

from kwlsp.base import paths
from kwlsp.base.text import Location
from kwlsp.features.uses.calls import by_caller, callees, with_body
from kwlsp.features.uses.for_editor import LIMITS, declarations_at, search_note
from kwlsp.features.uses.identity import declared_at, distinct, is_alike
from kwlsp.features.uses.implementations import direct_subtypes
from kwlsp.features.uses.kinds import UseKind
from kwlsp.features.uses.limits import OnProgress
from kwlsp.features.uses.search import uses
from kwlsp.features.uses.supertypes import supertypes
from kwlsp.server.methods.symbols import symbol_kind
from kwlsp.server.searching import search_request
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView
from kwlsp.source.model import NOT_CODE, TYPES, Kind
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

HierarchyItem = TypeVar("HierarchyItem", types.CallHierarchyItem, types.TypeHierarchyItem)

_CALLED = frozenset(Kind) - NOT_CODE - {Kind.NAMESPACE}  # A variable may hold a function.


def register(server: Server) -> None:
    _register_calls(server)
    _register_types(server)


def _register_calls(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    def prepare(session: SessionView, params: types.CallHierarchyPrepareParams) -> object:
        return _prepare(session, params, types.CallHierarchyItem, _CALLED)

    @search_request(server, types.CALL_HIERARCHY_INCOMING_CALLS, "Finding callers")
    def incoming(session: SessionView, params: types.CallHierarchyIncomingCallsParams, report: OnProgress) -> object:
        if not (asked := _declaration(session, params.item)):
            return None
        workspace, callee = asked
        found = uses(workspace, [callee], LIMITS, report, UseKind.CALL)
        if message := search_note(workspace, callee.name, found):
            server.tell(message)
        calls = []
        for caller, locations in by_caller(found.certain):
            item = (
                _item(session, workspace, caller, types.CallHierarchyItem)
                if caller
                else _file_item(session, locations[0].path)
            )
            calls.append(types.CallHierarchyIncomingCall(item, list(map(session.range, locations))))
        return calls

    @server.request(types.CALL_HIERARCHY_OUTGOING_CALLS)
    def outgoing(session: SessionView, params: types.CallHierarchyOutgoingCallsParams) -> object:
        if not (asked := _declaration(session, params.item)):
            return None
        workspace, caller = asked
        return [
            types.CallHierarchyOutgoingCall(
                _item(session, workspace, callee, types.CallHierarchyItem), list(map(session.range, locations))
            )
            for callee, locations in callees(workspace, caller)
            if callee
        ]


def _register_types(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY)
    def prepare(session: SessionView, params: types.TypeHierarchyPrepareParams) -> object:
        return _prepare(session, params, types.TypeHierarchyItem, TYPES)

    @server.request(types.TYPE_HIERARCHY_SUPERTYPES)
    def above(session: SessionView, params: types.TypeHierarchySupertypesParams) -> object:
        if not (asked := _declaration(session, params.item)):
            return None
        return [_item(session, asked[0], each, types.TypeHierarchyItem) for each in supertypes(*asked)]

    @search_request(server, types.TYPE_HIERARCHY_SUBTYPES, "Finding subtypes")
    def below(session: SessionView, params: types.TypeHierarchySubtypesParams, report: OnProgress) -> object:
        if not (asked := _declaration(session, params.item)):
            return None
        workspace, base = asked
        found = direct_subtypes(workspace, base, LIMITS, report)
        if message := search_note(workspace, base.name, found):
            server.tell(message)
        return [_item(session, workspace, each.declaration, types.TypeHierarchyItem) for each in found.certain]


def _prepare(
    session: SessionView, params: Any, item_type: type[HierarchyItem], kinds: Collection[Kind]
) -> list[HierarchyItem] | None:
    """Declarations that count as one give one item."""
    document = session.document(params.text_document.uri)
    if document is None:
        return None
    at_cursor = declarations_at(document.workspace, document.file, document.offset(params.position))
    found = [each for each in at_cursor if each.kind in kinds]
    firsts = distinct(filter(None, (with_body(other for other in found if is_alike(each, other)) for each in found)))
    return [_item(session, document.workspace, each, item_type) for each in firsts] or None


def _declaration(
    session: SessionView, item: types.CallHierarchyItem | types.TypeHierarchyItem
) -> tuple[Workspace, LocatedDeclaration] | None:
    document = session.document(item.uri) if item.kind != types.SymbolKind.File else None
    if document is None:
        return None
    found = declared_at(document.workspace, document.path, item.name, document.offset(item.selection_range.start))
    return (document.workspace, found) if found else None


def _item(
    session: SessionView, workspace: Workspace, declaration: LocatedDeclaration, item_type: type[HierarchyItem]
) -> HierarchyItem:
    name, origin = declaration.location, workspace.source_of(declaration.location.path)
    whole = origin.locate(declaration.extent) if origin else name
    return item_type(
        name=declaration.name,
        kind=symbol_kind(declaration.kind, session.supports("text_document.document_symbol.symbol_kind.value_set")),
        detail=declaration.container(workspace.root) or None,
        uri=session.uri(name.path),
        range=session.range(Location(name.path, min(whole.start, name.start), max(whole.end, name.end))),
        selection_range=session.range(name),
    )


def _file_item(session: SessionView, path: str) -> types.CallHierarchyItem:
    top = session.range(Location(path))
    return types.CallHierarchyItem(
        name=paths.name(path), kind=types.SymbolKind.File, uri=session.uri(path), range=top, selection_range=top
    )
