"""Times each MCP tool against the LSP request that answers the same question: `python -m tools.bench.agents BOOK`."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from tools.bench.questions import ENTRY_COLUMN, Questions
from tools.bench.stopwatch import require
from tools.client import Client, Json, kill_tree

_KWLSP = [sys.executable, "-P", "-m", "kwlsp"]
_QUESTIONS = 60
_ROUNDS = 3

_Call = Callable[[], object]


class McpClient:
    """It works on plain JSON, as the LSP client does, so that neither adds much to the times."""

    def __init__(
        self, root: Path, command: Sequence[str] = _KWLSP, environment: Mapping[str, str] | None = None
    ) -> None:
        variables = {**os.environ, **(environment or {})}
        self.process = subprocess.Popen(
            [*command, "mcp"], cwd=root, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        client = {"name": "bench", "version": "1"}
        self._request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._write({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> Json:
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        require(not result.get("isError"), f"{tool} failed: {result['content']}")
        return result

    def close(self) -> None:
        kill_tree(self.process)

    def _request(self, method: str, params: Json) -> Json:
        assert self.process.stdout
        self._write({"id": time.monotonic_ns(), "method": method, "params": params})
        result: Json = json.loads(self.process.stdout.readline())["result"]
        return result

    def _write(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()


def main(book: Path) -> None:
    subprocess.run([*_KWLSP, "index", "--root", book], check=True, stdout=subprocess.DEVNULL)
    times: dict[str, list[tuple[float, float]]] = {}
    agent = McpClient(book)
    try:
        with Client([*_KWLSP, "serve"], book) as editor:
            editor.initialize({"textDocument": {"diagnostic": {}}})
            for tool, call, request in _pairs(Questions(book), agent, editor):
                times.setdefault(tool, []).append((_warm_milliseconds(call), _warm_milliseconds(request)))
    finally:
        agent.close()
    print("| tool | MCP median | LSP median | MCP p95 | LSP p95 |\n| --- | --- | --- | --- | --- |")
    for tool, pairs in times.items():
        sides = list(zip(*pairs, strict=True))
        figures = [*map(statistics.median, sides), *(statistics.quantiles(side, n=20)[-1] for side in sides)]
        print(f"| `{tool}` |", " | ".join(f"{figure:.1f} ms" for figure in figures), "|")


def _pairs(questions: Questions, agent: McpClient, editor: Client) -> Iterator[tuple[str, _Call, _Call]]:
    for query in questions.queries[:: max(1, len(questions.queries) // _QUESTIONS)]:
        yield "symbols", partial(agent.call, "symbols", query=query.text), partial(editor.symbols, query.text)
    for page, name, line, _ in questions.classes[:_QUESTIONS]:
        docs_page = page.with_name(page.name.replace("_kw.md", "_docs.md"))
        at_entry, in_page = (page, line, ENTRY_COLUMN), {"name": name, "file": str(page)}
        yield "show", partial(agent.call, "show", **in_page), partial(editor.ask, "hover", *at_entry)
        references = partial(editor.ask, "references", *at_entry, context={"includeDeclaration": False})
        yield "uses", partial(agent.call, "uses", **in_page), references
        outline = partial(editor.ask, "documentSymbol", docs_page)
        yield "outline", partial(agent.call, "outline", file=str(docs_page)), outline
        yield "check", partial(agent.call, "check", paths=str(page)), partial(editor.ask, "diagnostic", page)


def _warm_milliseconds(call: _Call) -> float:
    """Return the best of a few runs, after one that fills the caches."""
    call()
    runs = []
    for _ in range(_ROUNDS):
        began = time.perf_counter()
        call()
        runs.append(time.perf_counter() - began)
    return 1000 * min(runs)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
