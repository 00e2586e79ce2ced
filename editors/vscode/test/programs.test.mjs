// Windows cannot run here, so its file system is imitated.

import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { it } from "node:test";
import { isFile } from "../src/programs.ts";

it("finds Python from the Microsoft Store, whose alias makes stat throw", (test) => {
  const refuse = (code) => () => {
    throw Object.assign(new Error(code), { code });
  };
  const stat = test.mock.method(fs, "statSync", refuse("EACCES"));
  test.mock.method(fs, "lstatSync", () => ({ isDirectory: () => false }));
  syncBuiltinESMExports();
  assert.equal(isFile("C:\\WindowsApps\\python.exe"), true);
  assert.equal(isFile("/private/python3"), false);
  stat.mock.mockImplementation(refuse("ENOENT"));
  assert.equal(isFile("C:\\WindowsApps\\python.exe"), false);
});
