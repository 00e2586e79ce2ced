import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, before, describe, it } from "node:test";
import { eventually, launch, REPOSITORY, WORK, write } from "./editor.mjs";

const LINE = ".editor-instance .view-line";
const TOAST = ".notification-toast";

function project(name) {
  execFileSync("sh", [`${REPOSITORY}/editors/tests/project.sh`, `${WORK}/${name}`]);
  return `${WORK}/${name}`;
}

function linkServer(file) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.symlinkSync(process.env.KWLSP, file);
}

/** One VS Code for the tests of a suite, which run in order. A failure leaves a screenshot in dist/. */
function session(title, start, define) {
  describe(`VS Code ${title}`, () => {
    let editor;
    before(async () => (editor = await start()));
    after(() => editor?.close());
    define((name, body) =>
      it(name, async () => {
        try {
          await body(editor);
        } catch (error) {
          await editor.page.screenshot({ path: `${REPOSITORY}/dist/failed-${name.replace(/\W+/g, "-")}.png` });
          process.stderr.write(editor.log());
          throw error;
        }
      }),
    );
  });
}

function started(editor, command) {
  return eventually(async () => {
    const starts = editor.log().match(/Starting kwlsp .*/g);
    assert.ok(starts.at(-1).endsWith(`(${command})`), starts.at(-1));
    await editor.ready();
  });
}

const shop = project("shop");
const keywords = `${shop}/docs/shop/cart.py_kw.md`;
const docs = `${shop}/docs/shop/cart.py_docs.md`;
write(`${shop}/kwlsp.toml`, "source-files = true\n");

session(
  "with a git-ignored book",
  () => launch(shop),
  (test) => {
    test("starts the server from PATH before any file is open", (editor) => started(editor, process.env.KWLSP));

    test("goes to the declaration", async (editor) => {
      await editor.open(keywords, 13, 8);
      await editor.press("F12");
      await editor.at("cart.py", "4,");
    });

    test("shows a code lens there, because no default overrides kwlsp.toml", async (editor) => {
      await editor.find(".codelens-decoration a", /keyword/i).click();
      await editor.see(".tab.active", "cart.py_kw.md");
    });

    test("shows the hover", async (editor) => {
      await editor.open(keywords, 13, 8);
      await editor.press("Control+k", "Control+i");
      await editor.see(".monaco-hover", "Holds items until they are paid for.");
    });

    test("finds symbols by qualified name and by initials", async (editor) => {
      await editor.search("#cart.ShoppingCart", /cart\.ShoppingCart.*cart\.py/);
      await editor.search("#shop::BankDep", /shop::BankDepositPlan.*till\.h/);
      await editor.pick("#bdp", /BankDepositPlan.*shop/);
      await editor.at("till.h", "3,");
    });

    test("marks a broken link, and clears it with the quick fix", async (editor) => {
      await editor.open(keywords, 5, 37);
      await editor.press("Delete", "Delete", "Delete");
      await editor.see(".squiggly-warning");
      await editor.command("Auto Fix...");
      await editor.see(LINE, "(../../shop/cart.py)");
      await editor.gone(".squiggly-warning");
    });

    test("shows inlay hints until a setting turns them off, with no restart", async (editor) => {
      await editor.see(LINE, /class\s·\scart\.py:4/);
      write(`${shop}/.vscode/settings.json`, { "kwlsp.inlayHints": false });
      await editor.gone(LINE, /class\s·/);
      assert.equal(editor.log().match(/Starting kwlsp/g).length, 1);
    });

    test("lists entries in the outline, and a name's references", async (editor) => {
      await editor.pick("@add_item", "add_item");
      await editor.at("cart.py_kw.md", "14,");
      await editor.open(`${shop}/shop/cart.py`, 7, 10);
      await editor.press("Shift+Alt+F12");
      await editor.see(".sidebar .monaco-list-row", /\*\*.add_item/);
    });

    test("completes a new entry", async (editor) => {
      await editor.open(keywords, 15, 1);
      await editor.page.keyboard.insertText("- **`total");
      await editor.press("Control+Space");
      await editor.see(".suggest-widget .monaco-list-row:has(.codicon-symbol-method)", "total_price");
      await editor.press("Escape", "Control+Shift+k");
    });

    test("renames a heading, and the link to it", async (editor) => {
      await editor.open(docs, 23, 6);
      await editor.press("F2");
      await editor.find(".rename-box input").fill("What It Costs");
      await editor.press("Enter");
      await editor.see(LINE, /##\sWhat\sIt\sCosts/);
      await editor.command("File: Save All Files");
      await eventually(() => assert.match(fs.readFileSync(keywords, "utf8"), /_docs\.md#what-it-costs\)/));
    });

    test("updates the links to a renamed file", async (editor) => {
      // The box closes if the explorer refreshes, as it does after a save.
      await eventually(async () => {
        await editor.command("File: Reveal Active File in Explorer View");
        await editor.see(".explorer-folders-view .monaco-list-row.focused", "cart.py_docs.md", 5000);
        await editor.press("F2");
        await editor.find(".explorer-folders-view input").fill("basket_docs.md", { timeout: 5000 });
      });
      await editor.press("Enter");
      await editor.find(".monaco-dialog-box .monaco-button", "OK").click();
      await editor.see(".tab.active", "basket_docs.md");
      await editor.see(".explorer-folders-view .monaco-list-row", "basket_docs.md");
      await editor.open(keywords);
      await editor.see(LINE, "basket_docs.md#what-it-costs)");
    });

    test("keeps VS Code's own Markdown support", async (editor) => {
      await editor.open(keywords);
      await editor.see(".statusbar-item", "Markdown");
      await editor.command("Markdown: Open Preview to the Side");
      const preview = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
      await preview.getByRole("heading", { name: "Keyword Index" }).waitFor();
      await editor.command("View: Close All Editor Groups");
    });

    test("rebuilds the index, restarts and shows the log", async (editor) => {
      await editor.command("kwlsp: Rebuild Index");
      await editor.search("#bdp", "BankDepositPlan");
      await editor.command("kwlsp: Restart Server");
      await eventually(() => assert.equal(editor.log().match(/Starting kwlsp/g).length, 2));
      await editor.ready();
      await editor.command("kwlsp: Show Log");
      await editor.see(".panel .view-line", /Starting\skwlsp/);
      assert.doesNotMatch(editor.log(), /\[error\]|Traceback/);
    });
  },
);

const bare = project("bare");
fs.rmSync(`${bare}/docs`, { recursive: true });

session(
  "with no book and no server",
  () => launch(bare, { onPath: false }),
  (test) => {
    test("stays out of the way", async (editor) => {
      await eventually(() => assert.match(editor.log(), /No \*_kw\.md in this workspace/));
      assert.equal(await editor.find(`.statusbar-item, ${TOAST}`, "kwlsp").count(), 0);
    });

    test("installs the server with one click, then generates the book", async (editor) => {
      await editor.command("kwlsp: Generate the Book");
      await editor.find(`${TOAST} .monaco-button`, "Install").click();
      await editor.see(TOAST, "Installing kwlsp");
      await editor.find(TOAST, "Installing kwlsp").waitFor({ state: "detached", timeout: 600_000 });
      await started(editor, `${editor.profile}/User/globalStorage/kwlsp.kwlsp/venv/bin/kwlsp`);
      await eventually(() => assert.match(fs.readFileSync(`${bare}/docs/shop/cart.py_kw.md`, "utf8"), /total_price/));
    });

    test("says why a configured server does not start", async (editor) => {
      write(`${bare}/.vscode/settings.json`, { "kwlsp.path": "tools/kwlsp" });
      await editor.see(TOAST, 'the kwlsp.path setting is "tools/kwlsp", and there is no such file');
      write(`${bare}/tools/kwlsp`, "#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n");
      fs.chmodSync(`${bare}/tools/kwlsp`, 0o755);
      await editor.find(`${TOAST} .monaco-button`, "Try Again").click();
      await editor.see(TOAST, "No module named pygls");
      await editor.see(".statusbar-item", "kwlsp: stopped");
    });
  },
);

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
    test("runs no server that the workspace names or holds", (editor) => started(editor, process.env.KWLSP));

    test("applies each folder's own settings", async (editor) => {
      fs.appendFileSync(`${first}/docs/shop/cart.py_kw.md`, "\n[gone](gone.md)\n");
      fs.appendFileSync(`${second}/docs/shop/till.h_kw.md`, "\n[gone](gone.md)\n");
      await editor.open(`${first}/docs/shop/cart.py_kw.md`);
      await editor.see(".squiggly-warning");
      await editor.open(`${second}/docs/shop/till.h_kw.md`);
      await editor.see(".squiggly-error");
    });

    test("answers Ctrl+T from kwlsp alone, which forgives a typo", async (editor) => {
      await eventually(async () => {
        await editor.press("Escape", "Control+t");
        await editor.find(".quick-input-box input[placeholder*=book]").fill("BankDepositPlam", { timeout: 5000 });
        await editor.see(".quick-input-list .monaco-list-row:has(.codicon-symbol-class)", /shop.*till\.h/, 10_000);
      });
      await editor.press("Enter");
      await editor.at("till.h", "3,");
    });

    test("once trusted, prefers the setting, then the virtual environment", async (editor) => {
      await editor.command("Workspaces: Manage Workspace Trust");
      await editor.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
      await started(editor, `${first}/tools/kwlsp`);
      write(both, { folders });
      await started(editor, `${second}/.venv/bin/kwlsp`);
    });
  },
);
