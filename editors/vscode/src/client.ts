// What the language client sends to the server.

import { homedir } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type LogOutputChannel, Uri, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import type { Status } from "./status";

// Source files are always sent: their unsaved text counts, and kwlsp.toml may turn on `sourceFiles`.
const LANGUAGES = [
  ...["markdown", "python", "c", "cpp", "cuda-cpp", "rust", "go", "java", "shellscript"],
  ...["javascript", "javascriptreact", "typescript", "typescriptreact"],
];
const SETTINGS = ["exclude", "severity", "maxSymbols", "inlayHints", "sourceFiles", "workspaceDiagnostics"];

export function createClient(command: string, log: LogOutputChannel, status: Status): LanguageClient {
  // The default would mark each line of the server's log as an error.
  const forward = (stream: Readable) =>
    createInterface(stream).on("line", (line) => {
      log.info(line);
    });
  return new LanguageClient(
    "kwlsp",
    { command, args: ["serve", "--stdio", "--log-level", "info"], options: { cwd: homedir() } },
    {
      documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language })),
      outputChannel: log,
      stdioOptions: { stdout: forward, stderr: forward },
      middleware: {
        workspace: { configuration: ({ items }) => items.map((item) => chosenSettings(item.scopeUri)) },
        handleWorkDoneProgress(token, progress, next) {
          status.progress(token, progress);
          if (progress.kind === "end") next(token, progress); // frees the token; the rest would show twice
        },
      },
    },
  );
}

/** Only what the user has set, because a default sent from here would override kwlsp.toml. */
function chosenSettings(folder: string | undefined): Record<string, unknown> {
  const settings = workspace.getConfiguration("kwlsp", folder ? Uri.parse(folder) : null);
  const chosen = SETTINGS.filter((name) => {
    const values = settings.inspect(name);
    return (values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue) !== undefined;
  });
  return Object.fromEntries(chosen.map((name) => [name, settings.get(name)]));
}
