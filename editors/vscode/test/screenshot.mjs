// Takes the README's screenshot, of docs/example, and writes it to the path given.

import fs from "node:fs";
import process from "node:process";
import { launch, REPOSITORY, WORK } from "./editor.mjs";

const example = `${WORK}/example`;
const keywords = `${example}/docs/docs/native/sensor.h_docs.md_kw.md`;
fs.cpSync(`${REPOSITORY}/docs/example`, example, { recursive: true });
const line = fs.readFileSync(keywords, "utf8").split("\n").findIndex((text) => text.includes("`Sensor`")) + 1;

const editor = await launch(example, {
  settings: {
    "editor.hover.above": false,
    "editor.scrollBeyondLastLine": false,
    "editor.wordWrap": "off",
    "workbench.colorTheme": "Dark Modern",
  },
  screen: { viewport: { width: 1120, height: 660 }, deviceScaleFactor: 1.5 },
});
await editor.ready();
await editor.press("Control+b");
await editor.open(keywords, line, 8);
await editor.see(".squiggly-warning");
await editor.see(".view-line", /class\s·/);
await editor.see(".view-line span span", /^Because$/); // Its semantic token parts it from its backticks.
await editor.press("Control+k", "Control+i");
await editor.see(".monaco-hover", "latest measurement");
await editor.screenshot(process.argv[2]);
await editor.close();
