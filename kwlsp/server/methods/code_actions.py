"""`textDocument/codeAction`: quick fixes, `source.fixAll`, and what other features offer."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types
from lsprotocol.types import CodeActionKind
from pygls.exceptions import JsonRpcInvalidParams

from kwlsp.base.text import Edit, Span
from kwlsp.diagnostics.grouping import Shown, fixes, folded
from kwlsp.diagnostics.model import Finding, Fix, Page, combined
from kwlsp.diagnostics.suggestions import suggestions
from kwlsp.diagnostics.suppression import silencers
from kwlsp.markdown.markup import counted
from kwlsp.server.diagnostics import diagnostic, page_findings
from kwlsp.server.server import Server
from kwlsp.server.view import RequestedFile, SessionView

_APPLY_EDIT = "kwlsp.applyEdit"
_FIX_ALL = "source.fixAll.kwlsp"
_KINDS = [CodeActionKind.QuickFix.value, CodeActionKind.SourceFixAll.value, _FIX_ALL, CodeActionKind.Source.value]
_MOST = 20  # findings of a selection that get actions of their own


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS))
    def _(session: SessionView, params: types.CodeActionParams) -> types.CodeActionResult:
        document = session.document(params.text_document.uri)
        if document is None:
            return []

        def wanted(kind: str | None) -> bool:
            only = [getattr(each, "value", each) for each in params.context.only or ()]
            return not only or any(f"{getattr(kind, 'value', kind)}.".startswith(f"{each}.") for each in only)

        found = page_findings(document.workspace, document.path)
        actions = list(_quick_fixes(session, document, found, params.range)) if wanted("quickfix") else []
        safe = [finding.fix for finding in found if finding.fix and finding.fix.safe]
        if fix := combined(f"Make all safe fixes ({counted(len(safe), 'finding')})", safe):
            actions.append(
                _action(session, document, fix, CodeActionKind.SourceFixAll if wanted("source.fixAll") else _FIX_ALL)
            )
        actions += (action for provider in server.action_providers for action in provider(session, document))
        actions = [action for action in actions if wanted(action.kind)]
        if session.supports("text_document.code_action.code_action_literal_support"):
            return actions
        return list(_as_commands(session, actions))

    @server.command(_APPLY_EDIT)
    async def apply_edit(*arguments: Any) -> None:
        if len(arguments) != 1 or not isinstance(arguments[0], dict):
            raise JsonRpcInvalidParams(f"{_APPLY_EDIT} takes the one argument that a code action gave it")
        edit = server.protocol.converter.structure(arguments[0], types.WorkspaceEdit)
        await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))


def _as_commands(session: SessionView, actions: list[types.CodeAction]) -> Iterator[types.Command]:
    """A client without code action literals takes only commands. It gets an edit by running one."""
    for action in actions:
        if action.command:
            yield action.command
        elif session.supports("workspace.apply_edit"):
            yield types.Command(action.title, _APPLY_EDIT, arguments=[action.edit])


def _quick_fixes(
    session: SessionView, document: RequestedFile, found: list[Finding], selection: types.Range
) -> Iterator[types.CodeAction]:
    """For the findings on the selected lines, those under the cursor first."""
    page, cursor = Page(document.workspace, document.file), document.file.point(document.offset(selection.start))
    near: list[tuple[Shown, Finding]] = [
        (shown, member)
        for shown in folded(found)
        for member in shown.members
        if member.code and member.location.start.line <= selection.end.line and cursor.line <= member.location.end.line
    ]
    near.sort(key=lambda pair: not pair[1].location.start <= cursor <= pair[1].location.end)
    offered: set[Fix] = set()
    for shown, member in near[:_MOST]:
        single = len(shown.members) == 1
        own = [] if single or not member.fix else [member.fix]
        for fix in [*fixes(shown), *own, *suggestions(page, member), *silencers(page, member, single)]:
            if fix not in offered:
                offered.add(fix)
                action = _action(session, document, fix, CodeActionKind.QuickFix)
                action.diagnostics = [diagnostic(session, shown.finding, document.workspace.settings.severity)]
                action.is_preferred = fix.safe
                yield action


def _action(session: SessionView, document: RequestedFile, fix: Fix, kind: str) -> types.CodeAction:
    edits = (Edit(document.file.locate(Span(start, end)), text) for start, end, text in fix.changes)
    # VS Code shows `$(name)` in a title as an icon.
    return types.CodeAction(fix.title.replace("$(", "$ ("), kind, edit=session.workspace_edit(edits))
