// Real VS Code with the packaged extension: code-server, driven in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "playwright-core";

export const REPOSITORY = path.resolve(import.meta.dirname, "../../..");
export const WORK = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "kwlsp-")));
export const PATH_WITHOUT_KWLSP = process.env.PATH.split(path.delimiter).filter(
  (folder) => !fs.existsSync(`${folder}/kwlsp`),
);
export const TOAST = ".notification-toast";
export const TIMEOUT = 1000 * (process.env.PATIENCE ?? 90);
// VS Code starts far sooner without the rest of its own extensions, which have no part in these tests.
const BUILT_IN = /^(markdown-(basics|language-features)|theme-defaults|references-view|python|cpp|docker|html|json)$/;
const QUIET = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.commandCenter": false,
  "workbench.commandPalette.experimental.enableNaturalLanguageSearch": false,
  "workbench.editor.enablePreview": false,
  "workbench.iconTheme": null,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};
// A window is too short-lived to repay optimising its code, or saving memory.
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-smooth-scrolling",
  "--js-flags=--no-turbofan --no-maglev --no-flush-bytecode --no-memory-reducer --min-semi-space-size=64 --single-threaded-gc",
];

process.on("exit", () => fs.rmSync(WORK, { recursive: true, force: true, maxRetries: 5 }));

export function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
}

/** Calls `attempt` until it no longer throws. */
export async function eventually(attempt) {
  const deadline = Date.now() + TIMEOUT;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(100);
    }
  }
}

/** Opens a folder or a .code-workspace file in a VS Code with a profile of its own. */
export async function launch(target, { trusted = true, settings, screen, variables } = {}) {
  const profile = fs.mkdtempSync(path.join(WORK, "profile-"));
  // Without Machine/, the extension host now and then misses machine-scoped settings.
  for (const scope of ["User", "Machine"]) write(`${profile}/${scope}/settings.json`, { ...QUIET, ...settings });
  const env = {
    KWLSP_CACHE_DIR: `${profile}/index`,
    ...process.env,
    PATH: [...PATH_WITHOUT_KWLSP, path.dirname(process.env.KWLSP)].join(path.delimiter),
    XDG_DATA_HOME: profile,
    EXTENSIONS_GALLERY: "{}",
    VSCODE_CLI: "1", // keeps the login shell's PATH out
    ...variables,
  };
  const extensions = `${WORK}/extensions`;
  const common = ["--config", `${profile}/config.yaml`, "--user-data-dir", profile, "--extensions-dir", extensions];
  common.push("--builtin-extensions-dir", `${WORK}/built-in`);
  if (!fs.existsSync(extensions)) {
    linkBuiltInExtensions(`${WORK}/built-in`);
    execFileSync(which("code-server"), [...common, "--install-extension", `${REPOSITORY}/dist/kwlsp.vsix`], { env });
  }
  const disabled = ["telemetry", "update-check", "proxy", ...(trusted ? ["workspace-trust"] : [])];
  const args = [...common, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...disabled.map((x) => `--disable-${x}`)];
  const server = spawn(which("code-server"), args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const kill = () => process.kill(-server.pid, "SIGKILL");
  process.once("exit", kill);
  const [address, browser] = await Promise.all([
    listening(server),
    chromium.launch({ executablePath: which("chromium-headless-shell"), args: CHROMIUM_FLAGS }),
  ]);
  const extraHTTPHeaders = { "Accept-Encoding": "identity" }; // or code-server compresses all of VS Code for each window
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, extraHTTPHeaders, ...screen });
  context.setDefaultTimeout(TIMEOUT);
  await context.addInitScript(stopDrawing);
  const page = await openWindow(context, `${address}?${target.endsWith(".code-workspace") ? "workspace" : "folder"}=${target}`);
  return new Editor(page, profile, async () => {
    await browser.close();
    process.off("exit", kill);
    kill();
    await once(server, "exit");
  });
}

function linkBuiltInExtensions(folder) {
  const all = path.resolve(which("code-server"), "../../share/code-server/lib/vscode/extensions");
  fs.mkdirSync(folder);
  for (const name of fs.readdirSync(all).filter((each) => BUILT_IN.test(each))) {
    fs.symlinkSync(`${all}/${name}`, `${folder}/${name}`);
  }
}

/** This runs in the page. With no GPU, drawing is slow. A transparent page is still laid out, and takes clicks. */
function stopDrawing() {
  const sheet = new globalThis.CSSStyleSheet();
  sheet.replaceSync("html { opacity: 0 } *, ::before, ::after { animation: none !important; transition: none !important }");
  globalThis.document.adoptedStyleSheets.push(sheet);
}

async function openWindow(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  return page;
}

function which(program) {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

process.once("SIGTERM", () => process.exit(143));
process.once("SIGINT", () => process.exit(130)); // runs the exit handlers: code-server is in a group of its own

async function listening(server) {
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http\S+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server exited before it listened");
}

class Editor {
  #lastNotification = 0;

  constructor(page, profile, close) {
    Object.assign(this, { page, profile, close });
  }

  /** A second window on the same folder, with an extension host of its own. */
  async newWindow() {
    const page = await openWindow(this.page.context(), this.page.url());
    return new Editor(page, this.profile, () => page.close());
  }

  find(selector, text) {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  see(selector, text, timeout) {
    return this.find(selector, text).waitFor({ timeout });
  }

  gone(selector, text) {
    return this.find(selector, text).waitFor({ state: "detached" });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Types into Quick Open until a row shows `text`. The list closes if it loses focus, and misses late providers. */
  search(query, text, action = "waitFor", part = "") {
    let patience = 1000; // It doubles, so a miss costs little on a quick machine, and a slow one gets its time.
    return eventually(async () => {
      patience = Math.min(2 * patience, 16_000);
      await this.press("Escape", "Control+p");
      await this.page.locator(".quick-input-box input").fill(query, { timeout: 5000 });
      await this.find(`.quick-input-list .monaco-list-row ${part}`, text)[action]({ timeout: patience });
    });
  }

  /** The texts of Quick Open's rows that are in sight, from the top. */
  rows() {
    return this.page.locator(".quick-input-list .monaco-list-row").evaluateAll((rows) =>
      rows.sort((one, other) => one.dataset.index - other.dataset.index).map((row) => row.innerText.trim()),
    );
  }

  pick(query, text) {
    return this.search(query, text, "click");
  }

  command(title) {
    return this.pick(`>${title}`, title);
  }

  async open(file, line = 1, column = 1) {
    // The list shows recent files at once, and `a.py` is part of `a.py_kw.md`.
    const exactName = new RegExp(`^${path.basename(file).replaceAll(".", "\\.")}$`);
    await this.search(`${file}:${line}:${column}`, exactName, "click", ".label-name");
    await this.at(path.basename(file), `${line}, Col ${column}`);
  }

  async at(name, position) {
    await this.see(".tab.active", name);
    await this.see(".statusbar-item", `Ln ${position}`);
  }

  /** Renames the active file in the explorer. The box closes if the explorer refreshes, as it does after a save. */
  async rename(name, newName) {
    await eventually(async () => {
      await this.command("File: Reveal Active File in Explorer View");
      await this.see(".explorer-folders-view .monaco-list-row.focused", name, 5000);
      await this.press("F2");
      await this.find(".explorer-folders-view input").fill(newName, { timeout: 5000 });
    });
    await this.press("Enter");
  }

  /** Waits for a notification, and gives the titles of its buttons. */
  async buttons(message) {
    await this.#notification(message);
    return this.find(TOAST, message).locator(".monaco-button").allInnerTexts();
  }

  async answer(message, button) {
    await this.#notification(message);
    await this.find(TOAST, message).locator(".monaco-button", { hasText: button }).click();
  }

  /** VS Code hides a notification that is the fourth within 800 ms, so a test must not cause them faster than that. */
  async #notification(message) {
    await this.see(TOAST, message);
    await pause(Math.max(0, this.#lastNotification + 400 - Date.now()));
    this.#lastNotification = Date.now();
  }

  async clearNotifications() {
    await this.command("Notifications: Clear All Notifications");
    await this.gone(TOAST);
  }

  /** Waits until the server runs and is idle. */
  ready(timeout) {
    return this.see(".statusbar-item:has(.codicon-book)", "kwlsp", timeout);
  }

  screenshot(file) {
    return this.page.screenshot({ path: file, style: "html { opacity: 1 !important }" });
  }

  /** The extension's output channel. */
  log() {
    const files = fs.readdirSync(`${this.profile}/logs`, { recursive: true });
    const logs = files.filter((file) => path.basename(file) === "kwlsp.log");
    return logs.map((file) => fs.readFileSync(`${this.profile}/logs/${file}`, "utf8")).join("");
  }
}
