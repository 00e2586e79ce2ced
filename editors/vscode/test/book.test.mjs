// Keeping a book true: its findings, its pages that are out of date, and generating it.

import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { eventually, TOAST, write } from "./editor.mjs";
import { LINE, sharedSession, SHOP as shop, STATUS } from "./session.mjs";

const PROBLEMS = "[id='status.problems']"; // It counts the errors, then the warnings.
const DIALOG_BUTTON = ".monaco-dialog-box .monaco-button";
const GREY = "rgb(128, 128, 128)";

/** The colour of a name in the active editor. */
function colourOf(editor, name) {
  return editor.find(`${LINE} span span`, name).evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color);
}

function contains(file, text) {
  return eventually(() => assert.ok(fs.readFileSync(`${shop}/${file}`, "utf8").includes(text)));
}

function pagesIn(folder) {
  return fs.readdirSync(`${shop}/${folder}`).sort();
}

async function regenerate(editor, count = "out of date") {
  await editor.find(STATUS, count).click();
  await editor.gone(STATUS, "out of date");
}

sharedSession("with a book that changes", (test) => {
  for (const theme of ["Dark Modern", "Light Modern"]) {
    test(`colours names by kind and dims mere words, in ${theme}`, async (editor) => {
      const page = `${shop}/docs/shop/cart.py_kw.md`;
      const entry = "- **`Holds`**: [about](./cart.py_docs.md)\n";
      if (!fs.readFileSync(page, "utf8").includes(entry)) fs.appendFileSync(page, entry);
      // Now and then, a page that is open while the theme changes loses its semantic colours.
      if (await editor.find(".tab").count()) await editor.command("View: Close All Editors");
      write(`${shop}/.vscode/settings.json`, { "workbench.colorTheme": theme });
      await editor.see(`.monaco-workbench.${theme.startsWith("Dark") ? "vs-dark" : "vs"}`);
      await editor.open(page);
      await eventually(async () => {
        const names = ["Holds", "ShoppingCart", "add_item", /^`?shop`?$/];
        const colours = await Promise.all(names.map((name) => colourOf(editor, name)));
        assert.equal(colours[0], GREY);
        assert.equal(new Set(colours).size, names.length, colours.join());
      });
    });
  }

  test("leaves other Markdown alone, and keyword files too once that is turned off", async (editor) => {
    const plain = await colourOf(editor, /^`?shop`?$/);
    write(`${shop}/notes.md`, "- **`ShoppingCart`**: [about](./README.md)\n");
    await editor.open(`${shop}/notes.md`);
    await eventually(async () => assert.equal(await colourOf(editor, "ShoppingCart"), plain));
    await editor.open(`${shop}/docs/shop/cart.py_kw.md`);
    await eventually(async () => assert.equal(await colourOf(editor, "Holds"), GREY));
    write(`${shop}/.vscode/settings.json`, { "kwlsp.semanticTokens": false });
    await eventually(async () => assert.equal(await colourOf(editor, "Holds"), await colourOf(editor, /^`?shop`?$/)));
  });

  test("drops the findings of a page that is closed or moved, and then fixed on disk", async (editor) => {
    const page = `${shop}/docs/shop/till.h_kw.md`;
    const clean = fs.readFileSync(page, "utf8");
    write(page, `${clean}\n[gone](gone.md)\n`);
    await editor.open(page);
    await editor.see(PROBLEMS, /^\s*0\s+1\s*$/);
    await editor.command("View: Close All Editors");
    write(page, clean);
    await editor.see(PROBLEMS, /^\s*0\s+0\s*$/);

    write(page, `${clean}\n[gone](gone.md)\n`);
    await editor.open(page);
    await editor.see(PROBLEMS, /^\s*0\s+1\s*$/);
    await editor.rename("till.h_kw.md", "till_kw.md");
    await editor.see(".tab.active", "till_kw.md");
    write(`${shop}/docs/shop/till_kw.md`, clean);
    await editor.see(PROBLEMS, /^\s*0\s+0\s*$/);
  });

  test("lists the findings of closed pages on request, and follows them", async (editor) => {
    const page = `${shop}/docs/shop/till_kw.md`;
    const clean = fs.readFileSync(page, "utf8");
    await editor.command("View: Close All Editors");
    write(page, `${clean}\n[gone](gone.md)\n`);
    write(`${shop}/.vscode/settings.json`, { "kwlsp.workspaceDiagnostics": true });
    await editor.command("View: Focus Problems");
    await editor.see(".markers-panel .monaco-list-row", "gone.md");
    write(page, clean);
    await editor.gone(".markers-panel .monaco-list-row", "gone.md");
    write(`${shop}/.vscode/settings.json`, {});
  });

  test("offers the choices on another generator's book", async (editor) => {
    write(`${shop}/shop/scales.py`, "def weigh(): ...\n");
    await editor.find(STATUS, "out of date").click();
    assert.deepEqual(await editor.buttons("another generator's book"), ["Write to book/", "Replace It"]);
    assert.doesNotMatch(await editor.find(TOAST, "another generator's book").innerText(), /`|--/);
    await editor.answer("another generator's book", "Write to book/");
    await contains("book/shop/cart.py_kw.md", "total_price");
  });

  test("is up to date beside the other generator's book", async (editor) => {
    await editor.see(TOAST, "pages written");
    await editor.gone(STATUS, "out of date");
    fs.rmSync(`${shop}/docs`, { recursive: true });
  });

  test("names the pages that are out of date, and writes just those on a double click", async (editor) => {
    await editor.clearNotifications();
    fs.appendFileSync(`${shop}/shop/cart.py`, "\n\nclass GiftVoucher:\n    pass\n");
    fs.renameSync(`${shop}/shop/till.h`, `${shop}/shop/drawer.h`);
    write(`${shop}/yarn.lock`, "");
    await editor.find(STATUS, "9 pages out of date").hover();
    await editor.see(".monaco-hover li", /till\.h_kw\.md:\sto\sremove/);
    await editor.command("kwlsp: Show Pages That Are Out of Date");
    await editor.see(".quick-input-list .monaco-list-row", /drawer\.h_kw\.md.*to write/);
    await editor.press("Escape");
    await editor.find(STATUS, "9 pages out of date").dblclick();
    await editor.see(TOAST, /book: 7 pages written, 2 pages removed \(\d+ files, 2 skipped\)\.(?! Skipped)/);
    await editor.gone(STATUS, "out of date");
    await editor.ready();
    assert.equal(await editor.find(TOAST, "up to date").count(), 0);
  });

  test("is out of date without its index, and with a new folder", async (editor) => {
    fs.rmSync(`${shop}/book/keywords.md`);
    await editor.see(STATUS, "1 page out of date");
    write(`${shop}/depot/stock.py`, "def restock(): ...\ndef recount(): ...\n");
    await regenerate(editor, "7 pages out of date");
    await contains("book/keywords.md", "restock");
  });

  test("names its own command in a finding", async (editor) => {
    fs.appendFileSync(`${shop}/shop/scales.py`, "def tare(): ...\n");
    await editor.open(`${shop}/book/shop/scales.py_docs.md`);
    await editor.command("View: Focus Problems");
    await editor.see(".markers-panel .monaco-list-row", 'use the quick fix "Regenerate this page"');
    await regenerate(editor);
  });

  test("needs one click after a source is renamed in the explorer", async (editor) => {
    await editor.open(`${shop}/depot/stock.py`);
    await editor.rename("stock.py", "shelf.py");
    await editor.find(DIALOG_BUTTON, "OK").click();
    await editor.see(".tab.dirty", "stock.py_docs.md");
    await regenerate(editor);
    assert.deepEqual(pagesIn("book/depot"), ["index.md", "shelf.py_docs.md", "shelf.py_kw.md", "sub.md"]);
    await editor.gone(".tab.dirty");
  });

  test("does not document a page that was renamed", async (editor) => {
    await editor.open(`${shop}/book/depot/shelf.py_kw.md`);
    await editor.rename("shelf.py_kw.md", "notes.md");
    await editor.find(DIALOG_BUTTON, "OK").click();
    await editor.see(".tab.active", "notes.md");
    await regenerate(editor);
    await contains("book/depot/shelf.py_kw.md", "restock");
    assert.ok(!pagesIn("book").includes("book"));
  });

  test("counts only the page of a renamed heading as edited", async (editor) => {
    const page = `${shop}/book/depot/shelf.py_docs.md`;
    await editor.open(page, 1 + fs.readFileSync(page, "utf8").split("\n").findIndex((line) => line.includes("[`recount`]")), 6);
    await editor.press("F2");
    await editor.find(".rename-box input").fill("Counting again");
    await editor.press("Enter");
    await contains("book/keywords.md", "#counting-again");
    await contains("book/depot/shelf.py_docs.md", "### Counting again");
    await editor.clearNotifications();
    await editor.find(STATUS, "4 pages out of date").click();
    await editor.see(TOAST, /3 pages written, 1 page kept .*Kept book\/depot\/shelf\.py_docs\.md/);
    await editor.see(STATUS, "1 page out of date");
    await editor.answer("shelf.py_docs.md", "Overwrite Edited Pages");
    await editor.gone(STATUS, "out of date");
  });

  test("says that the book is unfinished when the server dies", async (editor) => {
    await editor.command("View: Close All Editors");
    await editor.clearNotifications();
    for (let number = 100; number < 250; number++) write(`${shop}/depot/bin${number}.py`, "size = 1\n");
    await editor.see(STATUS, /3\d\d pages out of date/);
    const server = Number(editor.log().match(/(?<=process id is )\d+/g).at(-1));
    const watcher = fs.watch(`${shop}/book/depot`).once("change", () => process.kill(server, "SIGKILL"));
    await editor.find(STATUS, "out of date").click();
    await editor.see(TOAST, "The book is unfinished").finally(() => watcher.close());
    assert.ok(!pagesIn("book/depot").includes("bin249.py_kw.md"));
    await editor.answer("The book is unfinished", "Finish It");
    await contains("book/keywords.md", "bin249.py");
    await editor.see(TOAST, "pages written");
    assert.equal(await editor.find(`${TOAST}:has(.codicon-error)`).count(), 0);
    fs.rmSync(`${shop}/depot`, { recursive: true });
    await regenerate(editor);
  });

  test("keeps an edited page until a button says otherwise", async (editor) => {
    fs.appendFileSync(`${shop}/book/shop/cart.py_kw.md`, "\nA note of mine.\n");
    fs.appendFileSync(`${shop}/shop/cart.py`, "\n\nclass LoyaltyCard:\n    pass\n");
    await editor.clearNotifications();
    await editor.command("kwlsp: Generate the Book");
    await editor.see(TOAST, "Overwrite Edited Pages");
    await contains("book/shop/cart.py_kw.md", "A note of mine.");
    await editor.answer("cart.py_kw.md", "Overwrite Edited Pages");
    await contains("book/shop/cart.py_kw.md", "LoyaltyCard");
    await editor.see(TOAST, "1 page written");
  });

  test("asks before it fills a Sphinx site", async (editor) => {
    fs.rmSync(`${shop}/book`, { recursive: true });
    write(`${shop}/docs/conf.py`, 'project = "Shop"\nextensions = ["sphinx.ext.autodoc"]\n');
    write(`${shop}/docs/index.rst`, "Shop\n====\n");
    await editor.clearNotifications();
    await editor.command("kwlsp: Generate the Book");
    assert.deepEqual(await editor.buttons("Sphinx"), ["Write to book/", "Write to docs/ Anyway"]);
    assert.deepEqual(fs.readdirSync(`${shop}/docs`).sort(), ["conf.py", "index.rst"]);
    await editor.answer("Sphinx", "Write to docs/ Anyway");
    await contains("docs/shop/cart.py_kw.md", "total_price");
  });
});
