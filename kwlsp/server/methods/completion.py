"""`textDocument/completion`."""

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as ItemKind

from kwlsp.features.completion import TRIGGERS, completion
from kwlsp.server.server import Server

# Each with the kind to send to a client that knows only the first 18.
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
}


def register(server: Server) -> None:
    session = server.session

    @server.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=list(TRIGGERS)))
    def _(params: types.CompletionParams) -> types.CompletionList | None:
        page = session.page(params.text_document.uri)
        found = completion(page.workspace, page.file, page.offset(params.position)) if page else None
        if found is None:
            return None
        known = server.supports("text_document.completion.completion_item_kind.value_set") or ()
        labelled = server.supports("text_document.completion.completion_item.label_details_support")
        replaced, items = session.range(found.replaced), []
        for rank, choice in enumerate(found.choices):
            kinds, text = _KINDS.get(choice.kind, (ItemKind.Text,)), choice.text or choice.label
            details = types.CompletionItemLabelDetails(description=choice.detail)
            item = types.CompletionItem(
                label=choice.label,
                kind=kinds[0] if kinds[0] in known else kinds[-1],
                detail=choice.detail or None,
                label_details=details if labelled and choice.detail else None,
                sort_text=f"{rank:04}",
                filter_text=None if text == choice.label else text,
                text_edit=types.TextEdit(replaced, text),
            )
            items.append(item)
        return types.CompletionList(is_incomplete=not found.complete, items=items)
