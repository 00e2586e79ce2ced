// Finding a Python that the server can be installed with.

import { type Command, commands, Uri, window } from "vscode";
import { Failure, INSTALL } from "./failure";
import { onPath, outputOf, run } from "./programs";

const OLDEST = "3.11";
const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
// Debian and Ubuntu ship ensurepip, without which venv fails, in a package of its own.
const PROBE = "import sys; print('Python %d.%d' % sys.version_info[:2]); import venv, ensurepip";

const CHOOSE: Command = { title: "Choose Python", command: "kwlsp.choosePython" };
const DOWNLOAD: Command = {
  title: "Get Python",
  command: "vscode.open",
  arguments: [Uri.parse("https://www.python.org/downloads/")],
};
const RETRY: Command = { ...INSTALL, title: "Try Again" };

/** The chosen Python if it will do. With none chosen, the first on PATH that will. */
export async function suitablePython(chosen: string | undefined, signal: AbortSignal): Promise<string> {
  const unsuitable = [];
  for (const file of chosen ? [chosen] : NAMES.flatMap(onPath)) {
    const python = await probe(file, signal);
    if (python?.hasVenv && !isOlder(python.version, OLDEST)) return file;
    if (python) unsuitable.push(python);
  }

  const recent = unsuitable.find((python) => !isOlder(python.version, OLDEST));
  if (recent) {
    const command = `sudo apt install python${recent.version}-venv`;
    throw new Failure(
      `kwlsp cannot be installed with ${recent.file}, which lacks the venv module. On Debian or Ubuntu, run “${command}”.`,
      [{ title: "Copy Command", command: "kwlsp.copy", arguments: [command] }, CHOOSE, RETRY],
    );
  }
  const [old] = unsuitable;
  const absent = chosen ? `${chosen} is not a Python` : "there is none on PATH";
  const cause = old ? `${old.file} is Python ${old.version}` : absent;
  throw new Failure(`kwlsp needs Python ${OLDEST} or newer, and ${cause}. Get one, or choose one that you have.`, [
    DOWNLOAD,
    CHOOSE,
    RETRY,
  ]);
}

export async function choosePython(): Promise<void> {
  const [file] = (await window.showOpenDialog({ title: `Choose Python ${OLDEST} or Newer` })) ?? [];
  if (file) await commands.executeCommand(INSTALL.command, { python: file.fsPath });
}

/** Compares the release numbers of two versions of Python or of a Python package. */
export function isOlder(version: string, other: string): boolean {
  const release = (text: string) => /^[\d.]*\d/.exec(text)?.[0] ?? "";
  return release(version).localeCompare(release(other), "en", { numeric: true }) < 0;
}

async function probe(file: string, signal: AbortSignal) {
  let output: string;
  let hasVenv = true;
  try {
    output = await run(file, ["-I", "-c", PROBE], signal);
  } catch (error) {
    signal.throwIfAborted();
    output = outputOf(error);
    hasVenv = false;
  }
  const version = /^Python (\d+\.\d+)/.exec(output)?.[1];
  return version ? { file, version, hasVenv } : undefined;
}
