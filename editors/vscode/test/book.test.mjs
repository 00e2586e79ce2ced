// Keeping a book true: its findings, its pages that are out of date, and generating it.

import fs from "node:fs";
import { launch, write } from "./editor.mjs";
import { project, session } from "./session.mjs";

const PROBLEMS = "[id='status.problems']"; // It counts the errors, then the warnings.
const shop = project("shop");

session(
  "with a book that changes",
  () => launch(shop),
  (test) => {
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
  },
);
