"""Sends a random mix of requests and edits to the real server, on a copy of a workspace.

It prints the resident memory as it goes. It fails on a request that gets no answer or an internal error, and on
anything that the server logs as an error.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil
from lsprotocol.types import FileChangeType, LSPErrorCodes

from tools.client import Client, Json, Request, ServerError, file_move, position, process_tree

KWLSP = [sys.executable, "-m", "kwlsp"]
AT_POSITION = ("definition", "hover", "references", "documentHighlight", "completion", "prepareRename", "rename")
ON_RANGE = ("inlayHint", "codeAction")
ON_DOCUMENT = ("documentSymbol", "foldingRange", "documentLink", "codeLens", "diagnostic")
CHARACTERS = ("", "x", "\n", "\r\n", "\f", "😀", "名", "{", "(")
MARKUP = ("`", "```\n", "](", "](../", "#", "\n## A\n", "\n- **`a`**\n")
TYPED = CHARACTERS + MARKUP
SETTINGS: Json = {"sourceFiles": True}
CAPABILITIES = {
    "textDocument": {
        "definition": {"linkSupport": True},
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "rename": {"prepareSupport": True},
        "diagnostic": {},
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "window": {"showDocument": {"support": True}},
}
EXPECTED_ERRORS = (LSPErrorCodes.RequestCancelled, LSPErrorCodes.RequestFailed, LSPErrorCodes.ContentModified)
MOST_OPEN_FILES = 12
ANSWER_TIMEOUT = 60
STEPS_BETWEEN_REPORTS = 2000


class RandomEditor(Client):
    def __init__(self, root: Path, seed: int, log: IO[bytes]) -> None:
        super().__init__(KWLSP, root, log=log)
        self.asked: Counter[str] = Counter()
        self.answered: Counter[str] = Counter()  # This counts only the answers that are not empty.
        self.faults: list[str] = []
        self._chance = random.Random(seed)
        self._files = [path for path in sorted(root.rglob("*")) if path.is_file()]
        self._keyword_files = [path for path in self._files if path.name.endswith("_kw.md")]
        # Positions are drawn from the lines as they were opened. Edits move the real ones, so some positions miss.
        self._opened_lines: dict[Path, list[str]] = {}
        self._unanswered: dict[Request, Json] = {}
        self._links: list[Json] = []

    def step(self) -> None:
        weights = {
            self._ask_about_document: 70,
            self._ask_about_workspace: 8,
            self._edit: 15,
            self._open_file: 5,
            self._change_disk_or_settings: 2,
        }
        if not self._opened_lines:
            self._open_file()
        [action] = self._chance.choices(list(weights), list(weights.values()))
        action()
        if self._unanswered and self._happens(0.05):
            self.cancel(self._chance.choice(list(self._unanswered)))
        if self._happens(0.15):
            self.collect_answers()

    def collect_answers(self) -> None:
        for request, params in self._unanswered.items():
            try:
                result = request.result(ANSWER_TIMEOUT)
            except TimeoutError:
                raise TimeoutError(f"not answered: {request.method} {params}") from None
            except ServerError as error:
                if error.code not in EXPECTED_ERRORS:
                    self.faults.append(f"{error}, for {params}")
                continue
            if result:
                self.answered[request.method] += 1
                if request.method == "textDocument/documentLink":
                    self._links = result
        self._unanswered.clear()

    def _post(self, method: str, params: Json) -> Request:
        request = self.send_request(method, params)
        self.asked[method] += 1
        self._unanswered[request] = params
        return request

    def _ask_about_document(self) -> None:
        file = self._any_open_file()
        method = self._chance.choice(AT_POSITION * 2 + ON_RANGE + ON_DOCUMENT)
        document = self._any_file() if self._happens(0.03) else file
        params: Json = {"textDocument": {"uri": document.as_uri()}}
        if method in AT_POSITION:
            params["position"] = self._any_position(file)
        elif method in ON_RANGE:
            params["range"] = self._any_range(file, lines=60)
        if method == "references":
            params["context"] = {"includeDeclaration": self._happens(0.5)}
        elif method == "codeAction":
            params["context"] = {"diagnostics": []}
        elif method == "rename":
            params["newName"] = self._chance.choice(TYPED)
        self._post(f"textDocument/{method}", params)

    def _ask_about_workspace(self) -> None:
        [kind] = self._chance.choices(["symbol", "link", "move", "command"], weights=[4, 1, 1, 1])
        if kind == "symbol":
            line = self._chance.choice(self._opened_lines[self._any_open_file()])
            word = self._chance.choice(re.findall(r"\w+", line) or [""])
            self._post("workspace/symbol", {"query": word[: self._chance.randrange(20)]})
        elif kind == "link" and self._links:
            self._post("documentLink/resolve", self._chance.choice(self._links))
        elif kind == "move":
            file = self._any_file()
            self._post("workspace/willRenameFiles", file_move(file, file.with_name(f"{file.name}.new")))
        else:
            command = self._chance.choice(["kwlsp.openPage", "kwlsp.regeneratePage"])
            page = self._chance.choice(self._keyword_files)
            self._post("workspace/executeCommand", {"command": command, "arguments": [page.as_uri()]})
        if self._happens(0.05):
            # The server may hold this request until there is something new to report, so it is cancelled.
            self.cancel(self._post("workspace/diagnostic", {"previousResultIds": []}))

    def _edit(self) -> None:
        file = self._any_open_file()
        if self._happens(0.1):
            self.change(file, {"text": "\n".join(self._opened_lines[file])})
        else:
            replaced = self._any_range(file, lines=3 if self._happens(0.25) else 0)
            self.change(file, {"range": replaced, "text": self._chance.choice(TYPED)})

    def _open_file(self) -> None:
        file = self._any_file()
        if file in self._opened_lines:
            self._close_file(file)
        elif len(self._opened_lines) == MOST_OPEN_FILES:
            self._close_file(self._any_open_file())
        text = file.read_text("utf-8", "replace")
        self._opened_lines[file] = text.split("\n")
        self.open(file, text)

    def _close_file(self, file: Path) -> None:
        del self._opened_lines[file]
        self.close(file)

    def _change_disk_or_settings(self) -> None:
        if self._happens(0.05):
            settings = SETTINGS | {"maxSymbols": self._chance.randint(1, 300)}
            self.notify("workspace/didChangeConfiguration", {"settings": settings})
            return
        file = self._any_open_file()
        with file.open("ab") as stream:
            stream.write(self._chance.choice(TYPED).encode())
        if self._happens(0.5):
            self.notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})
        else:
            event = {"uri": file.as_uri(), "type": FileChangeType.Changed.value}
            self.notify("workspace/didChangeWatchedFiles", {"changes": [event]})

    def _happens(self, probability: float) -> bool:
        return self._chance.random() < probability

    def _any_open_file(self) -> Path:
        return self._chance.choice(list(self._opened_lines))

    def _any_file(self) -> Path:
        return self._chance.choice(self._keyword_files if self._happens(0.5) else self._files)

    def _any_position(self, file: Path) -> Json:
        """Half of the positions are near the start of a line, where entries have their names."""
        lines = self._opened_lines[file]
        line = self._chance.randrange(len(lines))
        column = self._chance.randint(0, min(len(lines[line]), self._chance.choice([12, 200])))

        def overshoot() -> int:
            return self._chance.choice([1, len(lines), 2**30]) if self._happens(0.13) else 0

        return position(line + overshoot(), column + overshoot())

    def _any_range(self, file: Path, lines: int) -> Json:
        start = self._any_position(file)
        return {"start": start, "end": position(start["line"] + lines, start["character"] + self._chance.randrange(4))}


def soak(book: Path, steps: int, seed: int = 0) -> RandomEditor:
    """Return the editor, which has the counts and the faults."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        root = Path(folder, "book").resolve()
        shutil.copytree(book, root, ignore=shutil.ignore_patterns(".git"))
        # Indexing gives way to requests, and these never pause, so the index is built first.
        subprocess.run([*KWLSP, "index"], cwd=root, check=True, capture_output=True)
        began = time.monotonic()
        with RandomEditor(root, seed, log) as editor:
            editor.initialize(CAPABILITIES, SETTINGS)
            for step in range(1, steps + 1):
                editor.step()
                if step % STEPS_BETWEEN_REPORTS == 0 or step == steps:
                    editor.collect_answers()
                    print(f"{step:6} steps {time.monotonic() - began:5.0f} s  {_memory(editor)}", flush=True)
            editor.request("shutdown", None)
            editor.notify("exit", None)
            if status := editor.process.wait(ANSWER_TIMEOUT):
                editor.faults.append(f"the server exited with status {status}")
        log.seek(0)
        editor.faults += _logged_errors(log.read().decode(errors="replace"))
    return editor


def _memory(client: Client) -> str:
    own = workers = 0
    for process in process_tree(client.process.pid):
        with suppress(psutil.Error):
            megabytes = process.memory_info().rss // 10**6
            if process.pid == client.process.pid:
                own = megabytes
            else:
                workers += megabytes
    return f"server {own} MB, workers {workers} MB"


def _logged_errors(log: str) -> list[str]:
    """A request that raised is logged too, but it has already been judged by its answer."""
    records = re.split(r"^(?=\d{4}-)", log, flags=re.MULTILINE)
    errors = [record for record in records if "Traceback" in record or "ERROR" in record]
    return [record for record in errors if "occurred for message" not in record]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.soak", description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    editor = soak(arguments.book, arguments.steps, arguments.seed)
    for method, count in sorted(editor.asked.items()):
        print(f"{method:32} {count:6} asked {editor.answered[method]:6} with a result")
    if editor.faults:
        sys.exit("\n".join(editor.faults))


if __name__ == "__main__":
    main()
