// The server's features, as VS Code shows them.

import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, write } from "./editor.mjs";
import { LINE, sharedSession, SHOP as shop } from "./session.mjs";

const keywords = `${shop}/docs/shop/cart.py_kw.md`;
const docs = `${shop}/docs/shop/cart.py_docs.md`;
const LENS = ".codelens-decoration a";
const starts = (editor) => editor.log().match(/Starting kwlsp/g).length;

sharedSession("with a git-ignored book", (test) => {
  let earlierLog;

  test("goes to the declaration", async (editor) => {
    earlierLog = editor.log();
    write(`${shop}/kwlsp.toml`, "source-files = true\n");
    await editor.open(keywords, 13, 8);
    await editor.press("F12");
    await editor.at("cart.py", "4,");
  });

  test("shows a code lens there, because no default overrides kwlsp.toml", async (editor) => {
    await editor.find(LENS, /keyword/i).click();
    await editor.see(".tab.active", "cart.py_kw.md");
  });

  test("shows a code lens in every file that has a page, whatever its language", async (editor) => {
    const names = ["pyproject.toml", "Dockerfile", "index.html"];
    for (const name of names) {
      write(`${shop}/${name}`, "\n");
      write(`${shop}/docs/${name}_kw.md`, `# Keyword Index: \`${name}\`\n`);
    }
    for (const name of names) {
      await editor.open(`${shop}/${name}`);
      await editor.find(LENS, "Keyword file").click();
      await editor.see(".tab.active", `${name}_kw.md`);
    }
  });

  test("lets the settings editor turn off what kwlsp.toml turns on, and leave it to that file again", async (editor) => {
    await editor.open(`${shop}/shop/cart.py`);
    await editor.see(LENS);
    await editor.pick(">Preferences: Open Workspace Settings", /Open Workspace Settings(?! \(JSON)/);
    await editor.find(".settings-editor .suggest-input-container").click();
    await editor.page.keyboard.insertText("@id:kwlsp.sourceFiles");
    await editor.find('.setting-item-contents[data-key="kwlsp.sourceFiles"] select').selectOption({ label: "off" });
    await eventually(() => assert.match(fs.readFileSync(`${shop}/.vscode/settings.json`, "utf8"), /sourceFiles": false/));
    await editor.command("View: Close All Editors");
    await editor.open(`${shop}/shop/cart.py`);
    await editor.gone(LENS);
    write(`${shop}/.vscode/settings.json`, { "kwlsp.sourceFiles": null });
    await editor.see(LENS);
  });

  test("shows the hover", async (editor) => {
    await editor.open(keywords, 13, 8);
    await editor.press("Control+k", "Control+i");
    await editor.see(".monaco-hover", "Holds items until they are paid for.");
  });

  test("keeps a long hover's links in sight, and opens them on the name", async (editor) => {
    const comment = Array.from({ length: 30 }, (_, step) => `    Step ${step}.`).join("\n\n");
    write(`${shop}/shop/scales.py`, `\n\ndef weigh():\n    """Weighs fruit.\n\n${comment}\n    """\n`);
    write(`${shop}/docs/shop/scales.py_kw.md`, "# Keyword Index: `shop/scales.py`\n\n- **`weigh`**\n");
    await editor.open(`${shop}/docs/shop/scales.py_kw.md`, 3, 8);
    await editor.press("Control+k", "Control+i");
    await editor.see(".monaco-hover", "Step 5.");
    const link = editor.find(".monaco-hover a", "scales.py:3");
    const [hover, place] = [await editor.find(".monaco-hover").boundingBox(), await link.boundingBox()];
    assert.ok(place.y + place.height < hover.y + hover.height);
    await link.click();
    await editor.at(/scales\.py$/, "3, Col 5");
  });

  test("finds symbols by qualified name and by initials", async (editor) => {
    await editor.search("#cart.ShoppingCart", /cart\.ShoppingCart.*cart\.py/);
    await editor.search("#shop::BankDep", /shop::BankDepositPlan.*till\.h/);
    await editor.pick("#bdp", /BankDepositPlan.*shop/);
    await editor.at("till.h", "3,");
  });

  test("forgives a typo in VS Code's own search, which keeps other providers' symbols", async (editor) => {
    await editor.search("#ShoppnigCart", /ShoppingCart \(for ShoppnigCart\).*cart\.py/);
    await editor.search("#High-Level", /## High-Level Overview/);
    await editor.press("Escape");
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
    const before = starts(editor);
    write(`${shop}/.vscode/settings.json`, { "kwlsp.inlayHints": false });
    await editor.gone(LINE, /class\s·/);
    assert.equal(starts(editor), before);
  });

  test("lists entries in the outline, and a name's references", async (editor) => {
    await editor.pick("@add_item", "add_item");
    await editor.at("cart.py_kw.md", "14,");
    await editor.open(`${shop}/shop/cart.py`, 7, 10);
    await editor.press("Shift+Alt+F12");
    await editor.see(".sidebar .monaco-list-row", /\*\*.add_item/);
  });

  test("lists an entry's uses, and goes to its implementation", async (editor) => {
    write(`${shop}/shop/gift.py`, "from shop.cart import ShoppingCart\nclass GiftCart(ShoppingCart): ...\n");
    await editor.search("#GiftCart", "GiftCart");
    await editor.open(keywords, 13, 8);
    await editor.press("Shift+Alt+F12");
    await editor.see(".sidebar .monaco-list-row", "gift.py");
    await editor.open(keywords, 13, 8);
    await editor.command("Go to Implementations");
    await editor.at("gift.py", "2,");
    fs.rmSync(`${shop}/shop/gift.py`);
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
    await editor.rename("cart.py_docs.md", "basket_docs.md");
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
  });

  test("rebuilds the index, restarts and shows the log", async (editor) => {
    await editor.command("kwlsp: Rebuild Index");
    await editor.search("#bdp", "BankDepositPlan");
    const before = starts(editor);
    await editor.command("kwlsp: Restart Server");
    await eventually(() => assert.equal(starts(editor), before + 1));
    await editor.ready();
    await editor.command("kwlsp: Show Log");
    await editor.see(".panel .view-line", /Starting\skwlsp/);
    assert.doesNotMatch(editor.log().slice(earlierLog.length), /\[error\]|Traceback/);
  });
});
