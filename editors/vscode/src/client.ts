// One server process, and the language client that talks to it.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import type { LogOutputChannel } from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  type Middleware,
  ShowMessageNotification,
  ShowMessageRequest,
  type StaticFeature,
} from "vscode-languageclient/node";
import { plain } from "./failure";
import { SAVE_PAGES, savePages } from "./generating";
import { askForServer, showServerMessage } from "./messages";
import { forOwnSearch } from "./ranking";
import { chosenSettings } from "./settings";
import type { Status } from "./status";

// These features answer only in Markdown. To offer them in other files would displace VS Code's own folding and outline.
const PAGE_FEATURES = new Set(
  "completion documentHighlight documentLink documentSymbol foldingRange inlayHint rename semanticTokens"
    .split(" ")
    .map((name) => `textDocument/${name}`),
);
const PAGES = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.mdx" }, // VS Code knows this language only through an extension.
];

export class Client extends LanguageClient {
  /** Resolves when the process has ended, with the last line of its log or the way it ended. */
  readonly exited: Promise<string>;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor(command: string, log: LogOutputChannel, status: Status) {
    const child = spawn(command, ["serve", "--stdio", "--log-level", "info"], { cwd: homedir(), windowsHide: true });
    super("kwlsp", () => Promise.resolve({ reader: child.stdout, writer: child.stdin }), {
      documentSelector: [{ scheme: "file" }], // A file of any type may have a page, and its unsaved text counts.
      outputChannel: log,
      middleware: middleware(status),
      // `Server` restarts the process and reports a failure once. The library would show a message at each step.
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
    });
    this.child = child;
    this.exited = follow(child, log);
    this.onNotification(ShowMessageNotification.type, showServerMessage);
    this.onRequest(ShowMessageRequest.type, askForServer);
    this.onRequest(SAVE_PAGES, savePages);
  }

  /** Gives the server a moment to shut down, and kills it if it is still there. */
  async end(): Promise<void> {
    if (this.isRunning()) await this.dispose().catch(() => undefined);
    this.child.kill("SIGKILL");
  }

  override error(message: string, data?: unknown, showNotification: boolean | "force" = true): void {
    super.error(message, data, this.isRunning() && showNotification);
  }

  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    if ("registrationType" in feature && PAGE_FEATURES.has(feature.registrationType.method)) {
      const initialize = feature.initialize.bind(feature);
      feature.initialize = (capabilities) => {
        initialize(capabilities, PAGES);
      };
    }
    super.registerFeature(feature);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    // Findings are pushed. When the library pulls them, it keeps those of a closed or moved page for good.
    delete params.capabilities.textDocument?.diagnostic;
    params.capabilities.experimental = { outdatedPages: true, savePages: true, symbolSummaries: true };
  }
}

function middleware(status: Status): Middleware {
  return {
    workspace: { configuration: ({ items }) => items.map((item) => chosenSettings(item.scopeUri)) },
    handleDiagnostics(uri, diagnostics, next) {
      for (const diagnostic of diagnostics) diagnostic.message = plain(diagnostic.message);
      next(uri, diagnostics);
    },
    handleWorkDoneProgress(token, progress, next) {
      status.progress(token, progress);
      if (progress.kind === "end") next(token, progress); // This frees the token. The rest would show twice.
    },
    async provideWorkspaceSymbols(query, token, next) {
      return forOwnSearch(query, (await next(query, token)) ?? []);
    },
  };
}

function follow(child: ChildProcessWithoutNullStreams, log: LogOutputChannel): Promise<string> {
  let lastLine = "";
  if (child.pid) log.info(`Its process id is ${String(child.pid)}`);
  createInterface(child.stderr).on("line", (line) => {
    log.info(line);
    lastLine = line.trim() || lastLine;
  });
  return new Promise((resolve) => {
    child.on("error", (error) => {
      resolve(error.message);
    });
    child.on("close", (code, signal) => {
      resolve(signal ? `it was ended by ${signal}` : lastLine || `its exit status was ${String(code)}`);
    });
  });
}
