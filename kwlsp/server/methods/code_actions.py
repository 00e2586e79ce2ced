"""`textDocument/codeAction`: quick fixes, `source.fixAll`, and what other features offer."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from lsprotocol import types
from lsprotocol.types import CodeActionKind
from pygls.exceptions import JsonRpcInvalidParams

from kwlsp.base.text import Edit, Span
from kwlsp.diagnostics.model import Finding, Fix
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.quick_fixes import all_safe_fixes, quick_fixes
from kwlsp.server.diagnostics import diagnostic, page_findings, shows_related
from kwlsp.server.server import Server
from kwlsp.server.view import RequestedFile, SessionView

_APPLY_EDIT = "kwlsp.applyEdit"
_FIX_ALL = "source.fixAll.kwlsp"
_KINDS = [CodeActionKind.QuickFix.value, CodeActionKind.SourceFixAll.value, _FIX_ALL, CodeActionKind.Source.value]


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS))
    def _(session: SessionView, params: types.CodeActionParams) -> types.CodeActionResult:
        document = session.document(params.text_document.uri)
        if document is None:
            return []
        requested = partial(_is_requested, params.context.only)
        findings = page_findings(document.workspace, document.path)
        actions: list[types.CodeAction] = []
        if requested(CodeActionKind.QuickFix):
            actions += _quick_fixes(session, document, findings, params.range)
        fix_all_kind = CodeActionKind.SourceFixAll if requested(CodeActionKind.SourceFixAll) else _FIX_ALL
        if fix := all_safe_fixes(findings):
            fix_all = _action(session, document, fix, fix_all_kind)
            if params.context.only or all(action.edit != fix_all.edit for action in actions):
                actions.append(fix_all)
        for provider in server.action_providers:
            actions += provider(session, document)
        actions = [action for action in actions if requested(action.kind)]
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


def _is_requested(only: Sequence[str] | None, kind: str | None) -> bool:
    """A request for `source` also asks for `source.fixAll`, and one without kinds asks for all."""
    return not only or any(f"{_kind_name(kind)}.".startswith(f"{_kind_name(wanted)}.") for wanted in only)


def _kind_name(kind: str | None) -> str | None:
    return kind.value if isinstance(kind, CodeActionKind) else kind


def _quick_fixes(
    session: SessionView, document: RequestedFile, findings: list[Finding], selection: types.Range
) -> Iterator[types.CodeAction]:
    page = CheckedPage(document.workspace, document.file)
    cursor = document.file.point(document.offset(selection.start))
    for fix, finding in quick_fixes(page, findings, cursor, selection.end.line):
        action = _action(session, document, fix, CodeActionKind.QuickFix)
        if shows_related(session) or not finding.related:  # Otherwise the client was never sent this folded finding.
            action.diagnostics = [diagnostic(session, finding, document.workspace.settings.severity)]
        action.is_preferred = fix.safe
        yield action


def _action(session: SessionView, document: RequestedFile, fix: Fix, kind: str) -> types.CodeAction:
    edits = (Edit(document.file.locate(Span(start, end)), text) for start, end, text in fix.changes)
    # VS Code shows `$(name)` in a title as an icon.
    return types.CodeAction(fix.title.replace("$(", "$ ("), kind, edit=session.workspace_edit(edits))
