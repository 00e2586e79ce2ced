// Which `kwlsp` to run.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { workspace } from "vscode";
import { Failure, INSTALL, OPEN_SETTINGS, SHOW_LOG, TRY_AGAIN } from "./failure";
import type { PrivateServer } from "./install";
import { executable, inEnvironment, isFile, onPath } from "./programs";
import { pathSetting } from "./settings";

export interface Executable {
  command: string;
  source: "setting" | "search" | "private";
}

const OR_INSTALL = "or install the server that comes with the extension";

/** The setting, else the workspace's virtual environment, else PATH, else the private install. */
export function locate(privateServer: PrivateServer): Executable | undefined {
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath) : [];
  const setting = pathSetting();
  if (workspace.isTrusted && setting.value) {
    const command = configured(setting.value, setting.folder ? [setting.folder.uri.fsPath] : folders);
    return { command, source: "setting" };
  }
  const environments = folders.flatMap((folder) => [".venv", "venv"].map((name) => path.join(folder, name)));
  const local = environments.map((environment) => inEnvironment(environment, "kwlsp")).find(isFile);
  const command = local ?? onPath("kwlsp")[0];
  if (command) return { command, source: "search" };
  return privateServer.isInstalled() ? { command: privateServer.command, source: "private" } : undefined;
}

/** Says what is wrong with a server, in a phrase such as "is not kwlsp". The remedy depends on where it came from. */
export function unusable({ command, source }: Executable, problem: string): Failure {
  switch (source) {
    case "setting":
      return new Failure(
        `The kwlsp.path setting leads to ${command}, which ${problem}. Set it to a working kwlsp program, ${OR_INSTALL}.`,
        [OPEN_SETTINGS, INSTALL, TRY_AGAIN, SHOW_LOG],
      );
    case "search":
      return new Failure(`${command} ${problem}. Set kwlsp.path to another kwlsp program, ${OR_INSTALL}.`, [
        INSTALL,
        OPEN_SETTINGS,
        TRY_AGAIN,
        SHOW_LOG,
      ]);
    case "private":
      return new Failure(`The server that kwlsp installed ${problem}. Installing it afresh may repair it.`, [
        { ...INSTALL, title: "Reinstall", arguments: [{ force: true }] },
        TRY_AGAIN,
        SHOW_LOG,
      ]);
  }
}

/** The setting may name the program, the folder that holds it, or its virtual environment. */
function configured(setting: string, folders: string[]): string {
  const expanded = setting.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  const places = path.isAbsolute(expanded) ? [expanded] : folders.map((folder) => path.resolve(folder, expanded));
  const candidates = places.flatMap((place) => [
    executable(place),
    place,
    path.join(place, executable("kwlsp")),
    inEnvironment(place, "kwlsp"),
  ]);
  const found = [...(/[/\\]/.test(expanded) ? [] : onPath(expanded)), ...candidates].find(isFile);
  if (found) return found;
  const cause = places.some((place) => existsSync(place)) ? "that folder holds no kwlsp" : "there is no such file";
  throw new Failure(`The kwlsp.path setting is “${setting}”, and ${cause}. Correct the setting, ${OR_INSTALL}.`, [
    OPEN_SETTINGS,
    INSTALL,
    TRY_AGAIN,
    SHOW_LOG,
  ]);
}
