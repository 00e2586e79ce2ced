// What the suites share: projects to open, stand-in programs, and VS Code itself.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, before, describe, it } from "node:test";
import { eventually, launch, REPOSITORY, WORK, write } from "./editor.mjs";

export const LINE = ".editor-instance .view-line";
export const STATUS = ".statusbar-item";
export const SHOP = `${WORK}/shop`;
const WRITE_PROJECT = `${REPOSITORY}/editors/tests/project.sh`;

export function script(file, body) {
  fs.rmSync(file, { force: true }); // It may be a link to a real program.
  write(file, `#!/bin/sh\n${body}\n`);
  fs.chmodSync(file, 0o755);
}

/** Writes a project into a new folder of that name. */
export function project(name) {
  const folder = `${fs.mkdtempSync(`${WORK}/project-`)}/${name}`;
  execFileSync("sh", [WRITE_PROJECT, folder]);
  return folder;
}

export function linkServer(file) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.symlinkSync(process.env.KWLSP, file);
}

/** A suite with a VS Code of its own. Starting one costs as much as ten tests, so prefer `sharedSession`. */
export function session(title, start, define) {
  suite(title, start, (editor) => editor?.close(), define);
}

let shared;
after(() => shared?.close());

/** A suite in the window that has SHOP open. It starts from a fresh project and a running server. */
export function sharedSession(title, define) {
  async function start() {
    if (shared) await tidy(shared);
    else shared = await launch(renewShop());
    await started(shared, process.env.KWLSP);
    return shared;
  }
  async function end(editor, failed) {
    if (!failed) return;
    shared = undefined; // The window may be in any state.
    await editor?.close();
  }
  suite(title, start, end, define);
}

function renewShop() {
  for (const name of fs.existsSync(SHOP) ? fs.readdirSync(SHOP) : []) {
    fs.rmSync(`${SHOP}/${name}`, { recursive: true, maxRetries: 5 });
  }
  execFileSync("sh", [WRITE_PROJECT, SHOP]);
  write(`${SHOP}/.vscode/settings.json`, {});
  return SHOP;
}

async function tidy(editor) {
  if (await editor.find(".tab.dirty").count()) await editor.command("File: Save All Files");
  await editor.gone(".tab.dirty");
  await editor.command("View: Close All Editors");
  if (await editor.find(".part.panel").count()) await editor.press("Control+j");
  renewShop();
  await editor.clearNotifications();
}

/** The tests of a suite run in order. A failure leaves a screenshot in dist/, and the rest are skipped. */
function suite(title, start, end, define) {
  describe(`VS Code ${title}`, () => {
    let editor;
    let failed = false;
    before(async () => (editor = await start()));
    after(() => end(editor, failed));
    define((name, body) =>
      it(name, async (test) => {
        if (failed) return test.skip("an earlier test of this suite failed");
        try {
          await body(editor);
        } catch (error) {
          failed = true;
          await editor.screenshot(`${REPOSITORY}/dist/failed-${name.replace(/\W+/g, "-")}.png`);
          process.stderr.write(`${editor.log().split("\n").slice(-20).join("\n")}\n${error.stack}\n`);
          throw error;
        }
      }),
    );
  });
}

export function started(editor, command) {
  return eventually(async () => {
    const starts = editor.log().match(/Starting kwlsp .*/g);
    assert.ok(starts.at(-1).endsWith(`(${command})`), starts.at(-1));
    await editor.ready();
  });
}

export async function showsSetting(editor, name, value) {
  const input = editor.find(`.settings-editor .setting-item-contents[data-key="${name}"] input`);
  await eventually(async () => assert.equal(await input.inputValue(), value));
  await editor.command("View: Close All Editors");
}
