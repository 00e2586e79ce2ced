// What the user is told when something goes wrong: one message, with a button for each remedy.

import { type Command, commands, type window } from "vscode";

export const INSTALL: Command = { title: "Install", command: "kwlsp.install" };
export const OPEN_SETTINGS: Command = { title: "Open Settings", command: "kwlsp.openPathSetting" };
export const SHOW_LOG: Command = { title: "Show Log", command: "kwlsp.showLog" };
export const TRY_AGAIN: Command = { title: "Try Again", command: "kwlsp.restart" };

/** The message gives the cause and what to do about it. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly remedies: Command[],
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows the message with a button for each command, and runs the one that is clicked. */
export async function offer(
  show: typeof window.showErrorMessage,
  message: string,
  buttons: Command[],
): Promise<void> {
  const title = await show(plain(message), ...buttons.map((button) => button.title));
  const chosen = buttons.find((button) => button.title === title);
  if (chosen) await commands.executeCommand(chosen.command, ...((chosen.arguments ?? []) as unknown[]));
}

/** Notifications and Problems show backticks as they are, but a notification makes a link of `[text](target)`. */
export function plain(message: string): string {
  return message.replace(/(?<!`)`([^`\n]+)`(?!`)/g, "“$1”").replaceAll("](", "] (");
}
