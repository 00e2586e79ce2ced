"""Whatever happens to the files, the incremental index equals a rebuilt one."""

import os
import shutil
import tempfile
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from kwlsp.base.settings import ExcludeList, Settings
from kwlsp.features.symbols import symbols
from kwlsp.index.listener import Listener
from kwlsp.index.stages import DECLARATIONS, LINKS
from kwlsp.resolve.modules import module_files
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace
from tests.editor import PATIENCE
from tests.fixture import build
from tests.page_templates import docs_page, keyword_page

SOURCES = ["a.py", "lib/b.py", "lib/c.h", "odd\u3000a\u00a0[1]/d.py", "node_modules/e.py"]
SUBJECTS = [*SOURCES, "docs/a.py_docs.md", "docs/lib/b.py_kw.md"]
PAGES = [f"docs/{subject}_{kind}.md" for subject in SUBJECTS for kind in ("kw", "docs")]
FILES = st.sampled_from([*SOURCES, ".gitignore", *PAGES])
PATHS = FILES | st.sampled_from(["lib", "docs/lib", "docs/docs", "docs", "odd\u3000a\u00a0[1]", "node_modules"])
EXCLUDES = st.lists(st.sampled_from(["lib/", "/lib", "*.h", "docs/**", "!*/", "!a.py_*", "odd*/"]), max_size=3)
NAMES = st.lists(st.sampled_from(["Gauge", "Dial", "Architecture", "é"]), max_size=3)
# Each manifest can send one import to either of two folders.
MANIFESTS = {
    "tsconfig.json": '{"compilerOptions": {"paths": {"kit": ["FOLDER/kit"]}}}',
    "go.mod": "module shop\nreplace example.net/kit => ./FOLDER",
    "pyproject.toml": '[tool.setuptools.package-dir]\n"" = "FOLDER"',
}
IMPORTS = {"use.ts": "kit", "use.go": "example.net/kit", "use.py": "kit"}
KITS = "".join(f"--- {folder}/kit.{suffix}\n" for folder in ("one", "two") for suffix in ("ts", "go", "py"))


def content(name, names):
    if name.endswith("_kw.md"):
        return keyword_page(name.removeprefix("docs/").removesuffix("_kw.md"), names)
    if name == ".gitignore":
        return "lib/\n" if names else "*.h\n"
    python = "from a import {0}\nclass {0}: 'An instrument that measures.'\n"
    code = "".join((python if ".py" in name else "// Measures.\nstruct {0} {{}};\n").format(each) for each in names)
    return docs_page(name.removeprefix("docs/").removesuffix("_docs.md"), code) if name.endswith(".md") else code


def dump(workspace):
    def rows(query):
        return sorted(workspace.index.ask(lambda db: db.execute(query).fetchall()), key=repr)

    files = rows("SELECT stage, file, path, asked FROM files")
    sources = rows("SELECT file, path, origin, language, traits FROM sources")
    names = "keyword_files", "links", "imports", "words", "declarations", "listed", "journal"
    tables = [rows(f"SELECT * FROM {table}") for table in names]
    descriptions = rows("SELECT name, scope, owner, file, words, text FROM descriptions")
    searches = [symbols(workspace, query) for query in ("", "measuring instrument")]
    return files, sources, tables, descriptions, searches, workspace.queries.books()


def found(workspace):
    """Only ranks may differ before a merge, and with them which page a word leads to."""
    results = sorted((each.name, each.kind, each.origin and each.location) for each in symbols(workspace, ""))
    return results, [workspace.queries.listed(name) for name in ("Gauge", "Dial", "é")]


def imported_files(workspace):
    return [module_files(workspace, f"{workspace.root}/{importer}", module) for importer, module in IMPORTS.items()]


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp())
        # The index merges only when it is told to, so that the table of newer files is tested too.
        self.patch = pytest.MonkeyPatch()
        self.patch.setattr("kwlsp.index.writer._NEWER_SHARE", 100)
        self.patch.setattr("kwlsp.index.background._FILES_PER_IDLE_SECOND", 0.001)
        self.fixture = build(
            self.scratch / "w",
            f"{KITS}--- a.py\nclass Gauge: ...\n--- book a.py: Gauge\n--- book docs/a.py_docs.md: Gauge Dial",
        )
        self.exclude = ()
        self.workspace = self.opened("kept")
        self.workspace.index.start()
        self.buffers = {}

    def opened(self, cache):
        with mock.patch.dict(os.environ, KWLSP_CACHE_DIR=str(self.scratch / cache)):
            workspace = Workspace(self.fixture.root, Settings(exclude=self.exclude))
            assert workspace.index.cache.path
        return workspace

    def tell(self, *names):
        self.workspace.changed(Changes(moved=[self.fixture.path(name) for name in names]))

    @rule(name=FILES, names=NAMES)
    def write(self, name, names):
        self.fixture.write(name, content(name, names))
        self.tell(name)

    @rule(name=st.sampled_from(sorted(MANIFESTS)), folder=st.sampled_from(["one", "two", '"']))
    def write_manifest(self, name, folder):
        path = self.fixture.path(name)
        changes = Changes(edited=[path]) if os.path.exists(path) else Changes(moved=[path])
        self.fixture.write(name, MANIFESTS[name].replace("FOLDER", folder))
        self.workspace.changed(changes)

    @rule(name=FILES, names=NAMES)
    def edit(self, name, names):
        self.buffers[name] = content(name, names)

    @rule()
    def save(self):
        for name, text in self.buffers.items():
            self.fixture.write(name, text)
            self.tell(name)

    @rule()
    def close(self):
        self.buffers.clear()

    @rule(name=PATHS | st.sampled_from(sorted(MANIFESTS)))
    def delete(self, name):
        path = self.fixture.folder / name
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        self.tell(name)

    @rule(pair=st.tuples(FILES, FILES) | st.permutations(["lib", "moved"]) | st.permutations(["docs", "book"]))
    def rename(self, pair):
        old, new = (self.fixture.folder / name for name in pair)
        if old.exists() and new.parent.exists() and not new.is_dir():
            old.replace(new)
            self.tell(*pair)

    @rule(name=FILES, names=NAMES)
    def restart(self, name, names):
        self.workspace.index.close()
        self.fixture.write(name, content(name, names))
        self.workspace = self.opened("kept")
        self.workspace.index.start()

    @rule(patterns=EXCLUDES)
    def restart_with_excludes(self, patterns):
        self.workspace.index.close()
        self.exclude = (ExcludeList(tuple(patterns)),)
        self.workspace = self.opened("kept")
        self.workspace.index.start()

    @invariant()
    def equals_a_rebuilt_index(self):
        self.share_buffers(self.workspace)
        index = self.workspace.index
        assert index.wait_for_names(PATIENCE)
        before_merge = found(self.workspace.snapshot())
        while not index._background.wait(0.01):
            index._writer.merge_while(lambda: True)
        self.workspace.new_revision()
        shutil.rmtree(self.scratch / "fresh", ignore_errors=True)
        with self.opened("fresh") as fresh:
            fresh.index.need(DECLARATIONS, LINKS)
            self.share_buffers(fresh)
            assert before_merge == found(fresh)
            assert dump(self.workspace) == dump(fresh)
            assert imported_files(self.workspace) == imported_files(fresh)

    def share_buffers(self, workspace):
        workspace.files.buffers.clear()
        for name, text in self.buffers.items():
            workspace.files.open(self.fixture.path(name), text)

    def teardown(self):
        self.workspace.index.close()
        self.patch.undo()
        shutil.rmtree(self.scratch, ignore_errors=True)


TestIncrementalIndex = Machine.TestCase
TestIncrementalIndex.settings = settings(settings.get_profile("seeded"), max_examples=15, stateful_step_count=15)


def test_a_link_with_a_nul_costs_no_other_link(make):
    fixture = make("--- a.py\n--- book a.py: A\n--- docs/notes.md\n[x](a%00b.md) [y](../a.py)")
    with fixture.workspace() as workspace:
        assert fixture.path("docs/notes.md") in workspace.queries.linking(fixture.path("a.py"))


def test_only_the_files_that_changed_are_read_again(make):
    fixture = make("".join(f"--- m{n}.py\nclass Old: ...\n--- book m{n}.py: Old\n" for n in range(9)))
    time.sleep(0.03)  # A file that is younger than a tick of the clock counts as changed.

    def read():
        totals = {}
        with Workspace(fixture.root, listener=Listener(lambda at: totals.update({at.stage: at.total}))) as workspace:
            workspace.index.need(DECLARATIONS, LINKS)
        return totals

    assert read() == {"keywords": 9, "declarations": 9, "links": 9}
    assert read() == {}
    fixture.write("m1.py", "class Fresh: ...\n")
    fixture.write("new.py", "")
    time.sleep(0.03)
    assert read() == {"declarations": 2}
    os.remove(fixture.path("m2.py"))  # Its docs page now stands in for it.
    assert read() == {"keywords": 1, "declarations": 1}
