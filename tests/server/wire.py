"""The server process at the level of bytes, for what a well-behaved client never sends."""

import json
import queue
import subprocess
import sys
import threading

from tests.editor import PATIENCE
from tests.forked import forked_python

FRESH = [sys.executable, "-m", "kwlsp"]  # for a test that needs the server's own pid or exit status


class Wire:
    def __init__(self, command=None, **options):
        command = command or [*forked_python(), "-m", "kwlsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.notifications = []
        self._answers = queue.Queue()
        self._id = 0
        self._writing = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def send(self, *messages):
        """In one write. Each is a message without its `jsonrpc`, or a body as bytes."""
        bodies = [it if isinstance(it, bytes) else json.dumps({"jsonrpc": "2.0", **it}).encode() for it in messages]
        with self._writing:
            self.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(it), it) for it in bodies))
            self.process.stdin.flush()

    def notify(self, method, params=None):
        self.send({"method": method, "params": params})

    def request(self, method, params=None, patience=PATIENCE):
        """The whole response."""
        self._id += 1
        self.send({"id": self._id, "method": method, "params": params})
        answer = self.answer(patience)
        assert answer["id"] == self._id
        return answer

    def answer(self, patience=PATIENCE):
        return self._answers.get(timeout=patience)

    def initialize(self, root_uri, capabilities=None, patience=PATIENCE, **more):
        params = {"processId": None, "rootUri": root_uri, "capabilities": capabilities or {}, **more}
        result = self.request("initialize", params, patience)["result"]
        self.notify("initialized", {})
        return result

    def open(self, uri, text):
        self.notify(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "markdown", "version": 1, "text": text}}
        )

    def ask(self, method, uri, line, character, **more):
        at = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
        return self.request(f"textDocument/{method}", at | more)["result"]

    def heard(self, message):
        self.notifications.append(message)

    def _read(self):
        stream, length = self.process.stdout, 0
        with stream:
            for line in stream:
                if line.lower().startswith(b"content-length:"):
                    length = int(line.split(b":")[1])
                elif line == b"\r\n":
                    self._take(json.loads(stream.read(length)))

    def _take(self, message):
        if "method" not in message:
            self._answers.put(message)
        elif "id" not in message:
            self.heard(message)
        elif self.process.poll() is None:
            items = message["params"]["items"] if message["method"] == "workspace/configuration" else None
            self.send({"id": message["id"], "result": items and [None] * len(items)})
