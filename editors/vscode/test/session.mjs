// What the suites share: projects to open, stand-in programs, and one VS Code for each suite.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { after, before, describe, it } from "node:test";
import { eventually, REPOSITORY, WORK, write } from "./editor.mjs";

export const LINE = ".editor-instance .view-line";
export const STATUS = ".statusbar-item";

export function script(file, body) {
  fs.rmSync(file, { force: true }); // It may be a link to a real program.
  write(file, `#!/bin/sh\n${body}\n`);
  fs.chmodSync(file, 0o755);
}

export function project(name) {
  execFileSync("sh", [`${REPOSITORY}/editors/tests/project.sh`, `${WORK}/${name}`]);
  return `${WORK}/${name}`;
}

export function linkServer(file) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.symlinkSync(process.env.KWLSP, file);
}

/** One VS Code for the tests of a suite, which run in order. A failure leaves a screenshot in dist/. */
export function session(title, start, define) {
  describe(`VS Code ${title}`, () => {
    let editor;
    let failed = false;
    before(async () => (editor = await start()));
    after(() => editor?.close());
    define((name, body) =>
      it(name, async (test) => {
        if (failed) return test.skip("an earlier test of this suite failed");
        try {
          await body(editor);
        } catch (error) {
          failed = true;
          await editor.page.screenshot({ path: `${REPOSITORY}/dist/failed-${name.replace(/\W+/g, "-")}.png` });
          process.stderr.write(editor.log().split("\n").slice(-20).join("\n"));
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
