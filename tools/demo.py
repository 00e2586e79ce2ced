"""`make demo`: starts the real server on the example workspace, and asks it the four questions over LSP."""

import asyncio
import os
import shutil
import tempfile
import textwrap
from pathlib import Path

from kwlsp.base import paths
from tests.editor import Editor, eventually
from tests.fixture import Fixture
from tests.reference import PROJECT

PAGE = "docs/docs/native/sensor.h_docs.md_kw.md"


async def demo(folder):
    editor = await Editor(Fixture(folder)).start(profile=None)
    try:
        editor.open(PAGE)
        print(f"Workspace: docs/example\nOpen file: {PAGE} (a keyword file about a page about a header)")
        await editor.symbols("")
        for name in ("Sensor", "Sample", "Architecture"):
            path, line, column, _ = (await editor.definition(PAGE, f"{name}`**"))[0]
            quoted = (folder / path).read_text(encoding="utf-8").split("\n")[line]
            answer(f"Go to the definition of {name}", f"{path}:{line + 1}:{column + 1}   {quoted}")
        for name in ("Calibrate", "Because"):
            answer(f"Hover on {name}", (await editor.hover(PAGE, f"{name}`**")).replace("\n\n", "\n"))
        uri = editor.fixture.uri(PAGE)
        await eventually(lambda: uri in editor.diagnostics)
        found = [f"line {it.range.start.line + 1}: {it.code}: {it.message}" for it in editor.diagnostics[uri]]
        answer("Diagnostics", "\n".join(found))
        answer("Workspace symbols for 'rea'", "\n".join(row(editor, each) for each in await editor.symbols("rea")))
    finally:
        await editor.stop()


def row(editor, symbol):
    path = paths.relative(paths.from_uri(symbol.location.uri), editor.fixture.root)
    where = f"{path}:{symbol.location.range.start.line + 1}"
    return f"{symbol.name:<14}{symbol.kind.name.lower():<10}{symbol.container_name or '':<26}{where}"


def answer(question, text):
    print(f"\n{question}\n{textwrap.indent(text, '    ')}")


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["KWLSP_CACHE_DIR"] = str(Path(scratch, "cache"))
        asyncio.run(demo(Path(shutil.copytree(PROJECT / "docs" / "example", Path(scratch, "example")))))


if __name__ == "__main__":
    main()
