// The server's life: starting, stopping, and telling the user when it cannot run.

import { once } from "node:events";
import { CancellationError, commands, type ExtensionContext, type LogOutputChannel, window } from "vscode";
import { DidChangeConfigurationNotification } from "vscode-languageclient/node";
import { Client } from "./client";
import { Failure, FailureMessage, INSTALL, messageOf, offer, OPEN_SETTINGS, SHOW_LOG, TRY_AGAIN } from "./failure";
import { GENERATING, warnOfUnfinishedBook } from "./generating";
import { type InstallOptions, PrivateServer } from "./install";
import { type Executable, locate, unusable } from "./locate";
import { OUTDATED_PAGES, type OutdatedPages } from "./outdated";
import { outputOf, run } from "./programs";
import { isOlder } from "./python";
import { pathSetting, startTimeout } from "./settings";
import type { Status } from "./status";

const MOST_CRASHES = 3;
const CRASH_MEMORY = 5 * 60_000;
// This key of the workspace's state holds the value that `kwlsp.path` had when the user clicked Install.
const FALLBACK_KEY = "fallBackFrom";
const NOT_INSTALLED = new Failure("kwlsp needs its language server. Install it into a private Python environment?", [
  INSTALL,
  { ...OPEN_SETTINGS, title: "Set Path" },
]);

export class Server {
  private readonly privateServer: PrivateServer;
  private readonly message = new FailureMessage();
  private client: Client | undefined;
  private wanted = false;
  private failure: Failure | undefined;
  private crashes: number[] = [];
  private deferred: (() => Promise<void>) | undefined; // A command waits here until a server runs.
  private starting: AbortController | undefined;
  private queue = Promise.resolve();

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
    private readonly status: Status,
    private readonly outdated: OutdatedPages,
  ) {
    this.privateServer = new PrivateServer(context, log);
  }

  start(): Promise<void> {
    this.wanted = true;
    return this.inTurn(() => this.launch());
  }

  stop(): Promise<void> {
    this.starting?.abort(new CancellationError());
    return this.inTurn(() => this.disconnect());
  }

  async restart(): Promise<void> {
    this.crashes = [];
    await Promise.all([this.stop(), this.start()]);
  }

  /** Looks for the executable again, unless there has been no need for one. */
  async relocate(): Promise<void> {
    if (this.wanted) await this.restart();
  }

  /** Starts a server that was installed meanwhile, in a terminal or by another window. */
  async noticeInstall(): Promise<void> {
    if (this.status.state === "not installed" && !pathSetting().value && locate(this.privateServer)) await this.start();
  }

  install(options: InstallOptions = {}): Promise<void> {
    this.wanted = true;
    return this.inTurn(async () => {
      if (options.force) await this.disconnect();
      if (!this.client) this.status.set("installing", this.privateServer.command);
      try {
        await this.privateServer.install(options);
      } catch (error) {
        if (!this.client) this.markDown(this.failure ?? NOT_INSTALLED);
        if (error instanceof Failure) void offer(window.showErrorMessage, error.message, error.remedies);
        this.log.error(messageOf(error));
        return;
      }
      await this.context.workspaceState.update(FALLBACK_KEY, pathSetting().value);
      await this.disconnect();
      await this.launch();
    });
  }

  /** Says why no server runs, if none does. */
  explain(): void {
    if (!this.failure || !this.status.isDown) return;
    const show = this.failure === NOT_INSTALLED ? window.showWarningMessage : window.showErrorMessage;
    void this.message.show(show, this.failure);
  }

  /** If no server runs, calls `action` when one does. It replaces the action that was deferred before. */
  defer(action: () => Promise<void>): void {
    if (!this.client?.isRunning()) this.deferred = action;
  }

  /** The client, once the start or the install that is under way has ended. */
  async running(): Promise<Client | undefined> {
    await this.queue;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Makes the server ask for its settings again. */
  async reconfigure(): Promise<void> {
    await (await this.running())?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  /** Runs one of the server's commands, starting the server if need be. */
  async execute(command: string, ...args: unknown[]): Promise<void> {
    await this.start();
    const client = this.client;
    if (!client?.isRunning()) {
      this.deferred = () => this.execute(command, ...args);
      return;
    }
    try {
      await commands.executeCommand(command, ...args);
    } catch (error) {
      if (client.isRunning()) throw error; // `recover` reports a server that has stopped.
    }
  }

  private async launch(): Promise<void> {
    if (this.client) return;
    const chosen = this.context.workspaceState.get(FALLBACK_KEY) === pathSetting().value;
    const canFallBack = chosen && this.privateServer.isInstalled();
    let found: Executable | undefined;
    try {
      found = locate(this.privateServer);
      if (!found) throw NOT_INSTALLED;
      await this.connect(found, !canFallBack);
    } catch (error) {
      if (!canFallBack || found?.source === "private" || !(error instanceof Failure)) throw error;
      this.log.warn(`The private server takes over. ${error.message}`);
      await this.connect({ command: this.privateServer.command, source: "private" }, true);
    }
  }

  private async connect(found: Executable, acceptOlder: boolean): Promise<void> {
    this.status.set("starting", found.command);
    void this.message.withdraw();
    const starting = new AbortController();
    this.starting = starting;
    const seconds = startTimeout();
    const timer = setTimeout(() => {
      starting.abort(unusable(found, `did not answer within ${String(seconds)} s (the kwlsp.startTimeout setting)`));
    }, seconds * 1000);
    try {
      const version = await this.versionOf(found, starting.signal);
      const older = isOlder(version, this.privateServer.version);
      const age = `is version ${version}, older than this extension's ${this.privateServer.version}`;
      if (older && !acceptOlder) throw unusable(found, age);

      const description = `kwlsp ${version} (${found.command})`;
      this.log.info(`Starting ${description}`);
      this.client = await this.initialize(found, starting.signal);
      this.log.info(`Running ${description}`);
      this.failure = undefined;
      this.status.set("running", description);
      if (older) {
        const { message } = unusable(found, `${age}, and lacks some features`);
        void offer(window.showWarningMessage, message, [INSTALL, OPEN_SETTINGS]);
      }
    } finally {
      clearTimeout(timer);
    }
    const deferred = this.deferred;
    this.deferred = undefined;
    void deferred?.();
  }

  /** A wrong program or a broken environment gives its reason here. The protocol would only say that it closed. */
  private async versionOf(found: Executable, signal: AbortSignal): Promise<string> {
    const answer = await run(found.command, ["--version"], signal).catch((error: unknown) => {
      signal.throwIfAborted();
      if (outputOf(error)) this.log.error(outputOf(error));
      throw unusable(found, `does not start: ${messageOf(error)}`);
    });
    const version = /^kwlsp (\d\S*)$/m.exec(answer)?.[1];
    if (version) return version;
    throw unusable(found, answer ? `is not kwlsp but “${answer.split("\n")[0]?.slice(0, 60) ?? ""}”` : "is not kwlsp");
  }

  private async initialize(found: Executable, signal: AbortSignal): Promise<Client> {
    const client = new Client(found.command, this.log, this.status);
    client.onNotification(OUTDATED_PAGES, (report) => {
      this.outdated.update(report);
    });
    try {
      await Promise.race([client.start(), once(signal, "abort")]);
      signal.throwIfAborted();
    } catch {
      await client.end();
      signal.throwIfAborted();
      throw unusable(found, `stopped as it started: ${await client.exited}`);
    }
    void client.exited.then((reason) => this.inTurn(() => this.recover(client, reason)));
    return client;
  }

  private async disconnect(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.outdated.clear();
    if (client && this.status.isBusyWith(GENERATING)) warnOfUnfinishedBook();
    await client?.end();
  }

  /** Restarts a server that ended by itself, unless it keeps doing so. */
  private async recover(client: Client, reason: string): Promise<void> {
    if (client !== this.client) return;
    await this.disconnect();
    this.log.error(`The server stopped: ${reason}`);
    this.crashes = [...this.crashes.filter((time) => time > Date.now() - CRASH_MEMORY), Date.now()];
    if (this.crashes.length >= MOST_CRASHES) {
      throw new Failure(`The kwlsp server keeps stopping: ${reason}.`, [TRY_AGAIN, SHOW_LOG]);
    }
    await this.launch();
  }

  private markDown(failure: Failure): void {
    this.failure = failure;
    this.status.set(failure === NOT_INSTALLED ? "not installed" : "stopped", failure.message);
  }

  /** Steps run one at a time, so that two events never start two servers. A failure is shown, not thrown. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(step).catch((error: unknown) => {
      if (error instanceof CancellationError) return;
      const unforeseen = new Failure(`kwlsp could not start: ${messageOf(error)}`, [TRY_AGAIN, SHOW_LOG]);
      this.log.error(messageOf(error));
      this.markDown(error instanceof Failure ? error : unforeseen);
      this.explain();
    });
    return this.queue;
  }
}
