// A server that is wrong, old, hung or crashing gives one message, with its cause and a remedy.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { eventually, TOAST, write } from "./editor.mjs";
import { script, sharedSession, SHOP as shop, showsSetting, started, STATUS } from "./session.mjs";

const REMEDIES = ["Open Settings", "Install", "Try Again", "Show Log"];
const BIN = path.dirname(process.env.KWLSP);

function configure(server, others = {}) {
  write(`${shop}/.vscode/settings.json`, { "kwlsp.path": server, ...others });
}

/** Configures a server that gives the real one's version, and runs `serve` in place of serving. */
function standIn(name, serve, others) {
  script(`${shop}/tools/${name}`, `[ "$1" = --version ] && echo 'kwlsp 99.0' && exit\n${serve}`);
  configure(`tools/${name}`, others);
}

async function stopsWith(editor, message, buttons = REMEDIES) {
  assert.deepEqual(await editor.buttons(message), buttons);
  await editor.see(STATUS, "kwlsp: stopped");
  assert.equal(await editor.page.locator(TOAST).count(), 1);
}

async function hasEnded(pidFile) {
  const pid = Number(fs.readFileSync(pidFile, "utf8"));
  await eventually(() => assert.throws(() => process.kill(pid, 0), { code: "ESRCH" }));
}

sharedSession("with a server that fails", (test) => {
  test("says that the configured file is missing, and opens the setting", async (editor) => {
    configure("tools/kwlsp");
    await stopsWith(editor, "The kwlsp.path setting is “tools/kwlsp”, and there is no such file. Correct");
    await editor.find(STATUS, "kwlsp: stopped").click();
    await editor.answer("there is no such file", "Open Settings");
    await showsSetting(editor, "kwlsp.path", "tools/kwlsp");
  });

  test("gives a broken environment's own reason", async (editor) => {
    script(`${shop}/tools/kwlsp`, "echo 'No module named pygls' >&2; exit 1");
    await editor.find(STATUS, "kwlsp: stopped").click();
    await editor.answer("there is no such file", "Try Again");
    await stopsWith(editor, "does not start: No module named pygls");
  });

  test("uses the kwlsp in a configured folder, or says that there is none", async (editor) => {
    configure(BIN);
    await started(editor, process.env.KWLSP);
    await editor.gone(TOAST);
    configure("./shop");
    await stopsWith(editor, "that folder holds no kwlsp");
    configure(path.dirname(BIN));
    await started(editor, process.env.KWLSP);
  });

  test("disarms the buttons of a message whose cause is gone", async (editor) => {
    await editor.command("Notifications: Show Notifications");
    const old = editor.find(".notifications-center .monaco-list-row", "that folder holds no kwlsp");
    await old.locator(".monaco-button", { hasText: "Install" }).click();
    await editor.gone(".notifications-center .monaco-list-row", "that folder holds no kwlsp");
    await editor.search("#bdp", "BankDepositPlan");
    assert.equal(await editor.find(".notification-list-item", "Installing").count(), 0);
    assert.ok(!fs.existsSync(`${editor.profile}/User/globalStorage/kwlsp.kwlsp/venv`));
    await editor.clearNotifications();
  });

  test("says that Python is not kwlsp", async (editor) => {
    configure(`${BIN}/python3`);
    await stopsWith(editor, /kwlsp\.path setting leads to .*python3, which is not kwlsp but “Python 3/);
  });

  test("says why a server stopped as it started", async (editor) => {
    standIn("quitter", "echo 'The disk is full' >&2; exit 1");
    await stopsWith(editor, "stopped as it started: The disk is full");
  });

  test("ends a server that hangs at its start", async (editor) => {
    standIn("sleeper", `echo $$ >${shop}/sleeper.pid; exec sleep 600`, { "kwlsp.startTimeout": 5 });
    await stopsWith(editor, /sleeper, which did not answer within 5 s/);
    await hasEnded(`${shop}/sleeper.pid`);
  });

  test("does not wait for a hung server once the setting is corrected", async (editor) => {
    script(`${shop}/tools/mute`, `echo $$ >${shop}/mute.pid; exec sleep 600`);
    configure("tools/mute", { "kwlsp.startTimeout": 600 });
    await eventually(() => fs.statSync(`${shop}/mute.pid`));
    configure(BIN);
    await started(editor, process.env.KWLSP);
    await hasEnded(`${shop}/mute.pid`);
  });

  test("restarts a server that crashes, and gives up the third time", async (editor) => {
    standIn("mortal", `echo $$ >>${shop}/mortal.pids; exec '${process.env.KWLSP}' "$@"`);
    for (let life = 1; life <= 3; life++) {
      const pids = () => fs.readFileSync(`${shop}/mortal.pids`, "utf8").trim().split("\n");
      await eventually(() => assert.equal(editor.log().match(/Running kwlsp.*mortal/g).length, life));
      process.kill(Number(pids().at(-1)), "SIGKILL");
    }
    await stopsWith(editor, "keeps stopping: it was ended by SIGKILL", ["Try Again", "Show Log"]);
  });

  test("runs a server that is older than the extension, and offers the newer one", async (editor) => {
    script(`${shop}/tools/old`, `[ "$1" = --version ] && echo 'kwlsp 0.0.9' && exit\nexec '${process.env.KWLSP}' "$@"`);
    configure("tools/old");
    assert.deepEqual(await editor.buttons("is version 0.0.9, older than this extension's"), ["Install", "Open Settings"]);
    await started(editor, `${shop}/tools/old`);
    await editor.clearNotifications();
  });

  test("gives the server's warning about a setting a button that opens it", async (editor) => {
    write(`${shop}/kwlsp.toml`, "inlay-hint = true\n");
    await editor.answer("unknown setting", "Open kwlsp.toml");
    await editor.see(".tab.active", "kwlsp.toml");
  });

  test("shows the server's messages without backticks", async (editor) => {
    write(`${shop}/docs/shop/till.h_kw.md`, "# Keywords\n\n<!-- kwlsp: ignore -->\n");
    await editor.open(`${shop}/docs/shop/till.h_kw.md`);
    await editor.command("View: Focus Problems");
    await editor.see(".markers-panel .monaco-list-row", /as in “[^`]*broken-link”/);
  });
});
