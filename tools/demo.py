"""`make demo` starts the real server on the example workspace, and asks it four kinds of question over LSP."""

import shutil
import sys
import tempfile
import textwrap
from pathlib import Path

from lsprotocol.types import SymbolKind

from kwlsp.base import paths
from tools.client import Client, Json
from tools.setup import PROJECT

PAGE = "docs/docs/native/sensor.h_docs.md_kw.md"
CAPABILITIES = {
    "textDocument": {"hover": {"contentFormat": ["plaintext"]}, "diagnostic": {}},
    "workspace": {"symbol": {"symbolKind": {"valueSet": [kind.value for kind in SymbolKind]}}},
}


def demo(client: Client) -> None:
    page = client.root / PAGE
    print(f"Workspace: docs/example\nOpen file: {PAGE} (a keyword file about a page about a header)")
    client.initialize(CAPABILITIES)
    client.open(page)
    # A symbol search waits for the index, so it goes first and the other answers are complete.
    symbols = client.symbols("rea")

    for name in ("Sensor", "Sample", "Architecture"):
        locations = client.ask("definition", page, *entry_position(page, name))
        show(f"Go to the definition of {name}", quote(locations[0], client.root))
    for name in ("Calibrate", "Because"):
        hover = client.ask("hover", page, *entry_position(page, name))
        show(f"Hover on {name}", hover["contents"]["value"].replace("\n\n", "\n"))
    report = client.request("textDocument/diagnostic", {"textDocument": {"uri": page.as_uri()}})
    show("Diagnostics", *map(finding_line, report["items"]))
    show("Workspace symbols for 'rea'", *(symbol_line(symbol, client.root) for symbol in symbols))


def entry_position(page: Path, name: str) -> tuple[int, int]:
    text = page.read_text(encoding="utf-8")
    lines_before = text[: text.index(f"{name}`**")].split("\n")
    return len(lines_before) - 1, len(lines_before[-1])


def quote(location: Json, root: Path) -> str:
    start = location["range"]["start"]
    lines = file_of(location).read_text(encoding="utf-8").split("\n")
    return f"{file_and_line(location, root)}:{start['character'] + 1}   {lines[start['line']]}"


def finding_line(finding: Json) -> str:
    return f"line {finding['range']['start']['line'] + 1}: {finding['code']}: {finding['message']}"


def symbol_line(symbol: Json, root: Path) -> str:
    kind = SymbolKind(symbol["kind"]).name.lower()
    container = symbol.get("containerName") or ""
    return f"{symbol['name']:<13} {kind:<9} {container:<25} {file_and_line(symbol['location'], root)}"


def file_and_line(location: Json, root: Path) -> str:
    return f"{file_of(location).relative_to(root).as_posix()}:{location['range']['start']['line'] + 1}"


def file_of(location: Json) -> Path:
    return Path(paths.from_uri(location["uri"]) or location["uri"])


def show(question: str, *answer: str) -> None:
    print(f"\n{question}")
    print(textwrap.indent("\n".join(answer), "    "))


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch, "example").resolve()
        shutil.copytree(PROJECT / "docs" / "example", root)
        environment = {"KWLSP_CACHE_DIR": str(Path(scratch, "cache"))}
        with Client([sys.executable, "-m", "kwlsp"], root, environment, log=sys.stderr.buffer) as client:
            demo(client)


if __name__ == "__main__":
    main()
