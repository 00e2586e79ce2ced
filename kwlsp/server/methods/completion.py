"""`textDocument/completion` and `completionItem/resolve`."""

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as ItemKind

from kwlsp.features.completion import TRIGGERS, Choice, choice_documentation, completion
from kwlsp.markdown.markup import MARKDOWN, PLAIN
from kwlsp.server.server import Server
from kwlsp.server.view import SessionView

# A client that knows only LSP's first 18 kinds is sent the last of each tuple.
_KINDS = {
    "file": (ItemKind.File,),
    "folder": (ItemKind.Folder, ItemKind.File),
    "anchor": (ItemKind.Reference,),
    "class": (ItemKind.Class,),
    "struct": (ItemKind.Struct, ItemKind.Class),
    "interface": (ItemKind.Interface,),
    "enum": (ItemKind.Enum,),
    "alias": (ItemKind.Class,),
    "namespace": (ItemKind.Module,),
    "function": (ItemKind.Function,),
    "macro": (ItemKind.Constant, ItemKind.Value),
    "constant": (ItemKind.Constant, ItemKind.Value),
    "variable": (ItemKind.Variable,),
    "method": (ItemKind.Method,),
    "constructor": (ItemKind.Constructor,),
    "property": (ItemKind.Property,),
    "field": (ItemKind.Field,),
    "enumerator": (ItemKind.EnumMember, ItemKind.Value),
    "table": (ItemKind.Struct, ItemKind.Class),
    "view": (ItemKind.Struct, ItemKind.Class),
    "cte": (ItemKind.Variable,),
    "column": (ItemKind.Field,),
    "module": (ItemKind.Module,),
    "resource": (ItemKind.Class,),
    "output": (ItemKind.Property,),
    "target": (ItemKind.Function,),
    "option": (ItemKind.Variable,),
    "heading": (ItemKind.Reference,),
    "label": (ItemKind.Reference,),
    "key": (ItemKind.Property,),
}


def register(server: Server) -> None:
    @server.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=list(TRIGGERS)))
    def _(session: SessionView, params: types.CompletionParams) -> types.CompletionList | None:
        page = session.page(params.text_document.uri)
        result = completion(page.workspace, page.file, page.offset(params.position)) if page else None
        if result is None:
            return None
        replaced = session.range(result.replaced)
        items = [_item(session, choice, rank, replaced) for rank, choice in enumerate(result.choices)]
        for item, choice in zip(items, result.choices, strict=True):
            item.data = None if choice.scope is None else [params.text_document.uri, *choice.scope]
        return types.CompletionList(is_incomplete=not result.complete, items=items)

    @server.request(types.COMPLETION_ITEM_RESOLVE)
    def resolve(session: SessionView, item: types.CompletionItem) -> types.CompletionItem:
        match item.data:
            case [str(uri), *scope] if page := session.page(uri):
                kind = session.markup_kind("text_document.completion.completion_item.documentation_format")
                style = MARKDOWN if kind is types.MarkupKind.Markdown else PLAIN
                if text := choice_documentation(page.workspace, page.file, item.label, tuple(scope), style):
                    item.documentation = types.MarkupContent(kind, text)
        return item


def _item(session: SessionView, choice: Choice, rank: int, replaced: types.Range) -> types.CompletionItem:
    client_kinds = session.supports("text_document.completion.completion_item_kind.value_set") or ()
    kinds = _KINDS.get(choice.kind, (ItemKind.Text,))
    text = choice.text or choice.label
    item = types.CompletionItem(
        label=choice.label,
        kind=kinds[0] if kinds[0] in client_kinds else kinds[-1],
        detail=choice.detail or None,
        sort_text=f"{rank:04}",
        filter_text=None if text == choice.label else text,
        text_edit=types.TextEdit(replaced, text),
    )
    if choice.detail and session.supports("text_document.completion.completion_item.label_details_support"):
        item.label_details = types.CompletionItemLabelDetails(description=choice.detail)
    return item
