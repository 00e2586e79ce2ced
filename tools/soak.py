"""Mixed requests and edits against the real server, on a copy of a workspace: `python -m tools.soak BOOK`.

It prints the resident memory as it goes, and fails on a request that is not answered, or is answered with an
internal error, and on anything that the server logs as an error.
"""

import argparse
import queue
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from lsprotocol.types import LSPErrorCodes

from tests.editor import PATIENCE
from tests.server.wire import Wire

AT_POSITION = ("definition", "hover", "references", "documentHighlight", "completion", "prepareRename", "rename")
ON_RANGE = ("inlayHint", "codeAction")
ON_DOCUMENT = ("documentSymbol", "foldingRange", "documentLink", "codeLens", "diagnostic")
TYPED = (
    "",
    "x",
    "\n",
    "\r\n",
    "\f",
    "😀",
    "名",
    "`",
    "```\n",
    "](",
    "](../",
    "#",
    "\n## A\n",
    "\n- **`a`**\n",
    "{",
    "(",
)
SETTINGS = {"sourceFiles": True}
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
REFUSALS = (LSPErrorCodes.RequestCancelled, LSPErrorCodes.RequestFailed)
OPEN_AT_ONCE = 12


class Client(Wire):
    def __init__(self, root, seed, log):
        super().__init__(stderr=log)
        self.random = random.Random(seed)
        self.files = [it for it in sorted(root.rglob("*")) if it.is_file()]
        self.pages = [it for it in self.files if it.name.endswith("_kw.md")]
        self.buffers = {}  # the lines as opened, to aim at: edits make them drift, so some positions miss
        self.version = 1
        self.waiting = {}
        self.links = []
        self.asked, self.answered = Counter(), Counter()  # answered with something, by method
        self.faults = []
        self.initialize(root.as_uri(), CAPABILITIES, initializationOptions=SETTINGS)

    def heard(self, message):
        """Findings are not kept."""

    def _take(self, message):
        if message.get("method") == "window/showDocument":
            self.send({"id": message["id"], "result": {"success": True}})
        else:
            super()._take(message)

    def step(self):
        if not self.buffers:
            self.open_one()
        acts = {self.on_document: 70, self.on_workspace: 8, self.edit: 15, self.open_one: 5, self.on_disk: 2}
        self.random.choices(list(acts), list(acts.values()))[0]()
        if self.waiting and self.random.random() < 0.05:
            self.notify("$/cancelRequest", {"id": self.random.choice(list(self.waiting))})
        if self.random.random() < 0.15:
            self.collect()

    def collect(self):
        while self.waiting:
            try:
                answer = self.answer(PATIENCE)
            except queue.Empty:
                raise AssertionError(f"not answered: {self.waiting}") from None
            method, params = self.waiting.pop(answer["id"])
            if "error" in answer and answer["error"]["code"] not in REFUSALS:
                self.faults.append(f"{method} {params}: {answer['error']}")
            self.answered[method] += bool(answer.get("result"))
            if method == "textDocument/documentLink":
                self.links = answer.get("result") or self.links

    def post(self, method, params):
        self._id += 1
        self.asked[method] += 1
        self.waiting[self._id] = method, params
        self.send({"id": self._id, "method": method, "params": params})

    def on_document(self):
        file, method = self.buffer(), self.random.choice(AT_POSITION * 2 + ON_RANGE + ON_DOCUMENT)
        params = {"textDocument": {"uri": (file if self.random.random() < 0.97 else self.any_file()).as_uri()}}
        if method in AT_POSITION:
            params["position"] = self.position(file)
        elif method in ON_RANGE:
            params["range"] = self.range(file)
        more = {
            "references": {"context": {"includeDeclaration": self.random.random() < 0.5}},
            "codeAction": {"context": {"diagnostics": []}},
            "rename": {"newName": self.random.choice(TYPED)},
        }
        self.post(f"textDocument/{method}", params | more.get(method, {}))

    def on_workspace(self):
        file, page = self.any_file(), self.random.choice(self.pages)
        words = re.findall(r"\w+", self.random.choice(self.buffers[self.buffer()])) or [""]
        command = self.random.choice(["kwlsp.openPage", "kwlsp.regeneratePage"])
        requests = [
            *[("workspace/symbol", {"query": self.random.choice(words)[: self.random.randrange(20)]})] * 4,
            *[("documentLink/resolve", link) for link in self.random.sample(self.links, min(1, len(self.links)))],
            ("workspace/willRenameFiles", {"files": [{"oldUri": file.as_uri(), "newUri": f"{file.as_uri()}.new"}]}),
            ("workspace/executeCommand", {"command": command, "arguments": [page.as_uri()]}),
        ]
        self.post(*self.random.choice(requests))
        if self.random.random() < 0.05:
            self.post("workspace/diagnostic", {"previousResultIds": []})
            self.notify("$/cancelRequest", {"id": self._id})  # it may be held back until there is news

    def edit(self):
        file = self.buffer()
        self.version += 1
        change = {"range": self.range(file, lines=self.random.choice([0, 0, 0, 3])), "text": self.random.choice(TYPED)}
        if self.random.random() < 0.1:
            change = {"text": "\n".join(self.buffers[file])}
        document = {"uri": file.as_uri(), "version": self.version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def open_one(self):
        file = self.any_file()
        if file in self.buffers or len(self.buffers) == OPEN_AT_ONCE:
            closed = file if file in self.buffers else self.buffer()
            del self.buffers[closed]
            self.notify("textDocument/didClose", {"textDocument": {"uri": closed.as_uri()}})
        text = file.read_text("utf-8", "replace")
        self.buffers[file] = text.split("\n")
        self.open(file.as_uri(), text)

    def on_disk(self):
        file = self.buffer()
        with file.open("ab") as stream:
            stream.write(self.random.choice(TYPED).encode())
        notifications = [
            *[("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})] * 9,
            *[("workspace/didChangeWatchedFiles", {"changes": [{"uri": file.as_uri(), "type": 2}]})] * 9,
            ("workspace/didChangeConfiguration", {"settings": SETTINGS | {"maxSymbols": self.random.randint(1, 300)}}),
        ]
        self.notify(*self.random.choice(notifications))

    def buffer(self):
        return self.random.choice(list(self.buffers))

    def any_file(self):
        return self.random.choice(self.random.choice([self.pages, self.files]))

    def position(self, file):
        lines = self.buffers[file]
        line = self.random.randrange(len(lines))
        beyond = [0] * 20 + [1, len(lines), 2**30]
        column = self.random.randint(0, min(len(lines[line]), self.random.choice([12, 200])))
        return {"line": line + self.random.choice(beyond), "character": column + self.random.choice(beyond)}

    def range(self, file, lines=60):
        start = self.position(file)
        end = {"line": start["line"] + lines, "character": start["character"] + self.random.randrange(4)}
        return {"start": start, "end": end}

    def megabytes(self):
        """Of the server, and of its workers."""
        server = psutil.Process(self.process.pid)
        processes = [it.as_dict(["memory_info"])["memory_info"] for it in [server, *server.children(recursive=True)]]
        own, *workers = [it.rss >> 20 for it in processes if it]
        return own, sum(workers)


def soak(book, steps, seed=0):
    """The client, with its counts and faults."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        root = shutil.copytree(book, Path(folder).resolve() / "book", ignore=shutil.ignore_patterns(".git"))
        # The workers give way to requests, and these never pause.
        subprocess.run([sys.executable, "-m", "kwlsp", "index"], cwd=root, check=True, capture_output=True)
        began = time.monotonic()
        with Client(root, seed, log) as client:
            for step in range(1, steps + 1):
                client.step()
                if step % 2000 == 0 or step == steps:
                    client.collect()
                    own, workers = client.megabytes()
                    print(
                        f"{step:6} steps {time.monotonic() - began:5.0f} s {own:5} MB, workers {workers} MB", flush=True
                    )
            client.request("shutdown")
            client.notify("exit")
            assert client.process.wait(PATIENCE) == 0
        log.seek(0)
        records = re.split(r"^(?=\d{4}-)", log.read().decode(errors="replace"), flags=re.MULTILINE)
        # A request's exception has been judged by its answer.
        client.faults += [it for it in records if re.search("Traceback|ERROR", it) and "occurred for message" not in it]
    return client


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    done = soak(**vars(parser.parse_args()))
    for method, count in sorted(done.asked.items()):
        print(f"{method:32} {count:6} asked {done.answered[method]:6} with a result")
    sys.exit("\n".join(done.faults) or 0)
