// Which `kwlsp` to run.

import { homedir } from "node:os";
import * as path from "node:path";
import { type ExtensionContext, workspace } from "vscode";
import { installed } from "./install";
import { inEnvironment, isFile, onPath } from "./programs";

/** The setting, else the workspace's virtual environment, else PATH, else the private install. */
export function locate(context: ExtensionContext): string | undefined {
  if (workspace.isTrusted) {
    const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
    const setting = workspace.getConfiguration("kwlsp").get<string | null>("path");
    if (setting) return configured(setting, folders);
    const environments = folders.flatMap((folder) => [".venv", "venv"].map((name) => path.join(folder, name)));
    const local = environments.map((environment) => inEnvironment(environment, "kwlsp")).find(isFile);
    if (local) return local;
  }
  return onPath("kwlsp")[0] ?? installed(context);
}

function configured(setting: string, folders: string[]): string {
  const expanded = setting.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  const candidates = /[/\\]/.test(expanded)
    ? [expanded].filter((file) => path.isAbsolute(file)).concat(folders.map((folder) => path.resolve(folder, expanded)))
    : onPath(expanded);
  const found = candidates.find(isFile);
  if (!found) throw new Error(`the kwlsp.path setting is "${setting}", and there is no such file`);
  return found;
}
