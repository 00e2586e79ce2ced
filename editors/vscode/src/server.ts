// The server's life: starting, stopping, and telling the user when it cannot start.

import { commands, type ExtensionContext, type LogOutputChannel, type SymbolInformation, window } from "vscode";
import {
  DidChangeConfigurationNotification,
  type LanguageClient,
  State,
  WorkspaceSymbolRequest,
} from "vscode-languageclient/node";
import { createClient } from "./client";
import { install, installed } from "./install";
import { locate } from "./locate";
import { run } from "./programs";
import type { Status } from "./status";

export class Server {
  private client: LanguageClient | undefined;
  private wanted = false;
  private deferred: (() => Promise<void>) | undefined; // a command that waits for the install
  private queue = Promise.resolve();

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly status: Status,
  ) {}

  start(): Promise<void> {
    this.wanted = true;
    return this.inTurn("start", () => this.launch());
  }

  stop(): Promise<void> {
    return this.inTurn("stop", async () => {
      const client = this.client;
      this.client = undefined;
      // A server that does not answer is logged and killed by the client.
      if (client?.isRunning()) await client.dispose().catch(() => undefined);
    });
  }

  async restart(): Promise<void> {
    await Promise.all([this.stop(), this.start()]);
  }

  /** Looks for the executable again, unless there has been no need for one. */
  async relocate(): Promise<void> {
    if (this.wanted) await this.restart();
  }

  /** Makes the server ask for its settings again. */
  async reconfigure(): Promise<void> {
    await this.queue;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  /** Runs one of the server's commands, starting the server if need be. */
  async execute(command: string, ...args: unknown[]): Promise<void> {
    await this.start();
    if (this.client?.isRunning()) await commands.executeCommand(command, ...args);
    else this.deferred = () => this.execute(command, ...args);
  }

  async symbols(query: string): Promise<SymbolInformation[]> {
    await this.queue;
    const client = this.client;
    if (!client?.isRunning()) return [];
    try {
      const found = await client.sendRequest(WorkspaceSymbolRequest.type, { query });
      return (await client.protocol2CodeConverter.asSymbolInformations(found)) ?? [];
    } catch (error) {
      client.error("The symbol search failed", error, "force");
      return [];
    }
  }

  private async launch(): Promise<void> {
    if (this.client && this.client.state !== State.Stopped && this.client.state !== State.StartFailed) return;
    const command = locate(this.context);
    if (!command) {
      void this.offerInstall();
      return;
    }
    this.deferred = undefined;
    this.status.set("starting", command);
    // A broken environment gives its reason here; the client would only say that the server crashed five times.
    const description = `${await run(command, ["--version"])} (${command})`;
    this.log.info(`Starting ${description}`);
    const client = createClient(command, this.log, this.status);
    this.client = client;
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      const state = newState === State.Running ? "running" : newState === State.Starting ? "starting" : "stopped";
      this.status.set(state, description);
    });
    await client.start();
  }

  private async offerInstall(): Promise<void> {
    this.status.set("stopped", "The server is not installed. Run “kwlsp: Restart Server” to install it.");
    const choice = await window.showWarningMessage(
      "kwlsp needs its language server. Install it into a private Python environment?",
      "Install",
      "Set Path",
    );
    if (choice === "Set Path") await commands.executeCommand("workbench.action.openSettings", "kwlsp.path");
    if (choice !== "Install") return;
    const deferred = this.deferred;
    await this.inTurn("install its server", async () => {
      if (!installed(this.context)) await install(this.context, this.log);
      await this.launch();
    });
    if (this.client?.isRunning()) await deferred?.();
  }

  /** One step at a time, so that two events never start two servers. A failure is shown, not thrown. */
  private inTurn(action: string, step: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(step).catch((error: unknown) => void this.report(action, error));
    return this.queue;
  }

  private async report(action: string, error: unknown): Promise<void> {
    const message = `kwlsp could not ${action}: ${error instanceof Error ? error.message : String(error)}`;
    this.log.error(message);
    if (error instanceof Error && typeof error.cause === "string") this.log.error(error.cause);
    this.status.set("stopped", message);
    const choice = await window.showErrorMessage(message, "Show Log", "Try Again");
    if (choice === "Show Log") this.log.show();
    if (choice === "Try Again") await this.restart();
  }
}
