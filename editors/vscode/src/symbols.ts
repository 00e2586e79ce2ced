// A symbol search that asks kwlsp alone, and keeps its order.
//
// VS Code's own search waits for every provider, and its Markdown support first reads every page of the workspace:
// minutes, for a large book. There, Ctrl+T is bound to this one.

import { commands, type ExtensionContext, SymbolKind, type SymbolInformation, window, workspace } from "vscode";

const LARGE_BOOK = 5000; // pages

/** Takes over Ctrl+T in a large book, once an open page has woken VS Code's Markdown support. */
export async function bindIfLarge(context: ExtensionContext): Promise<void> {
  if ((await workspace.findFiles("**/*.md", "**/node_modules/**", LARGE_BOOK)).length < LARGE_BOOK) return;
  const bind = () => {
    if (!workspace.textDocuments.some((document) => document.languageId === "markdown")) return;
    void commands.executeCommand("setContext", "kwlsp.largeBook", true);
  };
  context.subscriptions.push(workspace.onDidOpenTextDocument(bind));
  bind();
}

export function searchSymbols(find: (query: string) => Promise<SymbolInformation[]>): void {
  const picker = window.createQuickPick<ReturnType<typeof row>>();
  picker.placeholder = "Search the book's symbols: a name, nn.Linear, or initials";
  Object.assign(picker, { sortByLabel: false }); // not in the typed API; without it rows are merely sorted anew
  picker.onDidChangeValue(async (query) => {
    picker.busy = true;
    const symbols = await find(query);
    if (query !== picker.value) return;
    picker.items = symbols.map(row);
    picker.busy = false;
  });
  picker.onDidAccept(async () => {
    const location = picker.selectedItems[0]?.location;
    if (!location) return;
    picker.hide();
    await window.showTextDocument(location.uri, { selection: location.range.with({ end: location.range.start }) });
  });
  picker.onDidHide(() => {
    picker.dispose();
  });
  picker.show();
}

function row({ name, kind, containerName, location }: SymbolInformation) {
  const icon = SymbolKind[kind].replace(/\B[A-Z]/g, "-$&").toLowerCase();
  const description = [containerName, workspace.asRelativePath(location.uri)].filter(Boolean).join(" • ");
  return { label: `$(symbol-${icon}) ${name}`, description, alwaysShow: true, location };
}
