// The entry point: commands, and the events that start or restart the server.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { whenBookFound } from "./book";
import { Server } from "./server";
import { Status } from "./status";
import { bindIfLarge, searchSymbols } from "./symbols";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("kwlsp", { log: true });
  const status = new Status();
  const server = new Server(context, log, status);
  running = server;
  context.subscriptions.push(
    log,
    status,
    // The language client registers the server's own commands while it runs, so these need other names.
    commands.registerCommand("kwlsp.generateBook", () => generateBook(server)),
    commands.registerCommand("kwlsp.reindex", () => server.execute("kwlsp.rebuildIndex")),
    commands.registerCommand("kwlsp.restart", () => server.restart()),
    commands.registerCommand("kwlsp.searchSymbols", () => {
      void server.start();
      searchSymbols((query) => server.symbols(query));
    }),
    commands.registerCommand("kwlsp.showLog", () => {
      log.show();
    }),
    workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("kwlsp.path")) await server.relocate();
      else if (event.affectsConfiguration("kwlsp")) await server.reconfigure();
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.relocate()),
    whenBookFound(log, () => void Promise.all([server.start(), bindIfLarge(context)])),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function generateBook(server: Server): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void window.showErrorMessage("Open a folder first: kwlsp generates the book of a workspace folder.");
    return;
  }
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (folder) await server.execute("kwlsp.generate", folder.uri.toString());
}
