// Keeping a book true: its findings, its pages that are out of date, and generating it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, launch, TOAST, write } from "./editor.mjs";
import { LINE, project, session, STATUS } from "./session.mjs";

const PROBLEMS = "[id='status.problems']"; // It counts the errors, then the warnings.
const GREY = "rgb(128, 128, 128)";
const shop = project("shop");

/** The colour of a name in the active editor. */
function colourOf(editor, name) {
  return editor.find(`${LINE} span span`, name).evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color);
}

function contains(file, text) {
  return eventually(() => assert.ok(fs.readFileSync(`${shop}/${file}`, "utf8").includes(text)));
}

session(
  "with a book that changes",
  () => launch(shop),
  (test) => {
    for (const theme of ["Dark Modern", "Light Modern"]) {
      test(`colours names by kind and dims mere words, in ${theme}`, async (editor) => {
        const page = `${shop}/docs/shop/cart.py_kw.md`;
        const entry = "- **`Holds`**: [about](./cart.py_docs.md)\n";
        if (!fs.readFileSync(page, "utf8").includes(entry)) fs.appendFileSync(page, entry);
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
      await editor.command("kwlsp: Generate the Book");
      assert.deepEqual(await editor.buttons("another generator's book"), ["Write to book/", "Replace It"]);
      assert.doesNotMatch(await editor.find(TOAST, "another generator's book").innerText(), /`|--/);
      await editor.answer("another generator's book", "Write to book/");
      await contains("book/shop/cart.py_kw.md", "total_price");
    });

    test("counts the pages that are out of date, and regenerates them with one click", async (editor) => {
      fs.rmSync(`${shop}/docs`, { recursive: true });
      fs.appendFileSync(`${shop}/shop/cart.py`, "\n\nclass GiftVoucher:\n    pass\n");
      await editor.see(STATUS, "1 page out of date");
      fs.appendFileSync(`${shop}/shop/till.h`, "class CashDrawer {};\n");
      await editor.find(STATUS, "2 pages out of date").click();
      await contains("book/shop/cart.py_kw.md", "GiftVoucher");
      await contains("book/shop/till.h_kw.md", "CashDrawer");
      await editor.gone(STATUS, "out of date");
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
  },
);
