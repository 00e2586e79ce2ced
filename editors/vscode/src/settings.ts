// The extension's settings: which of them the server gets, and where each is edited.

import { existsSync } from "node:fs";
import { commands, env, Uri, window, workspace, type WorkspaceFolder } from "vscode";

const PATH = "kwlsp.path";
const SERVER_SETTINGS = [
  "exclude",
  "inlayHints",
  "maxSymbols",
  "semanticTokens",
  "severity",
  "sourceFiles",
  "sourceNavigation",
  "workspaceDiagnostics",
];

/** Every default in package.json is null or empty, and so overrides nothing in kwlsp.toml. */
export function chosenSettings(folder: string | undefined): Record<string, unknown> {
  const settings = workspace.getConfiguration("kwlsp", folder ? Uri.parse(folder) : null);
  const chosen = SERVER_SETTINGS.filter((name) => settings.get(name) !== null);
  return Object.fromEntries(chosen.map((name) => [name, settings.get(name)]));
}

/** One server serves every folder, so the first folder that sets `kwlsp.path` decides for all. */
export function pathSetting(): { value: string; folder?: WorkspaceFolder } {
  const folder = folderThatSetsPath();
  const value = workspace.getConfiguration("kwlsp", folder ?? null).get("path");
  return { value: typeof value === "string" ? value.trim() : "", folder };
}

export function startTimeout(): number {
  const seconds = workspace.getConfiguration("kwlsp").get("startTimeout");
  return typeof seconds === "number" && seconds >= 1 ? Math.min(seconds, 3600) : 60;
}

/** Opens `kwlsp.path` in the scope whose value applies. In a remote window, the User tab hides a machine's settings. */
export async function openPathSetting(): Promise<void> {
  let command = env.remoteName ? "openRemoteSettings" : "openSettings";
  if (workspace.getConfiguration().inspect(PATH)?.workspaceValue) command = "openWorkspaceSettings";
  if (workspace.workspaceFile && folderThatSetsPath()) command = "openFolderSettings";
  await commands.executeCommand(`workbench.action.${command}`, { query: PATH });
}

function folderThatSetsPath(): WorkspaceFolder | undefined {
  return workspace.workspaceFolders?.find(
    (folder) => workspace.getConfiguration(undefined, folder).inspect(PATH)?.workspaceFolderValue,
  );
}

/** Opens `kwlsp.toml` or `pyproject.toml` in each workspace folder that has it. */
export async function openSettingsFile(name: string): Promise<void> {
  const files = (workspace.workspaceFolders ?? []).map((folder) => Uri.joinPath(folder.uri, name));
  for (const file of files.filter((each) => existsSync(each.fsPath))) {
    await window.showTextDocument(file, { preview: false });
  }
}
