"""Imports lead where the project's manifests and layout say."""

import pytest

from kwlsp.resolve.resolution import WordKind
from kwlsp.vfs.watcher import Changes
from tests.resolve.landing import check_landing, resolve

JAVA = {
    "a test imports from a package that both source roots have": ("Oven", """
        --- src/test/java/shop/OrderTest.java
        package shop;
        import bakery.Oven;
        --- src/test/java/bakery/OvenTest.java
        package bakery;
        class OvenTest {}
        --- src/main/java/bakery/Oven.java
        package bakery;
        public class Oven {} HERE
    """),
    "a test sees its package in the other source root": ("Oven", """
        --- src/test/java/bakery/OvenTest.java
        package bakery;
        class OvenTest { Oven oven; }
        --- src/main/java/bakery/Oven.java
        package bakery;
        class Oven {} HERE
    """),
    "a static import from a nested class": ("HOT", """
        --- bakery/Baker.java
        import static bakery.Oven.Heat.HOT;
        --- bakery/Oven.java
        class Oven {
          static int HOT;
          static class Heat { static int HOT; } HERE
        }
    """),
    "a neighbour's nested class does not hide the standard one": ("Integer", """
        --- bakery/Baker.java
        class Baker { int loaves = Integer.parseInt("2"); }
        --- bakery/Recipe.java
        class Recipe { static class Integer {} }
    """),
    "a neighbour's import is its own affair": ("flush", """
        --- bakery/Baker.java
        import java.io.Writer;
        class Baker { void close(Writer log) { log.flush(); } }
        --- bakery/Till.java
        import paper.Writer;
        --- paper/Writer.java
        class Writer { void flush() {} }
    """),
    "an import hides the package's class": ("size", """
        --- bakery/Baker.java
        import java.util.Queue;
        class Baker { int waiting(Queue line) { return line.size(); } }
        --- bakery/Queue.java
        class Queue { int size() { return 0; } }
    """),
}  # fmt: skip

GO = {
    "the root package, whose name is not its path's": ("Brew", """
        --- cmd/pot/main.go
        package main
        import "example.net/go-tea/v2"
        var cup = tea.Brew()
        --- go.mod
        module example.net/go-tea/v2 // the second edition
        --- brew.go
        package tea
        func Brew() int { return 1 } HERE
    """),
    "an outside package is not a folder of the same name": ("New", """
        --- main.go
        import "example.com/other/log"
        var logger = log.New()
        --- go.mod
        module example.net/tea
        --- log/log.go
        package log
        func New() {}
    """),
    "a replaced module": ("Boil", """
        --- app/main.go
        import "example.com/kettle/heat"
        var water = heat.Boil()
        --- app/go.mod
        module example.net/app
        replace (
            example.com/kettle v1.0.0 => ../forks/k
        )
        --- forks/k/heat/heat.go
        func Boil() int { return 100 } HERE
    """),
    "a module of the workspace": ("Boil", """
        --- app/main.go
        import "example.com/kettle"
        var water = kettle.Boil()
        --- app/go.mod
        module example.net/app
        --- go.work
        use ./app
        use ./k
        --- k/go.mod
        module example.com/kettle
        --- k/heat.go
        func Boil() int { return 100 } HERE
    """),
    "of twins, the one that a usual build takes": ("home", """
        --- tea/store.go
        var folder = home()
        --- tea/home_darwin.go
        func home() string { return "" }
        --- tea/home_other.go
        //go:build !unix || js
        func home() string { return "" }
        --- tea/home_posix.go
        //go:build unix && !(darwin || js)
        func home() string { return "" } HERE
    """),
    "of twins, the one for the user's own platform": ("home", """
        --- tea/store_windows.go
        var folder = home()
        --- tea/home_linux.go
        func home() string { return "" }
        --- tea/home_windows.go
        func home() string { return "" } HERE
    """),
}  # fmt: skip

RUST = {
    "a path dependency in a folder of another name": ("Loom", """
        --- crates/mill/src/lib.rs
        use cloth_weaving::Loom;
        --- crates/mill/Cargo.toml
        [package]
        name = "mill"
        edition = "2021"
        [dependencies]
        cloth-weaving.workspace = true
        --- Cargo.toml
        [workspace.dependencies]
        cloth-weaving = { path = "crates/w" }
        --- crates/w/Cargo.toml
        [package]
        name = "cloth-weaving"
        --- crates/w/src/lib.rs
        pub struct Loom; HERE
    """),
    "a crate of the repository, for a user without a manifest": ("Loom", """
        --- crates/mill/src/lib.rs
        use cloth_weaving::Loom;
        --- crates/w/Cargo.toml
        [package]
        name = "cloth-weaving"
        --- crates/w/src/lib.rs
        pub struct Loom; HERE
    """),
    "an integration test names its crate": ("Loom", """
        --- tests/weave.rs
        use mill::Loom;
        --- Cargo.toml
        [package]
        name = "mill"
        --- src/lib.rs
        pub struct Loom; HERE
    """),
    "an outside crate is not a sibling module": ("info", """
        --- src/loom.rs
        use log::info;
        --- Cargo.toml
        [package]
        name = "mill"
        edition = "2021"
        --- src/lib.rs
        mod log;
        mod loom;
        --- src/log.rs
        pub fn info() {}
    """),
    "a module that an attribute places": ("Shuttle", """
        --- src/lib.rs
        #[path = "models/second.rs"]
        pub mod model;
        use model::Shuttle;
        --- src/models/second.rs
        pub struct Shuttle; HERE
    """),
    "super, from an inline module": ("Thread", """
        --- src/loom/mod.rs
        mod spool;
        mod checks {
            use super::spool::Thread;
        }
        --- src/loom/spool.rs
        pub struct Thread; HERE
    """),
    "a re-export inside an inline module": ("Vat", """
        --- src/loom.rs
        use crate::dye::Vat;
        --- src/lib.rs
        pub mod dye {
            mod tub;
            pub use tub::Vat;
        }
        --- src/dye/tub.rs
        pub struct Vat; HERE
    """),
    "a re-export that a macro only wraps": ("Vat", """
        --- src/loom.rs
        use crate::Vat;
        --- src/lib.rs
        with_colour! {
            mod dye;
            pub use dye::Vat;
        }
        --- src/dye.rs
        pub struct Vat; HERE
    """),
    "of two imports, the one that a usual build has": ("Vat", """
        --- src/loom.rs
        #[cfg(test)]
        use crate::mock::Vat;
        #[cfg(not(test))]
        use crate::dye::Vat;
        --- src/mock.rs
        pub struct Vat;
        --- src/dye.rs
        pub struct Vat; HERE
    """),
    "a macro from a module with macro_use": ("knot", """
        --- src/loom.rs
        fn finish() { knot!(); }
        --- src/lib.rs
        #[macro_use]
        mod tying;
        --- src/tying.rs
        macro_rules! knot { () => {} } HERE
    """),
}  # fmt: skip

TYPESCRIPT = {
    "an alias, in a config with comments that another extends": ("ferry", """
        --- web/pier.ts
        import { ferry } from "@boats/small";
        --- web/tsconfig.json
        { "extends": "../base" }
        --- base.json
        { /* shared */ "compilerOptions": { "paths": { "@boats/*": ["./fleet/*"], }, }, }
        --- fleet/small.ts
        export function ferry() {} HERE
    """),
    "a path from the base folder": ("ferry", """
        --- src/pages/pier.js
        import { ferry } from "fleet";
        --- jsconfig.json
        { "compilerOptions": { "baseUrl": "src" } }
        --- src/fleet/index.js
        export function ferry() {} HERE
    """),
    "a package of the workspace": ("ferry", """
        --- apps/pier/main.ts
        import { ferry } from "@port/fleet";
        --- package.json
        { "workspaces": ["apps/*", "libs/*"] }
        --- libs/f/package.json
        { "name": "@port/fleet", "main": "code/all.ts" }
        --- libs/f/code/all.ts
        export function ferry() {} HERE
    """),
    "the source of an export that is not built": ("ferry", """
        --- apps/pier/main.ts
        import { ferry } from "fleet/small";
        --- package.json
        {}
        --- pnpm-workspace.yaml
        --- libs/f/package.json
        { "name": "fleet", "exports": { "./*": { "types": "./dist/boats/*.d.ts" } } }
        --- libs/f/src/boats/small.ts
        export function ferry() {} HERE
    """),
    "a package that no workspace links is installed from outside": ("ferry", """
        --- apps/pier/main.ts
        import { ferry } from "fleet";
        --- libs/f/package.json
        { "name": "fleet" }
        --- libs/f/index.ts
        export function ferry() {}
    """),
    "a default that is passed on": ("Boat", """
        --- pier.ts
        import Boat from "./boat";
        --- boat/index.ts
        export { default } from "./hull";
        --- boat/hull.ts
        const keel = 1;
        export default class Hull {} HERE
    """),
    "a default without a name": ("Boat", """
        --- pier.ts
        import Boat from "./boat";
        --- boat.ts
        const keel = 1;
        export default painted(keel); HERE
    """),
    "an export under another name": ("tug", """
        --- pier.ts
        import { tug } from "./boat";
        --- boat.ts
        const small = 1; HERE
        export { small as tug };
    """),
    "an ambient global": ("HARBOUR", """
        --- pier.ts
        console.log(HARBOUR);
        --- tsconfig.json
        {}
        --- types/env.d.ts
        declare const HARBOUR: string; HERE
    """),
}  # fmt: skip

PYTHON = {
    "a package folder that the manifest names": ("prune", """
        --- tests/test_hedge.py
        from hedge import prune
        --- pyproject.toml
        [tool.setuptools.packages.find]
        where = ["code"]
        --- code/hedge.py
        def prune(): ... HERE
    """),
    "another distribution of the repository": ("prune", """
        --- lawn/lawn/mow.py
        from hedge import prune
        --- tools/h/pyproject.toml
        [tool.poetry]
        packages = [{ include = "hedge", from = "lib" }]
        --- tools/h/lib/hedge/__init__.py
        def prune(): ... HERE
    """),
    "a vendored copy is not the installed package": ("parse", """
        --- garden/plan.py
        from packaging.version import parse
        --- garden/vendored/__init__.py
        --- garden/vendored/packaging/version.py
        def parse(): ...
    """),
    "a name that only the stub has": ("prune", """
        --- plan.py
        from hedge import prune
        --- hedge.py
        globals().update(load())
        --- hedge.pyi
        def prune() -> None: ... HERE
    """),
    "the import before its stand-in": ("Shears", """
        --- plan.py
        try:
            from shed import Shears
        except ImportError:
            # It is optional.
            Shears = None
        --- shed.py
        class Shears: ... HERE
    """),
}  # fmt: skip

OTHERS = {
    "the include path of the compile command": ("gear", """
        --- src/clock.c
        #include "parts.h"
        int turn(void) { return gear(); }
        --- build/compile_commands.json
        [{"directory": ".", "file": "../src/clock.c", "arguments": ["cc", "-I", "../far/brass", "-c"]}]
        --- src/steel/parts.h
        int gear(void);
        --- far/brass/parts.h
        int gear(void); HERE
    """),
    "the branch that a usual compiler takes": ("VISIBLE", """
        --- clock.c
        #include "export.h"
        int size = VISIBLE;
        --- export.h
        #define STATIC_BUILD
        #if defined(_WIN32) || SHARED || !defined(STATIC_BUILD)
        #define VISIBLE 1
        #else
        #define VISIBLE 2 HERE
        #endif
    """),
    "a shell function with colons in its name": ("net::wait", """
        --- boot.sh
        . ./net.sh
        net::wait eth0
        --- net.sh
        wait() { :; }
        net::wait() { :; } HERE
    """),
}  # fmt: skip
CASES = JAVA | GO | RUST | TYPESCRIPT | PYTHON | OTHERS


@pytest.mark.parametrize("case", CASES)
def test_landing(make, case):
    check_landing(make, *CASES[case])


ALIASED = """
    --- pier.ts
    import { ferry } from "@/boat";
    --- src/boat.ts
    export function ferry() {}
    --- fleet/boat.ts
    export function ferry() {}
    --- book pier.ts: ferry
"""
CONFIG = '{"compilerOptions": {"paths": {"@/*": ["fleet/*"]}}}'


def landed(workspace, origin, name):
    workspace.new_revision()
    return workspace.relative(resolve(workspace, origin, name).locations[0].path)


@pytest.mark.parametrize(
    "config", ["{", "", "[]", '{"compilerOptions": {"paths": 3, "baseUrl": []}, "extends": "./tsconfig"}', "[" * 5000]
)
def test_a_broken_manifest_leaves_the_conventions(make, config):
    fixture = make(ALIASED)
    fixture.write("tsconfig.json", config)
    with fixture.workspace() as workspace:
        assert landed(workspace, "pier.ts", "ferry") == "src/boat.ts"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_is_read_however_it_is_saved(make, encoding):
    fixture = make(ALIASED)
    fixture.write("tsconfig.json", f"// é\r\n{CONFIG}\r\n".encode(encoding))
    with fixture.workspace() as workspace:
        assert landed(workspace, "pier.ts", "ferry") == "fleet/boat.ts"


def test_an_edited_manifest_changes_the_answer(make):
    fixture = make("""
        --- main.go
        import "example.net/tea/leaf"
        var dry = leaf.Dry()
        --- go.mod
        module example.net/coffee
        --- leaf/leaf.go
        func Dry() {}
        --- book main.go: Dry
    """)
    with fixture.workspace() as workspace:
        assert landed(workspace, "main.go", "Dry") == "main.go"
        fixture.write("go.mod", "module example.net/tea\n")
        workspace.changed(Changes(edited=frozenset({fixture.path("go.mod")})))
        assert landed(workspace, "main.go", "Dry") == "leaf/leaf.go"


@pytest.mark.parametrize(
    ("statement", "word"),
    [
        ("from requests import spade", WordKind.OUTSIDE),
        ("from shed import spade", WordKind.UNRESOLVED),
        ("from shed.native import spade", WordKind.UNRESOLVED),
        ("from .gone import spade", WordKind.UNRESOLVED),
    ],
)
def test_only_what_is_not_the_projects_is_called_outside(make, statement, word):
    assert check_landing(make, "spade", f"--- plan.py\n{statement}\n--- shed/__init__.py\n").word_kind is word
