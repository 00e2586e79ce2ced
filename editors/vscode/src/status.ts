// The status bar item. It stays hidden until the server is needed.

import { StatusBarAlignment, ThemeColor, window } from "vscode";
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from "vscode-languageclient";

const ICONS = { starting: "sync~spin", running: "book", stopped: "warning" };

export class Status {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  private readonly tasks = new Map<ProgressToken, { title: string; message?: string }>();
  private state: keyof typeof ICONS = "stopped";

  constructor() {
    this.item.name = "kwlsp";
    this.item.command = { title: "Show Commands", command: "workbench.action.quickOpen", arguments: [">kwlsp: "] };
  }

  set(state: keyof typeof ICONS, tooltip: string): void {
    this.state = state;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = state === "stopped" ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (state !== "running") this.tasks.clear();
    this.draw();
  }

  progress(token: ProgressToken, value: WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd): void {
    const task = this.tasks.get(token);
    if (value.kind === "begin") this.tasks.set(token, { title: value.title, message: value.message });
    else if (value.kind === "end") this.tasks.delete(token);
    else if (task) task.message = value.message ?? task.message;
    this.draw();
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(): void {
    const task = [...this.tasks.values()].at(-1);
    if (task) this.item.text = `$(sync~spin) kwlsp: ${task.title} ${task.message ?? ""}`.trimEnd();
    else this.item.text = `$(${ICONS[this.state]}) kwlsp${this.state === "running" ? "" : `: ${this.state}`}`;
    this.item.show();
  }
}
