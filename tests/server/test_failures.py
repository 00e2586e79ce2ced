"""A failing cache, dying processes and hostile files."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from tests.editor import PATIENCE, eventually
from tests.forked import forked_python
from tests.server.wire import FRESH, Wire

BOOK = "--- lab/g.py\nclass Gauge: ...\n--- book lab/g.py: Gau$0ge"
posix = pytest.mark.skipif(os.name == "nt", reason="needs symlinks, resource limits, or to delete an open file")


def server(prelude):
    return [*forked_python(), "-c", f"{prelude}\nfrom kwlsp.cli.main import main\nmain(['serve'])"]


def large(make, files=40):
    """Enough text for workers to be started."""
    padding = "x = 1\n" + f"# {'-' * 100}\n" * 700
    return make("".join(f"--- m{n}.py\nclass Part{n}: ...\n{padding}--- book m{n}.py: x\n" for n in range(files)))


async def count(editor, query):
    return len(await editor.symbols(query))


def another_version(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")


def scribble(file, start):
    data = file.read_bytes()
    file.write_bytes(data[:start] + b"\xa5" * (len(data) - start))


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: scribble(file, 0),
        lambda file: scribble(file, 8192),
        lambda file: os.truncate(file, 6000),
        another_version,
    ],
    ids=["garbage", "corrupt inside", "truncated", "another version"],
)
async def test_a_damaged_cache_is_said_once_and_rebuilt(start, make, kwlsp, cache, damage):
    fixture = make(BOOK)
    for user in ("the command line", "the server"):
        kwlsp(fixture, "index")
        damage(next(cache.glob("*.sqlite")))
        if user == "the command line":
            ran = kwlsp(fixture, "symbols", "Gauge")
            assert (ran.status, ran.err.count("is being rebuilt"), ran.err.count("\n")) == (0, 1, 1)
    editor = await start(fixture)
    await eventually(lambda: editor.names("Gauge"), ["Gauge"])
    assert "is being rebuilt" in await editor.message()


FULL_DISK = """
from kwlsp.index import store
connect = store.connect
def limited(path):
    db = connect(path)
    if path != ":memory:":
        db.execute({!r})
    return db
store.connect = limited
"""


@pytest.mark.parametrize("fault", ["no folder", "PRAGMA query_only = 1", "PRAGMA max_page_count = 1"])
async def test_a_cache_that_cannot_be_written_gives_way_to_memory(start, cache, monkeypatch, fault):
    if fault == "no folder":
        (cache / "file").touch()
        monkeypatch.setenv("KWLSP_CACHE_DIR", str(cache / "file" / "cache"))
    words = " ".join(f"word{n}" for n in range(500))
    editor = await start(f"{BOOK} {words}", command=None if fault == "no folder" else server(FULL_DISK.format(fault)))
    await eventually(lambda: editor.names("Gauge"), ["Gauge"])
    assert "stays in memory" in await editor.message()
    editor.fixture.write("lab/g.py", "class Gaunt: ...\n")
    await eventually(lambda: editor.names("Gaun"), ["Gaunt"])


@posix
async def test_a_cache_deleted_while_in_use(start, cache):
    editor = await start(BOOK)
    await editor.indexed()
    await editor.symbols("")
    shutil.rmtree(cache)
    assert await editor.names("Gauge") == ["Gauge"]
    editor.fixture.write("lab/g.py", "class Gaunt: ...\n")
    await eventually(lambda: editor.names("Gaun"), ["Gaunt"])
    assert "it was deleted" in await editor.message()
    assert list(cache.glob("*.sqlite"))


async def test_two_servers_and_a_check_share_one_cache(start, make, cache):
    fixture = large(make)
    with subprocess.Popen([sys.executable, "-m", "kwlsp", "check", "--root", fixture.root]) as check:
        editors = [await start(fixture), await start(fixture)]
        for total in (40, 41):
            for editor in editors:
                await eventually(lambda editor=editor: count(editor, "Part"), total)
            fixture.write("m0.py", "class Part0: ...\nclass Part99: ...\nx = 1\n")
    assert check.returncode == 0
    assert len(list(cache.glob("*.sqlite"))) == 1


async def test_killed_while_indexing_it_leaves_no_process_and_resumes(start, make):
    fixture = large(make)
    with Wire(FRESH) as wire:
        wire.initialize(fixture.uri(""))
        process = psutil.Process(wire.process.pid)
        # A worker that runs has a second thread. Wine never starts one whose parent dies while it is being created.
        await eventually(lambda: any(child.num_threads() > 1 for child in process.children(recursive=True)))
        workers = process.children(recursive=True)
    await eventually(lambda: [each for each in workers if is_alive(each)], [])
    editor = await start(fixture)
    await eventually(lambda: count(editor, "Part"), 40)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_killed_worker_costs_nothing_and_none_stays_at_rest(start, make):
    editor = await start(large(make), command=FRESH)
    process = psutil.Process(editor.client._server.pid)
    await eventually(lambda: bool(process.children()))
    process.children()[0].kill()
    await editor.indexed()
    assert await count(editor, "Part") == 40
    assert process.children() == []


@posix
async def test_hostile_files_cost_one_finding_each_at_most(start, make):
    fixture = make(BOOK + "\n--- docs/shut/x_kw.md\n# Keywords")
    docs = fixture.folder / "docs"
    (docs / "loop").symlink_to("..")
    (docs / "self_kw.md").symlink_to("self_kw.md")
    os.mkfifo(docs / "pipe_kw.md")
    (docs / "shut").chmod(0)
    fixture.write("docs/blob_kw.md", bytes(range(256)))
    with open(docs / "huge_kw.md", "wb") as huge:
        huge.truncate(3 << 30)
    names = ["Gauge"]
    if sys.platform == "linux":
        fixture.write("docs/bad\udcff_kw.md", "# Keywords\n\n- **Stray**\n")
        names.append("Stray")
    cap = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))"
    editor = await start(fixture, command=server(cap))
    await eventually(lambda: editor.names(""), names)
    assert "listed in 1 keyword file" in await editor.hover()
    check = [sys.executable, "-c", f"{cap}\nfrom kwlsp.cli.main import main\nmain(['check', '--format=github'])"]
    out = subprocess.run(check, cwd=fixture.folder, capture_output=True, text=True, timeout=PATIENCE).stdout
    assert [out.count(f"file=docs/{name}_kw.md") for name in ("self", "pipe", "blob", "huge")] == [1, 1, 1, 1]
    assert "limit is 32 MB" in out
    assert "loop" not in out
    (docs / "shut").chmod(0o700)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file name must be Unicode")
async def test_a_file_name_that_is_not_utf8_in_a_container_and_a_finding(start, make, kwlsp):
    fixture = make(BOOK)
    fixture.write("bad\udcff.py", "class Stray: ...\n")
    fixture.write("docs/bad\udcff.py_kw.md", "# Keywords\n\n- **Stray**\n\n[a](gone.md)\n")
    editor = await start(fixture)
    await editor.indexed()
    assert [each.container_name for each in await editor.symbols("Stray")] == ["bad\udcff"]
    found = kwlsp(fixture, "check", "--select", "broken-link", "--format", "json").json
    assert [each["path"] for each in found] == ["docs/bad\udcff.py_kw.md"]


@posix
async def test_nothing_beyond_the_workspace_is_read_or_written(start, make, kwlsp, tmp_path):
    secret, text = tmp_path / "secret.h", "// Hush [a](gone.md) â†’\nstruct Hidden { int hush; };\n"
    secret.write_text(text)
    fixture = make(f"""
        --- a.h
        #include "{secret.as_posix()}"
        #include "../secret.h"
        #include "out/secret.h"
        Hidden f();
        --- book a.h: Hidden ../secret.h {secret.as_posix()}
        --- book link.h: Hidden
        --- book out/secret.h: Hidden
        --- docs/up_kw.md
        # Keyword Index: `../secret.h`

        - **Original File**: [../secret.h](../../secret.h#L2)

        ## Keywords

        - **`Hidden`**: [there](../../secret.h)
    """)
    for name, target in (("link.h", secret), ("out", tmp_path), ("docs/linked_kw.md", secret)):
        (fixture.folder / name).symlink_to(target)
    editor = await start(fixture)
    await editor.indexed()
    seen = [await editor.symbols("")]
    for page in (name for name in fixture.texts if name.endswith("_kw.md")):
        for needle in ("Hidden`", "](../", "Keyword Index", "secret.h`"):
            if needle in fixture.texts[page]:
                seen += [await editor.hover(page, needle), await editor.definition(page, needle)]
                assert not any(place[0].endswith(("secret.h", "link.h")) for place in seen[-1])
    seen += [
        editor.diagnostics,
        kwlsp(fixture, "check", "--fix", "--unsafe-fixes"),
        kwlsp(fixture, "generate", "--force"),
    ]
    seen += [page.read_text() for page in (fixture.folder / "docs").glob("*.md") if not page.is_symlink()]
    assert "hush" not in repr(seen).lower()
    assert secret.read_text() == text
