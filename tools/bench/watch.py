"""A language server, or a command, under a stopwatch."""

import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

from tests.server.wire import Wire

LONG = 1800  # seconds
CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"versionSupport": True},
    },
}


class Memory:
    """The resident megabytes of a process and its children, summed, sampled five times a second until `enough`."""

    def __init__(self, pid):
        self.process = psutil.Process(pid)
        self.peak = 0
        self.enough = threading.Event()
        threading.Thread(target=self._sample, daemon=True).start()

    def now(self):
        total = 0
        for process in [self.process, *self.process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        self.peak = max(self.peak, total / 1e6)
        return total / 1e6

    def _sample(self):
        with suppress(psutil.Error):
            while self.process.is_running() and not self.enough.wait(0.2):
                self.now()


class Server(Wire):
    def __init__(self, command, book, **environment):
        self.began = time.perf_counter()
        self.progress = []  # seconds since the start, and the value
        self.indexed = threading.Event()
        self.published = queue.Queue()
        super().__init__(command, cwd=book, env=os.environ | environment, stderr=subprocess.DEVNULL)
        self.memory = Memory(self.process.pid)
        self.initialize(book.as_uri(), CAPABILITIES, LONG, workspaceFolders=[{"uri": book.as_uri(), "name": "book"}])
        self.initialized = self.elapsed()

    def elapsed(self):
        return time.perf_counter() - self.began

    def heard(self, message):
        if message["method"] == "$/progress":
            self.progress.append((self.elapsed(), message["params"]["value"]))
            if message["params"]["value"]["kind"] == "end":
                self.memory.enough.set()  # a sample takes milliseconds, which would count against an answer
                self.indexed.set()
        elif message["method"] == "textDocument/publishDiagnostics":
            self.published.put(message["params"])

    def symbols(self, query):
        return self.request("workspace/symbol", {"query": query}, LONG).get("result") or []

    def show(self, page):
        self.open(page.as_uri(), page.read_text(encoding="utf-8"))

    def hide(self, page):
        self.notify("textDocument/didClose", {"textDocument": {"uri": page.as_uri()}})


def timed(times, work, *arguments, **keywords):
    """`work(...)`, with its seconds appended to `times`."""
    began = time.perf_counter()
    result = work(*arguments, **keywords)
    times.append(time.perf_counter() - began)
    return result


def command(words, book, **environment):
    """Its seconds, its peak megabytes, its exit status and its output."""
    began = time.perf_counter()
    options = {"cwd": book, "env": os.environ | environment, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([str(word) for word in words], **options) as process:
        memory = Memory(process.pid)
        out = process.communicate(timeout=LONG)[0]
    return time.perf_counter() - began, memory.peak, process.returncode, out.decode(errors="replace")


def p95(times):
    return sorted(times)[int(0.95 * (len(times) - 1) + 0.5)]


def require(holds, what):
    if not holds:
        sys.exit(f"wrong answer: {what}")
