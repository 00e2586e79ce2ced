// The entry point: commands, and the events that start or restart the server.

import { commands, env, type ExtensionContext, languages, type Position, type TextDocument, window, workspace } from "vscode";
import { KEYWORD_FILES, openKeywordFile, whenBookFound } from "./book";
import { offer } from "./failure";
import type { InstallOptions } from "./install";
import { whenNavigationIsOn } from "./navigation";
import { OutdatedPages } from "./outdated";
import { choosePython } from "./python";
import { Server } from "./server";
import { openPathSetting, openSettingsFile } from "./settings";
import { Status } from "./status";
import { bindIfLarge, searchSymbols } from "./symbols";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("kwlsp", { log: true });
  const status = new Status();
  const outdated = new OutdatedPages();
  const server = new Server(context, log, status, outdated);
  running = server;

  // The language client registers the server's own commands while it runs, so these need other names.
  const handlers = {
    "kwlsp.generateBook": () => generateBook(server),
    "kwlsp.getStarted": () => commands.executeCommand("workbench.action.openWalkthrough", "kwlsp.kwlsp#start"),
    "kwlsp.install": (options?: InstallOptions) => server.install(options),
    "kwlsp.openKeywordFile": openKeywordFile,
    "kwlsp.reindex": () => server.execute("kwlsp.rebuildIndex"),
    "kwlsp.restart": () => server.restart(),
    "kwlsp.searchSymbols": () => {
      void server.start();
      searchSymbols(() => server.running(), status);
    },
    "kwlsp.showLog": () => {
      log.show();
    },
    "kwlsp.showOutdated": () => outdated.pick(),
    // Only buttons and the status bar run the rest.
    "kwlsp.choosePython": choosePython,
    "kwlsp.copy": (text: string) => env.clipboard.writeText(text),
    "kwlsp.explain": () => {
      server.explain();
    },
    "kwlsp.openPathSetting": openPathSetting,
    "kwlsp.openSettingsFile": openSettingsFile,
    "kwlsp.regenerateOutdated": () => Promise.all(outdated.folders.map((uri) => server.execute("kwlsp.generate", uri))),
  };

  context.subscriptions.push(
    log,
    status,
    outdated,
    ...Object.entries(handlers).map(([name, handler]) => commands.registerCommand(name, handler)),
    // With no server, F12 in a keyword file would say no more than "No definition found".
    languages.registerDefinitionProvider(
      { scheme: "file", pattern: KEYWORD_FILES },
      {
        provideDefinition(document, position) {
          server.explain();
          if (hasCursorAt(document, position)) server.defer(() => jumpFrom(document, position));
          return undefined;
        },
      },
    ),
    workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("kwlsp.path")) await server.relocate();
      else if (event.affectsConfiguration("kwlsp")) await server.reconfigure();
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.relocate()),
    window.onDidChangeWindowState(() => server.noticeInstall()),
    whenBookFound(log, () => void Promise.all([server.start(), bindIfLarge(context)])),
    whenNavigationIsOn(() => void server.start()),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** VS Code also asks for a definition when the mouse passes over a word with Ctrl held down. */
function hasCursorAt(document: TextDocument, position: Position): boolean {
  const editor = window.activeTextEditor;
  return editor?.document === document && editor.selection.active.isEqual(position);
}

/** Repeats an F12 that found no server, unless the user has moved on. */
async function jumpFrom(document: TextDocument, position: Position): Promise<void> {
  if (!hasCursorAt(document, position)) return;
  await commands.executeCommand("workbench.action.focusActiveEditorGroup");
  await commands.executeCommand("editor.action.revealDefinition");
}

async function generateBook(server: Server): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    const open = { title: "Open Folder", command: "vscode.openFolder" };
    await offer(window.showErrorMessage, "Open a folder first: kwlsp generates the book of a workspace folder.", [open]);
    return;
  }
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (folder) await server.execute("kwlsp.generate", folder.uri.toString());
}
