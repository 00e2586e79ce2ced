// The status bar item that counts the pages whose source has changed.

import { StatusBarAlignment, window } from "vscode";
import { NotificationType } from "vscode-languageclient";

interface Report {
  /** The URI of a workspace folder. */
  folder: string;
  count: number;
}

export const OUTDATED_PAGES = new NotificationType<Report>("kwlsp/outdatedPages");

export class OutdatedPages {
  private readonly item = window.createStatusBarItem("outdated", StatusBarAlignment.Left);
  private readonly counts = new Map<string, number>();

  constructor() {
    this.item.name = "kwlsp: Pages Out of Date";
    this.item.tooltip = "Their sources have changed, or they are missing or in conflict. Click to regenerate them.";
    this.item.command = "kwlsp.regenerateOutdated";
  }

  get folders(): string[] {
    return [...this.counts.keys()];
  }

  update({ folder, count }: Report): void {
    if (count > 0) this.counts.set(folder, count);
    else this.counts.delete(folder);
    const total = [...this.counts.values()].reduce((sum, each) => sum + each, 0);
    this.item.text = `$(history) ${total.toLocaleString("en")} ${total === 1 ? "page" : "pages"} out of date`;
    if (total > 0) this.item.show();
    else this.item.hide();
  }

  clear(): void {
    this.counts.clear();
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }
}
