// The status bar item. It stays hidden until the server is needed.

import { commands, EventEmitter, StatusBarAlignment, ThemeColor, window } from "vscode";
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from "vscode-languageclient";

const ICONS = {
  "not installed": "cloud-download",
  installing: "sync~spin",
  starting: "sync~spin",
  running: "book",
  stopped: "warning",
};
const SHOW_COMMANDS = { title: "Show Commands", command: "workbench.action.quickOpen", arguments: [">kwlsp: "] };

type State = keyof typeof ICONS;

export class Status {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  private readonly tasks = new Map<ProgressToken, { title: string; message?: string }>();
  private current: State = "stopped";
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  constructor() {
    this.item.name = "kwlsp";
  }

  get state(): State {
    return this.current;
  }

  /** Whether the server waits for the user to do something. */
  get isDown(): boolean {
    return this.state === "stopped" || this.state === "not installed";
  }

  set(state: State, tooltip: string): void {
    this.current = state;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = this.isDown ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.command = this.isDown ? "kwlsp.explain" : SHOW_COMMANDS;
    void commands.executeCommand("setContext", "kwlsp.running", state === "running");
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

  isBusyWith(title: string): boolean {
    return [...this.tasks.values()].some((task) => task.title === title);
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(): void {
    const task = [...this.tasks.values()].at(-1);
    if (task) this.item.text = `$(sync~spin) kwlsp: ${task.title} ${task.message ?? ""}`.trimEnd();
    else this.item.text = `$(${ICONS[this.state]}) kwlsp${this.state === "running" ? "" : `: ${this.state}`}`;
    this.item.show();
    this.changes.fire();
  }
}
