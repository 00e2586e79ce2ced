// Symbol search: kwlsp's results in VS Code's own search, and a picker that asks kwlsp alone and keeps its order.
//
// VS Code's own search waits for every provider, and its Markdown support first reads every page of the workspace:
// minutes, for a large book. There, Ctrl+T opens the picker, whose last row leads to the other languages' symbols.

import {
  commands,
  type ExtensionContext,
  type Location,
  type QuickPickItem,
  type SymbolInformation,
  SymbolKind,
  window,
  workspace,
} from "vscode";
import { type BaseLanguageClient, type WorkspaceSymbol, WorkspaceSymbolRequest } from "vscode-languageclient";

const LARGE_BOOK = 5000; // pages
const BEST_RESULTS = 10;
// The server sends these kinds in place of two that the protocol lacks.
const KIND_NAMES: Partial<Record<SymbolKind, string>> = { [SymbolKind.Key]: "word", [SymbolKind.TypeParameter]: "alias" };

interface Row extends QuickPickItem {
  location?: Location;
}

/**
 * VS Code drops a result whose name lacks the query's letters in order, as the match for a typo does.
 * Adding the query to the name keeps it. Only the best results get that, because VS Code then ranks them high.
 */
export function keepInexactMatches(query: string, symbols: SymbolInformation[]): SymbolInformation[] {
  const word = query.trim(); // VS Code sends only the first word of what was typed.
  for (const symbol of symbols.slice(0, BEST_RESULTS)) {
    if (!hasInOrder(symbol.name, word)) symbol.name += ` (for ${word})`;
  }
  return symbols;
}

function hasInOrder(name: string, letters: string): boolean {
  const lower = name.toLowerCase();
  let next = 0;
  for (const letter of letters.toLowerCase()) {
    next = lower.indexOf(letter, next) + 1;
    if (next === 0) return false;
  }
  return true;
}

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

export function searchSymbols(connect: () => Promise<BaseLanguageClient | undefined>): void {
  const picker = window.createQuickPick<Row>();
  picker.placeholder = "Search the book's symbols: a name, nn.Linear, or initials";
  Object.assign(picker, { sortByLabel: false }); // The typed API lacks this. Without it, rows are merely sorted anew.
  picker.onDidChangeValue(async (query) => {
    picker.busy = true;
    const client = await connect();
    const rows = client ? await search(client, query) : [];
    if (query !== picker.value) return;
    picker.items = [...rows, { label: "$(search) Search every language's symbols", alwaysShow: true }];
    picker.busy = false;
  });
  picker.onDidAccept(async () => {
    const [chosen] = picker.selectedItems;
    if (!chosen) return;
    const { location } = chosen;
    if (location) {
      picker.hide();
      await window.showTextDocument(location.uri, { selection: location.range.with({ end: location.range.start }) });
    } else {
      await commands.executeCommand("workbench.action.quickOpen", `#${picker.value}`);
    }
  });
  picker.onDidHide(() => {
    picker.dispose();
  });
  picker.show();
}

async function search(client: BaseLanguageClient, query: string): Promise<Row[]> {
  try {
    const found: WorkspaceSymbol[] = (await client.sendRequest(WorkspaceSymbolRequest.type, { query })) ?? [];
    return found.map((symbol) => {
      const summary = (symbol.data as { summary?: string } | undefined)?.summary;
      return row(client.protocol2CodeConverter.asSymbolInformation(symbol), summary);
    });
  } catch (error) {
    client.error("The symbol search failed", error, "force");
    return [];
  }
}

function row({ name, kind, containerName, location }: SymbolInformation, summary: string | undefined): Row {
  const words = SymbolKind[kind].replace(/\B[A-Z]/g, " $&").toLowerCase();
  const facts = [KIND_NAMES[kind] ?? words, containerName, workspace.asRelativePath(location.uri)];
  return {
    label: `$(symbol-${words.replace(" ", "-")}) ${name}`,
    description: facts.filter(Boolean).join(" • "),
    detail: summary?.replaceAll("$(", "\\$("), // VS Code would draw an icon for `$(name)`.
    alwaysShow: true,
    location,
  };
}
