// Noticing that the workspace has a book.

import { Disposable, type LogOutputChannel, type Uri, workspace } from "vscode";

const KEYWORD_FILES = "**/*_kw.md";
const NO_BOOKS = [".git", ".hg", ".svn", ".venv", "node_modules", "site-packages"];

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

  // Unlike the `workspaceContains` activation event, `findFiles` sees git-ignored files.
  async function search(): Promise<void> {
    if (!waiting) return;
    const [first] = await workspace.findFiles(KEYWORD_FILES, `**/{${NO_BOOKS.join()}}/**`, 1);
    if (first) consider(first);
    else log.info("No *_kw.md in this workspace. The server starts when one appears.");
  }

  for (const document of workspace.textDocuments) consider(document.uri);
  void search();
  return listeners;
}
