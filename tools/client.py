"""A small LSP client for the tools. It works on plain JSON, so that it adds little to the times that it measures."""

import itertools
import json
import os
import subprocess
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import psutil

Json = dict[str, Any]

TIMEOUT = 1800  # This is in seconds. The slowest peer needs minutes for its first answer.


class ServerError(Exception):
    """The server answered with an error, or ended without answering."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class Request(Future[Any]):
    """A request that was sent. Its result is the server's."""

    def __init__(self, number: int, method: str) -> None:
        super().__init__()
        self.number = number
        self.method = method


class Client:
    """Starts a language server in a workspace. As a context manager, it ends the server and its workers."""

    def __init__(
        self,
        command: Sequence[str | Path],
        root: Path,
        environment: Mapping[str, str] | None = None,
        log: IO[bytes] | None = None,
    ) -> None:
        self.root = root
        self.process = subprocess.Popen(
            command,
            cwd=root,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log or subprocess.DEVNULL,
        )
        self._numbers = itertools.count(1)
        self._versions = itertools.count(1)
        self._pending: dict[int, Request] = {}
        self._has_ended = False
        self._write_lock = threading.Lock()
        threading.Thread(target=self._read_messages, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        kill_tree(self.process)

    def initialize(self, capabilities: Json, settings: Json | None = None) -> None:
        params = {
            "processId": os.getpid(),
            "rootUri": self.root.as_uri(),
            "workspaceFolders": [{"uri": self.root.as_uri(), "name": self.root.name}],
            "capabilities": capabilities,
            "initializationOptions": settings,
        }
        self.request("initialize", params)
        self.notify("initialized", {})

    def send_request(self, method: str, params: Json | None) -> Request:
        """Send a request without waiting for its answer."""
        request = Request(next(self._numbers), method)
        self._pending[request.number] = request
        if self._has_ended:
            raise ServerError(f"the server ended before {method}")
        self._write({"id": request.number, "method": method, "params": params})
        return request

    def request(self, method: str, params: Json | None) -> Any:
        return self.send_request(method, params).result(TIMEOUT)

    def notify(self, method: str, params: Json | None) -> None:
        self._write({"method": method, "params": params})

    def cancel(self, request: Request) -> None:
        self.notify("$/cancelRequest", {"id": request.number})

    def ask(self, method: str, file: Path, line: int = 0, character: int = 0, **params: Any) -> Any:
        """Send a `textDocument/` request about a position, and return its result."""
        params |= {"textDocument": {"uri": file.as_uri()}, "position": position(line, character)}
        return self.request(f"textDocument/{method}", params)

    def symbols(self, query: str) -> list[Json]:
        return self.request("workspace/symbol", {"query": query}) or []

    def open(self, file: Path, text: str | None = None) -> None:
        if text is None:
            text = file.read_text(encoding="utf-8")
        document = {"uri": file.as_uri(), "languageId": "markdown", "version": next(self._versions), "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, file: Path, change: Json) -> None:
        document = {"uri": file.as_uri(), "version": next(self._versions)}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def insert(self, file: Path, line: int, character: int, text: str) -> None:
        cursor = position(line, character)
        self.change(file, {"range": {"start": cursor, "end": cursor}, "text": text})

    def close(self, file: Path) -> None:
        self.notify("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})

    def on_notification(self, method: str, params: Any) -> None:
        """A subclass overrides this to follow the server's notifications. It is called on the reading thread."""

    def _write(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        # If the server has ended, the reading thread fails the pending requests.
        with self._write_lock, suppress(OSError):
            self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
            self.process.stdin.flush()

    def _read_messages(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            while message := _read_message(stream):
                self._dispatch(message)
        self._has_ended = True
        for request in list(self._pending.values()):
            request.set_exception(ServerError(f"the server ended during {request.method}"))

    def _dispatch(self, message: Json) -> None:
        if "id" not in message:
            self.on_notification(message["method"], message.get("params"))
        elif "method" in message:
            # Writing can block while the server is itself blocked on writing, so the reading must go on meanwhile.
            response = {"id": message["id"], "result": _default_result(message)}
            threading.Thread(target=self._write, args=[response], daemon=True).start()
        elif request := self._pending.pop(message["id"], None):
            if error := message.get("error"):
                request.set_exception(ServerError(f"{request.method}: {error['message']}", error["code"]))
            else:
                request.set_result(message.get("result"))


def position(line: int, character: int) -> Json:
    return {"line": line, "character": character}


def file_move(old: Path, new: Path) -> Json:
    """Return the parameters of `workspace/willRenameFiles`."""
    return {"files": [{"oldUri": old.as_uri(), "newUri": new.as_uri()}]}


def process_tree(pid: int) -> list[psutil.Process]:
    """Return a process and its descendants, or nothing if it has ended."""
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        for member in process_tree(process.pid):
            with suppress(psutil.Error):
                member.kill()
    process.wait()


def _read_message(stream: IO[bytes]) -> Json | None:
    length = 0
    while header := stream.readline().strip():
        name, _, value = header.partition(b":")
        if name.lower() == b"content-length":
            length = int(value)
    body = stream.read(length)
    return json.loads(body) if body and len(body) == length else None


def _default_result(request: Json) -> Any:
    """Return what an editor with no settings answers to a request from the server."""
    if request["method"] == "workspace/configuration":
        return [None for _ in request["params"]["items"]]
    if request["method"] == "window/showDocument":
        return {"success": True}
    return None
