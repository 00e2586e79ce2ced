// The status bar item that counts and lists the pages that are out of date.

import { commands, MarkdownString, StatusBarAlignment, Uri, window, workspace } from "vscode";
import { NotificationType } from "vscode-languageclient";

interface Page {
  uri: string;
  state: string;
}

interface Report {
  /** The URI of a workspace folder. */
  folder: string;
  /** Older servers send only the count. */
  pages?: Page[];
  count: number;
}

export const OUTDATED_PAGES = new NotificationType<Report>("kwlsp/outdatedPages");
const SHOW_ALL = "kwlsp.showOutdated";
const MOST_IN_TOOLTIP = 15;

export class OutdatedPages {
  private readonly item = window.createStatusBarItem("outdated", StatusBarAlignment.Left);
  private readonly reports = new Map<string, Report>();

  constructor() {
    this.item.name = "kwlsp: Pages Out of Date";
    this.item.command = "kwlsp.regenerateOutdated";
  }

  get folders(): string[] {
    return [...this.reports.keys()];
  }

  update(report: Report): void {
    if (report.count > 0) this.reports.set(report.folder, report);
    else this.reports.delete(report.folder);
    const total = [...this.reports.values()].reduce((sum, each) => sum + each.count, 0);
    this.item.text = `$(history) ${total.toLocaleString("en")} ${total === 1 ? "page" : "pages"} out of date`;
    this.item.tooltip = this.tooltip();
    if (total > 0) this.item.show();
    else this.item.hide();
  }

  /** Lists every page, and opens the chosen one. */
  async pick(): Promise<void> {
    const rows = this.rows();
    const placeHolder = rows.length > 0 ? "The pages that are out of date" : "No page is out of date";
    const chosen = await window.showQuickPick(rows, { placeHolder, matchOnDescription: true });
    if (chosen) await commands.executeCommand("vscode.open", chosen.uri);
  }

  clear(): void {
    this.reports.clear();
    this.item.hide();
  }

  dispose(): void {
    this.item.dispose();
  }

  private rows(): { label: string; description: string; uri: Uri }[] {
    const pages = [...this.reports.values()].flatMap((report) => report.pages ?? []);
    return pages.map((page) => {
      const uri = Uri.parse(page.uri);
      return { label: workspace.asRelativePath(uri), description: page.state, uri };
    });
  }

  private tooltip(): MarkdownString {
    const rows = this.rows();
    const tooltip = new MarkdownString("Click to generate the book.\n\n");
    tooltip.isTrusted = { enabledCommands: [SHOW_ALL] };
    for (const { label, description } of rows.slice(0, MOST_IN_TOOLTIP)) {
      tooltip.appendMarkdown("- ").appendText(`${label}: ${description}`).appendMarkdown("\n");
    }
    if (rows.length > MOST_IN_TOOLTIP) tooltip.appendMarkdown(`\n[Show all](command:${SHOW_ALL})`);
    return tooltip;
  }
}
