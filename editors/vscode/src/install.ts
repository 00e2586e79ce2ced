// The private virtual environment, made from the wheel that the extension carries.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { type ExtensionContext, type LogOutputChannel, ProgressLocation, window } from "vscode";
import { inEnvironment, isFile, onPath, run } from "./programs";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PIP_TIMEOUT = 15 * 60_000;

/** The private server, if this very wheel was installed to the end and its Python is still there. */
export function installed(context: ExtensionContext): string | undefined {
  const { python, server, receipt } = layout(context);
  return [python, server, receipt].every(isFile) ? server : undefined;
}

export async function install(context: ExtensionContext, log: LogOutputChannel): Promise<void> {
  const { wheel, environment, python, receipt } = layout(context);
  await window.withProgress({ location: ProgressLocation.Notification, title: "Installing kwlsp" }, async (progress) => {
    progress.report({ message: "creating a virtual environment" });
    await run(await suitablePython(), ["-I", "-m", "venv", "--clear", environment], PIP_TIMEOUT);
    progress.report({ message: "downloading its dependencies" });
    log.info(await run(python, ["-I", "-m", "pip", "install", "--disable-pip-version-check", wheel], PIP_TIMEOUT));
    writeFileSync(receipt, "");
  });
}

function layout(context: ExtensionContext) {
  const folder = context.asAbsolutePath("server");
  const name = readdirSync(folder).find((file) => file.endsWith(".whl"));
  if (!name) throw new Error("this build of the extension carries no server; package it with `make vsix`");
  const wheel = path.join(folder, name);
  const environment = path.join(context.globalStorageUri.fsPath, "venv");
  return {
    wheel,
    environment,
    python: inEnvironment(environment, "python"),
    server: inEnvironment(environment, "kwlsp"),
    receipt: path.join(environment, `installed-${createHash("sha256").update(readFileSync(wheel)).digest("hex")}`),
  };
}

async function suitablePython(): Promise<string> {
  const probe = ["-I", "-c", "import sys; print(sys.version_info >= (3, 11))"];
  for (const python of PYTHONS.flatMap(onPath)) {
    if ((await run(python, probe).catch(() => "")) === "True") return python;
  }
  throw new Error("it needs Python 3.11 or newer, and there is none on PATH");
}
