// Finding the keyword files of a workspace.

import { commands, Disposable, type LogOutputChannel, type Uri, window, workspace } from "vscode";
import { offer } from "./failure";

export const KEYWORD_FILES = "**/*_kw.md";
const NO_BOOKS = [".git", ".hg", ".svn", ".venv", "node_modules", "site-packages"];
const MOST_LISTED = 10_000;

/** Calls `found` once, when a keyword file is found, created or opened. */
export function whenBookFound(log: LogOutputChannel, found: () => void): Disposable {
  const watcher = workspace.createFileSystemWatcher(KEYWORD_FILES, false, true, true);
  const listeners = Disposable.from(
    watcher,
    watcher.onDidCreate((uri) => {
      if (!uri.path.split("/").some((folder) => NO_BOOKS.includes(folder))) consider(uri);
    }),
    workspace.onDidOpenTextDocument((document) => {
      consider(document.uri);
    }),
    workspace.onDidChangeWorkspaceFolders(search),
  );
  let waiting = true;

  function consider(uri: Uri): void {
    if (!waiting || uri.scheme !== "file" || !uri.path.endsWith("_kw.md")) return;
    waiting = false;
    listeners.dispose();
    found();
  }

  async function search(): Promise<void> {
    if (!waiting) return;
    const [first] = await keywordFiles(1);
    if (first) consider(first);
    else log.info("No *_kw.md in this workspace. The server starts when one appears.");
  }

  for (const document of workspace.textDocuments) consider(document.uri);
  void search();
  return listeners;
}

export async function openKeywordFile(): Promise<void> {
  const files = await keywordFiles(MOST_LISTED);
  if (files.length === 0) {
    const generate = { title: "Generate the Book", command: "kwlsp.generateBook" };
    await offer(window.showInformationMessage, "This workspace has no keyword files yet.", [generate]);
    return;
  }
  const rows = files.map((uri) => ({ label: workspace.asRelativePath(uri), uri }));
  rows.sort((one, other) => one.label.localeCompare(other.label));
  const chosen = await window.showQuickPick(rows, { placeHolder: "Open a keyword file" });
  if (chosen) await commands.executeCommand("vscode.open", chosen.uri);
}

/** Unlike Quick Open and the `workspaceContains` activation event, this sees git-ignored files. */
async function keywordFiles(most: number): Promise<Uri[]> {
  return workspace.findFiles(KEYWORD_FILES, `**/{${NO_BOOKS.join()}}/**`, most);
}
