// Symbol search, in VS Code's own list and in kwlsp's picker.

import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { eventually, write } from "./editor.mjs";
import { script, sharedSession, SHOP as shop, started } from "./session.mjs";

const ROW = ".quick-input-list .monaco-list-row";
const CLASSES = { mdi: "MarketDataIngestor", cp: "ConnectionPool", op: "OrderPool", marketd: "MarketDataIngestor" };
// Each of these has a query's letters side by side, which VS Code scores above initials.
const NOISE = ["mdim", "cmdinfo", "cpu", "cpp", "tcp", "open", "option", "stop", "marketday"].flatMap((word) =>
  ["", "_count", "_name", "_total"].map((ending) => word + ending),
);

async function searchSymbols(editor, query) {
  await editor.command("kwlsp: Search Symbols");
  await editor.find(".quick-input-box input[placeholder*=description]").fill(query);
}

sharedSession("searching a noisy book", (test) => {
  test("puts a class above mere words and headings in VS Code's own search", async (editor) => {
    const classes = [...new Set(Object.values(CLASSES))];
    const entries = [...classes, ...NOISE, "wheelbarrow"].map((name) => `- **\`${name}\`**\n`).join("");
    const headings = NOISE.map((word) => `## ${word}\n`).join("\n");
    write(`${shop}/shop/feed.py`, `# wheelbarrow ${NOISE.join(" ")}\n${classes.map((name) => `class ${name}: ...\n`).join("")}`);
    write(`${shop}/docs/shop/feed.py_kw.md`, `# Keyword Index: \`shop/feed.py\`\n\n${entries}`);
    write(`${shop}/notes.md`, headings);
    await editor.open(`${shop}/notes.md`);
    for (const [query, name] of Object.entries(CLASSES)) {
      await eventually(async () => {
        await editor.search(`#${query}`, name);
        const rows = await editor.rows();
        assert.ok(rows[0].includes(name) && rows.some((row) => row.includes("## ")), rows.join("\n"));
      });
    }
  });

  test("keeps kwlsp's order there among names with the same initials", async (editor) => {
    write(`${shop}/shop/plans.py`, "class BulkDiscountPolicy: ...\ndef best_deal_price(): ...\n");
    const names = (rows) => rows.slice(0, 3).map((row) => /B\w+(Plan|Policy)|best_deal_price/.exec(row)?.[0]);
    let ownOrder;
    await eventually(async () => {
      await searchSymbols(editor, "bdp");
      await editor.see(ROW, "BulkDiscountPolicy", 5000);
      ownOrder = names(await editor.rows());
    });
    await editor.search("#bdp", "BulkDiscountPolicy");
    assert.deepEqual(names(await editor.rows()), ownOrder);
    assert.notDeepEqual(ownOrder, ownOrder.toSorted((one, other) => one.localeCompare(other)));
  });

  test("still finds a mere word there", (editor) => editor.search("#wheelb", /^wheelbarrow.*feed\.py_kw\.md/));

  test("finds a name by its description, as the placeholder says", async (editor) => {
    await searchSymbols(editor, "counts the takings");
    await editor.see(ROW, "BankDepositPlan");
  });

  test("indexes an excluded source while a page about it is kept, as the setting's text says", async (editor) => {
    write(`${shop}/.vscode/settings.json`, { "kwlsp.exclude": ["shop/till.h", "shop/plans.py"] });
    await eventually(async () => {
      await editor.search("#bdp", "BankDepositPlan");
      assert.equal(await editor.find(ROW, "BulkDiscountPolicy").count(), 0);
    });
    write(`${shop}/.vscode/settings.json`, { "kwlsp.exclude": ["shop/till.h", "docs/shop/till.h_kw.md"] });
    await eventually(async () => {
      await editor.search("#bdp", "BulkDiscountPolicy");
      assert.equal(await editor.find(ROW, "BankDepositPlan").count(), 0);
    });
  });

  test("says that the server is indexing, and fills the list in", async (editor) => {
    const [server, done] = [`${shop}/tools/slow`, `${shop}/tools/indexed`];
    script(server, `exec '${process.execPath}' '${import.meta.dirname}/slow-server.mjs' '${done}' "$@"`);
    write(`${shop}/.vscode/settings.json`, { "kwlsp.path": server });
    await editor.see(".statusbar-item", "kwlsp: Indexing");
    await searchSymbols(editor, "late");
    await editor.see(".quick-input-title", "kwlsp is indexing");
    await editor.see(ROW, "No results yet");
    fs.writeFileSync(done, "");
    await editor.see(ROW, "Latecomer");
    await eventually(async () => assert.equal(await editor.find(".quick-input-title", "indexing").count(), 0));
    await editor.press("Escape");
    await started(editor, server);
  });
});
