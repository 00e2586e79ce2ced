// Finding and running other programs.

import { execFile } from "node:child_process";
import { existsSync, lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const WINDOWS = process.platform === "win32";

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOENT" && isAlias(file);
  }
}

/** Python from the Microsoft Store is an app execution alias: a link that runs, though `stat` may not follow it. */
function isAlias(file: string): boolean {
  try {
    return file.toLowerCase().endsWith(".exe") && !lstatSync(file).isDirectory();
  } catch {
    return existsSync(file);
  }
}

export function executable(name: string): string {
  return WINDOWS && !name.toLowerCase().endsWith(".exe") ? `${name}.exe` : name;
}

export function inEnvironment(environment: string, name: string): string {
  return path.join(environment, WINDOWS ? "Scripts" : "bin", executable(name));
}

/** Every match, in order. Relative entries are left out: they could lead into an untrusted workspace. */
export function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, executable(name))).filter(isFile);
}

/** Resolves to the program's output. The error's message is its last complaint, and its cause all that it wrote. */
export function run(program: string, args: string[], signal: AbortSignal, env = process.env): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: homedir(), env, signal, killSignal: "SIGKILL", windowsHide: true } as const;
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout.trim());
      else if (signal.aborted) reject(signal.reason as Error);
      else if (error.code === "EACCES") reject(new Error("it is not executable"));
      else reject(new Error(lastLine(stderr.trim() || stdout.trim() || error.message), { cause: stdout + stderr }));
    }).stdin?.end();
  });
}

/** All that a program wrote before `run` rejected. */
export function outputOf(error: unknown): string {
  return error instanceof Error && typeof error.cause === "string" ? error.cause : "";
}

function lastLine(text: string): string {
  return (text.trim().split("\n").at(-1) ?? "").replace(/\.$/, "");
}
