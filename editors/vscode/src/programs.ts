// Finding and running other programs.

import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const WINDOWS = process.platform === "win32";

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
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
export function run(program: string, args: string[], timeout = 60_000): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd: homedir(), timeout, windowsHide: true }, (error, stdout, stderr) => {
      if (!error) {
        resolve(stdout.trim());
        return;
      }
      const complaint = error.killed ? "it timed out" : (stderr.trim() || stdout.trim() || error.message).trim();
      reject(new Error(`${program}: ${complaint.split("\n").at(-1) ?? ""}`, { cause: stdout + stderr }));
    }).stdin?.end();
  });
}

function executable(name: string): string {
  return WINDOWS && !name.toLowerCase().endsWith(".exe") ? `${name}.exe` : name;
}
