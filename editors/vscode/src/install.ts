// The private server: a virtual environment in the extension's storage, made from the wheel that the extension carries.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { lock } from "proper-lockfile";
import {
  CancellationError,
  type Command,
  type ExtensionContext,
  type LogOutputChannel,
  ProgressLocation,
  window,
  workspace,
} from "vscode";
import { Failure, INSTALL, messageOf, SHOW_LOG } from "./failure";
import { inEnvironment, isFile, outputOf, run } from "./programs";
import { suitablePython } from "./python";

export interface InstallOptions {
  python?: string;
  /** Replaces an install that looks complete. */
  force?: boolean;
}

// pip ends with "No matching distribution found" whatever the cause, so its earlier warnings must tell.
const NO_NETWORK = /after connection broken by|Could not fetch URL|ConnectionError|ProxyError|timed out/;
const PROXY_SETTINGS: Command = {
  title: "Proxy Settings",
  command: "workbench.action.openSettings",
  arguments: ["http.proxy"],
};

export class PrivateServer {
  readonly version: string;
  readonly command: string;
  private readonly wheel: string;
  private readonly environment: string;

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    const folder = context.asAbsolutePath("server");
    const name = readdirSync(folder).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension carries no server. Package it with “make vsix”.");
    this.version = name.split("-")[1] ?? "";
    this.wheel = path.join(folder, name);
    this.environment = path.join(context.globalStorageUri.fsPath, "venv");
    this.command = inEnvironment(this.environment, "kwlsp");
  }

  /** Whether this very wheel was installed to the end, and its Python is still there. */
  isInstalled(): boolean {
    return [inEnvironment(this.environment, "python"), this.command, this.receipt()].every(isFile);
  }

  async install(options: InstallOptions): Promise<void> {
    const appearance = { location: ProgressLocation.Notification, title: "Installing kwlsp", cancellable: true };
    await window.withProgress(appearance, async (progress, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => {
        controller.abort(new CancellationError());
      });
      const report = (message: string) => {
        progress.report({ message });
      };
      try {
        const unlock = await this.lock(report, controller);
        try {
          if (options.force || !this.isInstalled()) await this.create(options, report, controller.signal);
        } finally {
          await unlock().catch(() => undefined); // A lock that was taken away cannot be released.
        }
      } catch (error) {
        throw error instanceof Failure || error instanceof CancellationError ? error : this.explain(error, options);
      }
    });
  }

  /** Every window of VS Code shares the environment, so only one at a time may write it. */
  private async lock(report: (message: string) => void, controller: AbortController): Promise<() => Promise<void>> {
    mkdirSync(this.environment, { recursive: true });
    const onCompromised = () => {
      controller.abort(new Error("another window took over the install"));
    };
    for (;;) {
      try {
        return await lock(this.environment, { stale: 30_000, realpath: false, onCompromised });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      }
      report("waiting for another window's install");
      await pause(500);
      controller.signal.throwIfAborted();
    }
  }

  private async create(options: InstallOptions, report: (message: string) => void, signal: AbortSignal): Promise<void> {
    report("creating a virtual environment");
    await run(await suitablePython(options.python, signal), ["-I", "-m", "venv", "--clear", this.environment], signal);

    report("downloading its dependencies");
    const proxy = workspace.getConfiguration("http").get<string>("proxy");
    const env = proxy ? { ...process.env, PIP_PROXY: proxy } : process.env;
    const pip = ["-I", "-m", "pip", "install", "--disable-pip-version-check", this.wheel];
    this.log.info(await run(inEnvironment(this.environment, "python"), pip, signal, env));
    writeFileSync(this.receipt(), "");
  }

  private explain(error: unknown, options: InstallOptions): Failure {
    const output = outputOf(error);
    if (output) this.log.error(output);
    const retry = { ...INSTALL, title: "Try Again", arguments: [options] };
    if (NO_NETWORK.test(output)) {
      return new Failure(
        "kwlsp could not download its dependencies: pip cannot reach the package index. Check the network or the proxy.",
        [retry, PROXY_SETTINGS, SHOW_LOG],
      );
    }
    return new Failure(`kwlsp could not be installed: ${messageOf(error)}.`, [retry, SHOW_LOG]);
  }

  private receipt(): string {
    const hash = createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
    return path.join(this.environment, `installed-${hash}`);
  }
}
