"""Measures the CPU time of each command and request in one workspace."""

import math
import shutil
from collections.abc import Collection
from pathlib import Path
from subprocess import TimeoutExpired
from typing import NamedTuple

from tools.bench.growth.sizes import CURSOR, NAME, Files
from tools.bench.installation import Installation
from tools.bench.stopwatch import PULL_CAPABILITIES, Figures, TimedServer
from tools.client import Json, ServerError, file_move, position

TIME_LIMIT = 30  # An operation is given up after this many seconds, and counts as infinite.
REPEATS = 3
REQUEST_FAILED = -32803

# They run in this order, each with an empty cache. The last ones change the workspace.
COMMANDS = {
    "index": ["index"],
    "symbols": ["symbols", "Part"],
    "show": ["show", NAME],
    "references": ["references", NAME],
    "outline": ["outline", "{source}"],
    "inspect": ["inspect", "{page}"],
    "check": ["check"],
    "check-sarif": ["check", "--format", "sarif"],
    "check-baseline": ["check", "--baseline", "baseline.json", "--update-baseline"],
    "check-diff": ["check", "--diff", "--unsafe-fixes"],
    "check-fix": ["check", "--fix", "--unsafe-fixes"],
    "generate": ["generate", "--out", "generated"],
    "generate-diff": ["generate", "--diff", "--force"],
}
REQUESTS = [
    "textDocument/definition",
    "textDocument/hover",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/completion",
    "textDocument/rename",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/documentLink",
    "textDocument/inlayHint",
    "textDocument/semanticTokens/full",
    "textDocument/diagnostic",
    "textDocument/codeAction",
    "workspace/symbol",
    "workspace/willRenameFiles",
]


class Cursor(NamedTuple):
    page: Path
    line: int
    character: int


def write_workspace(root: Path, files: Files) -> Cursor:
    shutil.rmtree(root, ignore_errors=True)
    (root / ".git").mkdir(parents=True)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.replace(CURSOR, "").encode())
    page = next(name for name, text in files.items() if CURSOR in text)
    lines_before = files[page].partition(CURSOR)[0].split("\n")
    return Cursor(root / page, len(lines_before) - 1, len(lines_before[-1]))


def measure_commands(kwlsp: Installation, cursor: Cursor, chosen: Collection[str]) -> Figures:
    times = {}
    source = next(kwlsp.root.glob("lib/parts.*"))
    for name, arguments in COMMANDS.items():
        if name in chosen:
            kwlsp.empty_cache()
            try:
                run = kwlsp.run(
                    *(word.format(page=cursor.page, source=source) for word in arguments), timeout=TIME_LIMIT
                )
                times[name] = run.cpu_seconds
            except TimeoutExpired:
                times[name] = math.inf
    return times


def measure_requests(kwlsp: Installation, cursor: Cursor, chosen: Collection[str]) -> Figures:
    times: Figures = {}
    methods = [method for method in REQUESTS if method in chosen]
    # A server that ran out of time is still busy, so a new one takes the remaining requests.
    while methods:
        with kwlsp.serve(PULL_CAPABILITIES) as server:
            server.wait_until_idle(quiet_seconds=0.2)
            server.open(cursor.page)
            while methods:
                method = methods.pop(0)
                times[method] = _least_cpu_time(server, cursor, method)
                if times[method] == math.inf:
                    break
    return times


def _least_cpu_time(server: TimedServer, cursor: Cursor, method: str) -> float:
    """Each try follows an edit to the page, so that no answer comes from a cache. A slow request is tried once."""
    text = cursor.page.read_text(encoding="utf-8")
    params = _params(method, cursor, text.split("\n"))
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 0.5:
        before = server.cpu_time()
        server.insert(cursor.page, text.count("\n"), 0, "\n")
        try:
            server.send_request(method, params).result(TIME_LIMIT)
        except TimeoutError:
            return math.inf
        except ServerError as error:
            if error.code != REQUEST_FAILED:
                raise
        times.append(abs(server.cpu_time() - before))
    return min(times)


def _params(method: str, cursor: Cursor, lines: list[str]) -> Json:
    if method == "workspace/symbol":
        return {"query": "Part"}
    if method == "workspace/willRenameFiles":
        folder = cursor.page.parent
        return file_move(folder, folder.parent / "moved" / folder.name)

    document: Json = {"textDocument": {"uri": cursor.page.as_uri()}}
    whole_page = {"start": position(0, 0), "end": position(len(lines), 0)}
    if method == "textDocument/rename":
        last_heading = max(number for number, line in enumerate(lines) if line.startswith("##"))
        return document | {"position": position(last_heading, 5), "newName": "Renamed"}
    if method == "textDocument/codeAction":
        return document | {"range": whole_page, "context": {"diagnostics": []}}
    if method == "textDocument/inlayHint":
        return document | {"range": whole_page}
    if method == "textDocument/references":
        document["context"] = {"includeDeclaration": False}
    return document | {"position": position(cursor.line, cursor.character)}
