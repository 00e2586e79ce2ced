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
  await press(await ask(show, message, buttons));
}

/** The one message that says why no server runs. An extension cannot close a message, so an old one is disarmed. */
export class FailureMessage {
  private current: object | undefined; // It stands for the message that is unanswered and still true.

  async show(show: typeof window.showErrorMessage, failure: Failure): Promise<void> {
    const hidden = this.withdraw();
    const message = (this.current = {});
    await hidden;
    const chosen = await ask(show, failure.message, failure.remedies);
    if (this.current !== message) return;
    this.current = undefined;
    await press(chosen);
  }

  /** Moves the messages on the screen into the notification list, where those of other extensions can still be read. */
  async withdraw(): Promise<void> {
    if (!this.current) return;
    this.current = undefined;
    await commands.executeCommand("notifications.hideToasts");
  }
}

async function ask(show: typeof window.showErrorMessage, message: string, buttons: Command[]) {
  const title = await show(plain(message), ...buttons.map((button) => button.title));
  return buttons.find((button) => button.title === title);
}

async function press(button: Command | undefined): Promise<void> {
  if (button) await commands.executeCommand(button.command, ...((button.arguments ?? []) as unknown[]));
}

/** Notifications and Problems show backticks as they are, but a notification makes a link of `[text](target)`. */
export function plain(message: string): string {
  return message.replace(/(?<!`)`([^`\n]+)`(?!`)/g, "“$1”").replaceAll("](", "] (");
}
