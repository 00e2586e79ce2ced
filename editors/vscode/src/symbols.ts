// Search Symbols: a picker that asks kwlsp alone, and keeps its order.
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
import type { Status } from "./status";

const LARGE_BOOK = 5000; // pages
const INDEXING = "Indexing"; // This is the title of the server's progress.
// The server sends these kinds in place of two that the protocol lacks.
const KIND_NAMES: Partial<Record<SymbolKind, string>> = { [SymbolKind.Key]: "word", [SymbolKind.TypeParameter]: "alias" };

interface Row extends QuickPickItem {
  location?: Location;
}

const EVERY_LANGUAGE: Row = { label: "$(search) Search every language's symbols", alwaysShow: true };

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

export function searchSymbols(connect: () => Promise<BaseLanguageClient | undefined>, status: Status): void {
  const picker = window.createQuickPick<Row>();
  picker.placeholder = "Search by name (nn.Linear), by initials (bdp), or by description (retry a request)";
  Object.assign(picker, { sortByLabel: false }); // The typed API lacks this. Without it, rows are merely sorted anew.
  let searches = 0;
  let isSearching = false;
  let isOutdated = false;

  async function update(): Promise<void> {
    const [number, query] = [++searches, picker.value];
    [isSearching, isOutdated, picker.busy] = [true, false, true];
    const client = await connect();
    const isIndexing = status.isBusyWith(INDEXING);
    const rows = client && query.trim() ? await search(client, query) : [];
    if (number !== searches) return;
    picker.title = isIndexing ? "kwlsp is indexing, so more results may come" : undefined;
    const empty = isIndexing ? "No results yet" : "No results";
    if (!client) show([{ label: "The kwlsp server is not running", alwaysShow: true }]);
    else if (rows.length > 0) show([...rows, EVERY_LANGUAGE]);
    else show(query.trim() ? [{ label: empty, alwaysShow: true }] : []);
    [isSearching, picker.busy] = [false, isIndexing];
    if (isOutdated as boolean) await update();
  }

  /** New items move the cursor to the first row, so the same rows are left in place. */
  function show(rows: Row[]): void {
    if (JSON.stringify(rows) !== JSON.stringify(picker.items)) picker.items = rows;
  }

  picker.onDidChangeValue(update);
  const following = status.onDidChange(async () => {
    if (isSearching) isOutdated = true;
    else await update();
  });
  picker.onDidAccept(async () => {
    const [chosen] = picker.selectedItems;
    if (!chosen) return;
    const { location } = chosen;
    if (location) {
      picker.hide();
      await window.showTextDocument(location.uri, { selection: location.range.with({ end: location.range.start }) });
    } else if (chosen.label === EVERY_LANGUAGE.label) {
      await commands.executeCommand("workbench.action.quickOpen", `#${picker.value}`);
    }
  });
  picker.onDidHide(() => {
    following.dispose();
    picker.dispose();
  });
  picker.show();
  void update();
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
