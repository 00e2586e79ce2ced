// The setting sourceNavigation, which needs the server even in a workspace that has no book.

import { Disposable, Uri, workspace, type WorkspaceFolder } from "vscode";

const SETTING = "kwlsp.sourceNavigation";
const FILES = ["kwlsp.toml", "pyproject.toml"]; // The first to set it decides.
// This only decides whether to start the server, which reads the file as TOML.
const IN_TOML = /^[^#\n]*source[-_]?navigation["']?\s*=\s*(\w+)/im;

/** Calls `wanted` once, when the setting is on for some folder. */
export function whenNavigationIsOn(wanted: () => void): Disposable {
  const watcher = workspace.createFileSystemWatcher(`**/{${FILES.join()}}`);
  const listeners = Disposable.from(
    watcher,
    watcher.onDidCreate(check),
    watcher.onDidChange(check),
    workspace.onDidChangeWorkspaceFolders(check),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && check()),
  );
  let waiting = true;

  async function check(): Promise<void> {
    const answers = await Promise.all((workspace.workspaceFolders ?? []).map(isOn));
    if (!waiting || !answers.includes(true)) return;
    waiting = false;
    listeners.dispose();
    wanted();
  }

  void check();
  return listeners;
}

async function isOn(folder: WorkspaceFolder): Promise<boolean> {
  const chosen = workspace.getConfiguration(undefined, folder).get(SETTING);
  if (typeof chosen === "boolean") return chosen;
  for (const name of FILES) {
    const text = await workspace.fs.readFile(Uri.joinPath(folder.uri, name)).then(
      (bytes) => new TextDecoder().decode(bytes),
      () => "",
    );
    const value = IN_TOML.exec(text.replaceAll("\0", ""))?.[1]; // UTF-16 pads the letters with NULs.
    if (value) return value === "true";
  }
  return false;
}
