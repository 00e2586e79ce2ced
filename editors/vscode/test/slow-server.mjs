// Stands in for a server with a large book: it is indexing, and knows no symbol, until the file in its first argument exists.

import fs from "node:fs";
import process from "node:process";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

const [done, firstOwnArgument] = process.argv.slice(2);
const start = { line: 0, character: 0 };
const symbols = [];

async function index(client) {
  const token = "indexing";
  await client.sendRequest("window/workDoneProgress/create", { token });
  await client.sendNotification("$/progress", { token, value: { kind: "begin", title: "Indexing" } });
  while (!fs.existsSync(done)) await pause(50);
  symbols.push({ name: "Latecomer", kind: 5, location: { uri: pathToFileURL(done), range: { start, end: start } } });
  await client.sendNotification("$/progress", { token, value: { kind: "end" } });
}

if (firstOwnArgument === "--version") {
  process.stdout.write("kwlsp 99.0\n");
} else {
  const client = createMessageConnection(process.stdin, process.stdout);
  client.onRequest("initialize", () => ({ capabilities: { workspaceSymbolProvider: true } }));
  client.onNotification("initialized", () => index(client));
  client.onRequest("workspace/symbol", () => symbols);
  client.onRequest("shutdown", () => null);
  client.listen();
}
