// A large workspace of several folders, and workspace trust.

import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { eventually, launch, WORK, write } from "./editor.mjs";
import { linkServer, project, session, showsSetting, started } from "./session.mjs";

const [first, second] = [project("first"), project("second")];
const both = `${WORK}/both.code-workspace`;
const folders = [{ path: first }, { path: second }];
for (let page = 0; page < 5000; page++) write(`${first}/notes/${page}.md`, "");
write(both, { folders, settings: { "kwlsp.path": `${first}/tools/kwlsp` } });
write(`${second}/.vscode/settings.json`, { "kwlsp.severity": { "broken-link": "error" } });
linkServer(`${first}/tools/kwlsp`);
linkServer(`${second}/.venv/bin/kwlsp`);

session(
  "with two folders and many pages, untrusted at first",
  () => launch(both, { trusted: false }),
  (test) => {
    test("starts the server from PATH before any file is open, and none that the workspace names", (editor) => started(editor, process.env.KWLSP));

    test("applies each folder's own settings", async (editor) => {
      fs.appendFileSync(`${first}/docs/shop/cart.py_kw.md`, "\n[gone](gone.md)\n");
      fs.appendFileSync(`${second}/docs/shop/till.h_kw.md`, "\n[gone](gone.md)\n");
      await editor.open(`${first}/docs/shop/cart.py_kw.md`);
      await editor.see(".squiggly-warning");
      await editor.open(`${second}/docs/shop/till.h_kw.md`);
      await editor.see(".squiggly-error");
    });

    test("answers Ctrl+T from kwlsp alone, which forgives a typo and explains each result", async (editor) => {
      const row = /BankDepositPlan.*class • shop • .*till\.h.*Counts the takings\./;
      await eventually(async () => {
        await editor.press("Escape", "Control+t");
        await editor.find(".quick-input-box input[placeholder*=description]").fill("BankDepositPlam", { timeout: 5000 });
        await editor.see(".quick-input-list .monaco-list-row:has(.codicon-symbol-class)", row, 10_000);
      });
      await editor.press("Enter");
      await editor.at("till.h", "3,");
    });

    test("leads from there to VS Code's own search, with the same query", async (editor) => {
      await eventually(async () => {
        await editor.press("Escape", "Control+t");
        await editor.find(".quick-input-box input[placeholder*=description]").fill("paid", { timeout: 5000 });
        await editor.find(".quick-input-list .monaco-list-row", "every language").click({ timeout: 10_000 });
      });
      await eventually(async () => assert.equal(await editor.find(".quick-input-box input").inputValue(), "#paid"));
      await editor.press("Escape");
    });

    test("says that there are no results, and then does nothing on Enter", async (editor) => {
      const input = editor.find(".quick-input-box input[placeholder*=description]");
      await eventually(async () => {
        await editor.press("Escape", "Control+t");
        await input.fill("zzzqqq", { timeout: 5000 });
        await editor.see(".quick-input-list .monaco-list-row", "No results", 10_000);
        assert.deepEqual(await editor.rows(), ["No results"]);
      });
      await editor.press("Enter");
      await input.fill("bdp"); // Only kwlsp's own picker has this placeholder, and a summary in its rows.
      await editor.see(".quick-input-list .monaco-list-row", "Counts the takings.");
      await editor.press("Escape");
    });

    test("once trusted, prefers the setting, then the virtual environment", async (editor) => {
      await editor.command("Workspaces: Manage Workspace Trust");
      await editor.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
      await started(editor, `${first}/tools/kwlsp`);
      write(both, { folders });
      await started(editor, `${second}/.venv/bin/kwlsp`);
    });

    test("uses the path that one folder sets, relative to that folder", async (editor) => {
      linkServer(`${second}/tools/kwlsp`);
      write(`${second}/.vscode/settings.json`, { "kwlsp.path": "${workspaceFolder}/tools/kwlsp" });
      await started(editor, `${second}/tools/kwlsp`);
    });

    test("opens that folder's settings when its path is wrong", async (editor) => {
      write(`${second}/.vscode/settings.json`, { "kwlsp.path": "tools/absent" });
      await editor.answer("there is no such file", "Open Settings");
      await editor.find(".quick-input-list .monaco-list-row", "second").click();
      await showsSetting(editor, "kwlsp.path", "tools/absent");
    });
  },
);
