// From no server to a running one, by way of all that can go wrong with the install.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import process from "node:process";
import { setTimeout as pause } from "node:timers/promises";
import { eventually, launch, PATH_WITHOUT_KWLSP, TIMEOUT, TOAST, WORK, write } from "./editor.mjs";
import { project, script, session, showsSetting, started, STATUS } from "./session.mjs";

const PROMPT = "kwlsp needs its language server";
const PYTHON = fs.realpathSync(`${path.dirname(process.env.KWLSP)}/python`);
const INSTALL_TIMEOUT = 4 * TIMEOUT;

const bare = project("bare");
fs.rmSync(`${bare}/docs`, { recursive: true });

// This folder is VS Code's whole PATH: every program but Python.
const bin = `${WORK}/bin`;
fs.mkdirSync(bin);
for (const folder of PATH_WITHOUT_KWLSP.filter((each) => fs.existsSync(each))) {
  for (const name of fs.readdirSync(folder).filter((each) => !each.startsWith("py"))) {
    if (!fs.lstatSync(`${bin}/${name}`, { throwIfNoEntry: false })) fs.symlinkSync(`${folder}/${name}`, `${bin}/${name}`);
  }
}

/** Puts a real Python on PATH, which runs `prelude` before the code that it is given with `-I -c`. */
function pythonWith(prelude) {
  script(`${bin}/python3`, `exec '${PYTHON}' -I -c "import sys; ${prelude}; $3"`);
}

/** Each attempt shows two notifications, and VS Code hides one that is the fourth within 800 ms. */
async function tryAgain(editor, message) {
  await editor.see(TOAST, message);
  await pause(800);
  await editor.answer(message, "Try Again");
}

// This proxy drops every connection, so that pip has no network until a test clears the setting.
const dropper = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
await once(dropper.unref(), "listening");
const proxy = `http://127.0.0.1:${dropper.address().port}`;

const privateServer = (editor) => `${editor.profile}/User/globalStorage/kwlsp.kwlsp/venv/bin/kwlsp`;

session(
  "with no book and no server",
  () => launch(bare, { settings: { "http.proxy": proxy }, variables: { PATH: bin, PIP_RETRIES: "1", PIP_COMPILE: "0" } }),
  (test) => {
    test("stays out of the way", async (editor) => {
      await eventually(() => assert.match(editor.log(), /No \*_kw\.md in this workspace/));
      assert.equal(await editor.find(`${STATUS}, ${TOAST}`, "kwlsp").count(), 0);
    });

    test("wants a server with no book once sourceNavigation is on, as in kwlsp.toml", async (editor) => {
      // VS Code begins to watch the folder some time after it has opened it.
      await eventually(async () => {
        write(`${bare}/kwlsp.toml`, "source-navigation = true\n");
        await editor.see(TOAST, PROMPT, 1000);
      });
      fs.rmSync(`${bare}/kwlsp.toml`);
      await editor.clearNotifications();
    });

    test("has a walkthrough, whose first step offers the install", async (editor) => {
      // VS Code loads walkthroughs on first use. Until then, a profile in its first session shows VS Code's own.
      await eventually(async () => {
        await editor.command("View: Close All Editors");
        await editor.command("kwlsp: Get Started");
        await editor.see(".getting-started-step", "Fix findings", 3000);
      });
      const steps = await editor.page.locator(".getting-started-step .step-title").allInnerTexts();
      assert.deepEqual(steps, ["Set up the server", "Open a keyword file, or generate a book", "Search", "Fix findings"]);
      await editor.find(".getting-started-step .monaco-button", "Set Up the Server").click();
      assert.deepEqual(await editor.buttons(PROMPT), ["Install", "Set Path"]);
    });

    test("shows the setting on Set Path, in this remote window", async (editor) => {
      await editor.answer(PROMPT, "Set Path");
      await showsSetting(editor, "kwlsp.path", "");
    });

    test("offers the install again from the status bar, and on F12", async (editor) => {
      await editor.find(STATUS, "kwlsp: not installed").click();
      await editor.see(TOAST, PROMPT);
      write(`${bare}/notes/cart_kw.md`, "- **`ShoppingCart`**\n");
      await editor.command("kwlsp: Open a Keyword File");
      await editor.find(".quick-input-list .monaco-list-row", "notes/cart_kw.md").click();
      await editor.see(".tab.active", "cart_kw.md");
      await editor.clearNotifications();
      await editor.open(`${bare}/notes/cart_kw.md`, 1, 8);
      await editor.press("F12");
      await editor.see(TOAST, PROMPT);
      await editor.clearNotifications();
    });

    test("says that there is no Python", async (editor) => {
      await editor.command("kwlsp: Install Server");
      const buttons = await editor.buttons("needs Python 3.11 or newer, and there is none on PATH");
      assert.deepEqual(buttons, ["Get Python", "Choose Python", "Try Again"]);
      await editor.see(STATUS, "kwlsp: not installed");
    });

    test("says that Python is too old", async (editor) => {
      pythonWith("sys.version_info = (3, 9, 2)");
      await tryAgain(editor, "there is none on PATH");
      await editor.see(TOAST, `${bin}/python3 is Python 3.9`);
    });

    test("says that Python lacks venv, and which package has it", async (editor) => {
      pythonWith("sys.modules['ensurepip'] = None");
      await tryAgain(editor, "is Python 3.9");
      const buttons = await editor.buttons(/lacks the venv module.*sudo apt install python3\.\d+-venv/);
      assert.deepEqual(buttons, ["Copy Command", "Choose Python", "Try Again"]);
    });

    test("with a chosen Python, says that there is no network", async (editor) => {
      script(`${WORK}/elsewhere/chosen-python`, `exec '${PYTHON}' "$@"`);
      await editor.answer("lacks the venv module", "Choose Python");
      await editor.see(".quick-input-list .monaco-list-row", "..");
      await editor.find(".quick-input-box input").fill(`${WORK}/elsewhere/`);
      await editor.find(".quick-input-list .monaco-list-row", "chosen-python").click();
      await editor.see(TOAST, "Installing kwlsp");
      await editor.find(TOAST, "Installing kwlsp").waitFor({ state: "detached", timeout: INSTALL_TIMEOUT });
      assert.deepEqual(await editor.buttons("pip cannot reach the package index"), ["Try Again", "Proxy Settings", "Show Log"]);
    });

    test("leads from there to the proxy setting", async (editor) => {
      await editor.answer("pip cannot reach", "Proxy Settings");
      const input = editor.find('.settings-editor .setting-item-contents[data-key="http.proxy"] input');
      assert.equal(await input.inputValue(), proxy);
      await input.fill("");
      await eventually(() => assert.doesNotMatch(fs.readFileSync(`${editor.profile}/User/settings.json`, "utf8"), /127\.0/));
      await editor.command("View: Close All Editors");
    });

    test("installs once for two windows, and then generates the book that was asked for", async (editor) => {
      script(`${bin}/python3`, `exec '${PYTHON}' "$@"`);
      const other = await editor.newWindow();
      await other.see(STATUS, "kwlsp: not installed");
      await editor.command("kwlsp: Generate the Book");
      await other.find(STATUS, "kwlsp: not installed").click();
      await Promise.all([editor.answer(PROMPT, "Install"), other.answer(PROMPT, "Install")]);
      for (const each of [editor, other]) await each.ready(INSTALL_TIMEOUT);
      await started(editor, privateServer(editor));
      assert.equal(editor.log().match(/Successfully installed/g).length, 1);
      await eventually(() => assert.match(fs.readFileSync(`${bare}/docs/shop/cart.py_kw.md`, "utf8"), /total_price/));

      await editor.search("#BankDepositPl", /BankDepositPlan.*till\.h/);
      await other.search("#BankDepositPl", /BankDepositPlan.*till\.h/);
      await other.close();
      fs.appendFileSync(`${bare}/shop/cart.py`, "\n\nclass GiftVoucher:\n    pass\n");
      await editor.search("#GiftVouch", /GiftVoucher.*cart\.py/);
      await editor.press("Escape");
    });

    test("on Install, runs the private server in place of a configured one that is wrong, and repeats the F12", async (editor) => {
      write(`${bare}/.vscode/settings.json`, { "kwlsp.path": "tools/kwlsp" });
      await editor.see(TOAST, "there is no such file");
      await editor.clearNotifications();
      const page = `${bare}/docs/shop/cart.py_kw.md`;
      const lines = fs.readFileSync(page, "utf8").split("\n");
      const line = lines.findIndex((text) => /^- .*total_price/.test(text));
      await editor.open(page, line + 1, lines[line].indexOf("total_price") + 2);
      await editor.press("F12");
      await editor.answer("there is no such file", "Install");
      await editor.at(/cart\.py$/, "10, Col 9");
    });

    test("runs it in place of one that is old, too", async (editor) => {
      script(`${bare}/tools/kwlsp`, "echo kwlsp 0.0.1");
      await editor.command("kwlsp: Restart Server");
      await eventually(() => assert.match(editor.log(), /private server takes over.*older[^]*Starting kwlsp/));
      await started(editor, privateServer(editor));
    });

    test("offers to reinstall a private server that has broken", async (editor) => {
      script(privateServer(editor), "echo 'No module named pygls' >&2; exit 1");
      write(`${bare}/.vscode/settings.json`, {});
      const buttons = await editor.buttons("The server that kwlsp installed does not start: No module named pygls");
      assert.deepEqual(buttons, ["Reinstall", "Try Again", "Show Log"]);
      await editor.answer("No module named pygls", "Reinstall");
      await editor.see(TOAST, "creating a virtual environment");
      await editor.answer("Installing kwlsp", "Cancel");
      await editor.see(STATUS, "kwlsp: stopped");
    });
  },
);
