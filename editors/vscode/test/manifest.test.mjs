// package.json repeats some of what the server defines. The two must agree.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import process from "node:process";
import { it } from "node:test";
import manifest from "../package.json" with { type: "json" };

function evaluate(imports, expression) {
  const code = `import json; ${imports}; print(json.dumps(${expression}))`;
  return JSON.parse(execFileSync(`${path.dirname(process.env.KWLSP)}/python`, ["-c", code], { encoding: "utf8" }));
}

it("lists every finding code, with the server's default level", () => {
  const codes = Object.entries(manifest.contributes.configuration.properties["kwlsp.severity"].properties);
  const levels = Object.fromEntries(codes.map(([code, setting]) => [code, setting.default]));
  assert.deepEqual(levels, evaluate("from kwlsp.base.settings import SEVERITIES", "SEVERITIES"));
});

it("has the server's version, so that a new server comes as a new extension", () => {
  assert.equal(manifest.version, evaluate("import kwlsp", "kwlsp.__version__"));
});

it("has no default that would override kwlsp.toml, or that the settings editor could not set", () => {
  const { properties } = manifest.contributes.configuration;
  const names = evaluate("from kwlsp.base.settings import _NAMES", "_NAMES").filter((name) => name !== "generate");
  for (const name of names) assert.match(JSON.stringify(properties[`kwlsp.${name}`].default), /^(null|\[\]|\{\})$/, name);
});
