// The server's messages, in plain words and with buttons.

import { type Command, window } from "vscode";
import {
  type MessageActionItem,
  MessageType,
  type ShowMessageParams,
  type ShowMessageRequestParams,
} from "vscode-languageclient";
import { offer, plain, SHOW_LOG } from "./failure";

export function showServerMessage({ type, message }: ShowMessageParams): void {
  const isProblem = type === MessageType.Error || type === MessageType.Warning;
  void offer(notification(type), message, isProblem ? [...remedies(message), SHOW_LOG] : []);
}

export async function askForServer(request: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  return (await notification(request.type)(plain(request.message), ...(request.actions ?? []))) ?? null;
}

/** A warning about a setting starts with the place where it is set. */
function remedies(message: string): Command[] {
  const file = /^kwlsp: (kwlsp\.toml|pyproject\.toml)\b/.exec(message)?.[1];
  if (file) return [{ title: `Open ${file}`, command: "kwlsp.openSettingsFile", arguments: [file] }];
  if (message.startsWith("kwlsp: editor settings")) {
    return [{ title: "Open Settings", command: "workbench.action.openSettings", arguments: ["@ext:kwlsp.kwlsp"] }];
  }
  return message.startsWith("kwlsp: Indexing failed") ? [{ title: "Rebuild Index", command: "kwlsp.reindex" }] : [];
}

function notification(type: MessageType): typeof window.showErrorMessage {
  if (type === MessageType.Error) return window.showErrorMessage;
  return type === MessageType.Warning ? window.showWarningMessage : window.showInformationMessage;
}
