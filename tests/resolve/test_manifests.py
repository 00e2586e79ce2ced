"""An import leads where the language's own tool takes it. Each case has a namesake where a guess would go."""

import json

import pytest

from kwlsp.resolve.modules import module_files
from tests.resolve.landing import check_landing


def options(**settings):
    return {"compilerOptions": {"moduleResolution": "bundler", "module": "esnext", **settings}}


def exporting(exports, *files, config=None):
    """A workspace whose package `kit` has these exports."""
    manifests = {"package.json": {"workspaces": ["kit"]}, "kit/package.json": {"name": "kit", "exports": exports}}
    return manifests | {"tsconfig.json": config or options()} | {f"kit/{file}": "" for file in files}


def twins(**manifests):
    """Two packages are called `kit`, and the nearer one is a fixture."""
    named = {f"{folder}/package.json": {"name": "kit"} for folder in ("libs/deep/kit", "libs/kit")}
    return named | {"libs/deep/kit/index.ts": "", "libs/kit/index.ts": ""} | manifests


def empty(*files):
    return dict.fromkeys(files, "")


# Each case has the importer, the import, the file that it means, and the other files.
SCRIPTS = {
    "a source before its output": ("a.ts", "./w.js", "w.ts", empty("w.js")),
    "a module's source": ("a.ts", "./w.mjs", "w.mts", empty("w.ts", "w.mjs")),
    "a module's declarations": ("a.ts", "./w.mjs", "w.d.mts", empty("w.ts")),
    "CommonJS declarations": ("a.ts", "./w.cjs", "w.d.cts", empty("w.d.ts")),
    "a module is not a plain source": ("a.ts", "./w.mjs", None, empty("w.ts")),
    "JSX": ("a.ts", "./w.jsx", "w.tsx", empty("w.ts")),
    "a dot in a name": ("a.ts", "./w.test", "w.test.ts", empty("w.ts")),
    "the own folder": ("ui/a.ts", ".", "ui/index.ts", empty("ui.ts")),
    "the folder above": ("ui/x/a.ts", "..", "ui/index.ts", empty("ui.ts")),
    "a final slash": ("a.ts", "./ui/", "ui/index.ts", empty("ui.ts")),
    "a folder's manifest": ("a.ts", "./ui", "ui/m.ts", {"ui/package.json": {"main": "m.js"}, "ui/index.ts": ""}),
    "the reference that includes the file": ("server/a.ts", "@/w", "server/w.ts", {
        "tsconfig.json": {"references": [{"path": "./web.json"}, {"path": "./conf"}]},
        "web.json": options(paths={"@/*": ["./web/*"]}) | {"include": ["web"]},
        "conf/tsconfig.json": options(paths={"@/*": ["../server/*"]}) | {"include": ["../server/**/*.ts"]},
        "web/w.ts": "",
    }),
    "the reference that does not exclude the file": ("src/a.spec.ts", "@/w", "mock/w.ts", {
        "tsconfig.json": {"files": [], "references": [{"path": "./app.json"}, {"path": "./spec.json"}]},
        "app.json": options(paths={"@/*": ["./src/*"]}) | {"exclude": ["**/*.spec.ts"]},
        "spec.json": options(paths={"@/*": ["./mock/*"]}) | {"files": ["src/a.spec.ts"]},
        "src/w.ts": "",
    }),
    "a config further up that includes the file": ("p/tools/a.ts", "@/w", "all/w.ts", {
        "p/tsconfig.json": options(paths={"@/*": ["./src/*"]}) | {"include": ["src"]},
        "tsconfig.json": options(paths={"@/*": ["./all/*"]}),
        "p/src/w.ts": "",
    }),
    "an alias that leads nowhere": ("a.ts", "@/w", None, {
        "tsconfig.json": options(paths={"@/*": ["./lib/*"]}), "src/w.ts": "",
    }),
    "configDir": ("p/a.ts", "#w", "p/own/w.ts", {
        "base.json": options(paths={"#*": ["${configDir}/own/*"]}),
        "p/tsconfig.json": {"extends": "../base.json"},
        "own/w.ts": "",
    }),
    "the last base wins": ("a.ts", "w", "two/w.ts", {
        "tsconfig.json": {"extends": ["./one", "./two"]},
        "one.json": options(baseUrl="one"), "two.json": options(baseUrl="two"), "one/w.ts": "",
    }),
    "null undoes a setting": ("a.ts", "w", None, {
        "tsconfig.json": {"extends": "./one"} | options(baseUrl=None),
        "one.json": options(baseUrl="one"), "one/w.ts": "",
    }),
    "rootDirs": ("src/v/a.ts", "./w", "made/v/w.ts", {"tsconfig.json": options(rootDirs=["src", "made"])}),
    "moduleSuffixes": ("a.ts", "./w", "w.ios.ts", {"tsconfig.json": options(moduleSuffixes=[".ios", ""]), "w.ts": ""}),
    "a condition that does not hold": ("a.ts", "kit", "kit/d.ts", exporting(
        {"react-native": "./n.ts", "browser": "./n.ts", "node": "./n.ts", "default": "./d.ts"}, "n.ts")),
    "a custom condition": ("a.ts", "kit", "kit/n.ts", exporting(
        {"mine": "./n.ts", "default": "./d.ts"}, "d.ts", config=options(customConditions=["mine"]))),
    "import": ("a.ts", "kit", "kit/i.ts", exporting({"require": "./r.ts", "import": "./i.ts"}, "r.ts")),
    "require": ("a.ts", "kit", "kit/r.ts", exporting(
        {"import": "./i.ts", "require": "./r.ts"}, "i.ts", config={"compilerOptions": {"module": "nodenext"}})),
    "a hidden subpath": ("a.ts", "kit/in/w", None, exporting({"./*": "./*.ts", "./in/*": None}, "in/w.ts")),
    "a subpath that is not exported": ("a.ts", "kit/w", None, exporting("./i.ts", "i.ts", "w.ts")),
    "imports that name a package": ("a.ts", "#k", "kit/i.ts", exporting("./i.ts") | {
        "package.json": {"workspaces": ["kit"], "imports": {"#k": {"default": "kit"}}},
    }),
    "the source by outDir": ("a.ts", "kit", "kit/code/i.ts", exporting("./made/i.js") | {
        "kit/tsconfig.json": options(outDir="made", rootDir="code"),
    }),
    "a star is one folder": ("libs/deep/a.ts", "kit", "libs/kit/index.ts", twins(**{
        "package.json": {"workspaces": ["./libs/*/"]},
    })),
    "only a fixture has the name": ("a.ts", "kit", None, {
        "package.json": {"workspaces": ["p/*"]}, "p/a/t/package.json": {"name": "kit"}, "p/a/t/index.ts": "",
    }),
    "a negated pattern": ("a.ts", "kit", "libs/deep/kit/index.ts", twins(**{
        "package.json": {"workspaces": {"packages": ["{apps,libs}/**", "!libs/kit"]}},
    })),
    "pnpm's list": ("a.ts", "kit", "libs/deep/kit/index.ts", twins(**{
        "pnpm-workspace.yaml": "packages:\n  # all\n\n- 'apps/*'\n- libs/deep/* # these\nonlyBuilt:\n  - libs/*\n",
    })),
    "pnpm's list on one line": ("a.ts", "kit", "libs/deep/kit/index.ts", twins(**{
        "pnpm-workspace.yaml": 'packages: ["libs/**", "!libs/kit/**"]\n',
    })),
    "pnpm's settings alone": ("a.ts", "kit", None, twins(**{"pnpm-workspace.yaml": "hoist: false\n"})),
    "Lerna's list": ("a.ts", "kit", "libs/deep/kit/index.ts", twins(**{"lerna.json": {"packages": ["libs/*/*"]}})),
    "Rush": ("apps/a.ts", "kit", "libs/deep/kit/index.ts", twins(**{
        "rush.json": {"projects": [{"packageName": "kit", "projectFolder": "libs/deep/kit"}]},
    })),
}  # fmt: skip


def compiled(flags, include='"w.h"', **files):
    commands = [
        {"directory": ".", "file": "src/first.c", "command": "cc -Ia -c src/first.c"},
        {"directory": ".", "file": "src/m.c", "command": f"cc {flags} -c src/m.c"},
    ]
    return {"compile_commands.json": commands, "src/m.c": f"#include {include}\n", "a/w.h": "", **files}


INCLUDES = {
    "the file's own flags": ("src/m.c", "w.h", "z/w.h", compiled("-Iz")),
    "angle brackets skip the own folder": ("src/m.c", "w.h", "z/w.h", compiled("-I z", "<w.h>", **empty("src/w.h"))),
    "quotes start there": ("src/m.c", "w.h", "src/w.h", compiled("-Iz", **empty("z/w.h"))),
    "a system header is no file of the project": ("src/m.c", "w.h", None, compiled("-Iz", "<w.h>")),
    "system folders come later": ("src/m.c", "w.h", "z/w.h", compiled("-isystem a -Iz")),
    "a system folder ignores its -I": ("src/m.c", "w.h", "z/w.h", compiled("-Ia -Iz -isystem a")),
    "idirafter comes last": ("src/m.c", "w.h", "z/w.h", compiled("-idirafter a -isystem z")),
    "iquote comes first": ("src/m.c", "w.h", "z/w.h", compiled("-Ia -iquote z")),
    "iquote is only for quotes": ("src/m.c", "w.h", "z/w.h", compiled("-iquote a -Iz", "<w.h>")),
    "a space in a folder": ("src/m.c", "w.h", "z z/w.h", compiled("'-DA= -Ia' -Iz\\ z")),
    "response files": ("src/m.c", "w.h", "z/w.h", compiled("@x.rsp", **{"x.rsp": "-O2\n@y.rsp", "y.rsp": '-I"z"'})),
    "a header borrows its source's flags": ("src/m.h", "w.h", "z/w.h", compiled("-Iz")),
}  # fmt: skip

MODULES = {
    "beside a script": ("tools/run.py", "utils", "tools/utils.py", empty("utils.py")),
    "not beside a package's module": ("p/run.py", "utils", "utils.py", empty("p/__init__.py", "p/utils.py")),
    "around a package": ("t/p/run.py", "utils", "t/utils.py", empty("t/p/__init__.py", "utils.py")),
    **{
        f"pytest's path in {name}": ("t/test_a.py", "w", "code/w.py", {name: text, "w.py": ""})
        for name, text in {
            "pyproject.toml": '[tool.pytest]\npythonpath = ["code"]',
            "pytest.toml": '[pytest]\npythonpath = ["code"]',
            "pytest.ini": "[pytest]\npythonpath = other code",
            "setup.cfg": "[tool:pytest]\npythonpath =\n  code",
        }.items()
    },
}


@pytest.mark.parametrize("case", SCRIPTS | INCLUDES | MODULES)
def test_import(make, case):
    importer, module, expected, files = (SCRIPTS | INCLUDES | MODULES)[case]
    fixture = make("--- README\n")
    for path, content in (empty(importer, expected or importer) | files).items():
        fixture.write(path, content if isinstance(content, str) else json.dumps(content))
    with fixture.workspace() as workspace:
        found = module_files(workspace, fixture.path(importer), module)
        assert next(map(workspace.relative, found), None) == expected


def go_twins(used, other, user="main.go", header=""):
    return "home", (
        f"--- {user}\npackage p\nvar at = home()\n--- {other}\n{header}package p\nfunc home() {{}}\n"
        f"--- {used}\npackage p\nfunc home() {{}} HERE\n"
    )


CARGO = '--- Cargo.toml\n[package]\nname = "mill"\nedition = "2021"\n[dependencies]\nb = { path = "b" }\n'
LANDINGS = {
    "Go ignores a file with an underscore first": go_twins("new.go", "_old.go"),
    "a system in the middle of a name": go_twins("no_windows_here.go", "a_darwin.go"),
    "a system that is the whole name": go_twins("windows.go", "a_plan9.go"),
    "a word that Go does not know": go_twins("b_mac.go", "a_linux_arm64.go"),
    "the user's name is read by the same rule": go_twins("b_linux.go", "a_windows.go", "no_windows_here.go"),
    "one BSD is not another": go_twins("b_openbsd.go", "a_freebsd.go", "m_openbsd_test.go"),
    "a constraint after a long licence": go_twins("b.go", "a.go", header=f"// {'x' * 5000}\n\n//go:build ignore\n\n"),
    "a crate that the root renames": ("Loom", (
        "--- src/hall.rs\nuse kit::Loom;\n--- src/lib.rs\nextern crate b as kit;\nmod hall;\n"
        f'{CARGO}--- b/Cargo.toml\n[package]\nname = "b"\n--- b/src/lib.rs\npub struct Loom; HERE\n'
    )),
    "a crate that the file renames": ("Loom", (
        "--- src/lib.rs\nextern crate b as kit;\nuse kit::Loom;\n"
        f'{CARGO}--- b/Cargo.toml\n[package]\nname = "b"\n--- b/src/lib.rs\npub struct Loom; HERE\n'
    )),
    "the crate of a module that tests share": ("Loom", (
        "--- tests/common/mod.rs\nuse crate::Loom;\n--- tests/alone.rs\npub struct Loom;\n"
        f"--- src/lib.rs\npub struct Loom;\n{CARGO}--- tests/weave.rs\nmod common;\npub struct Loom; HERE\n"
    )),
}  # fmt: skip


@pytest.mark.parametrize("case", LANDINGS)
def test_landing(make, case):
    check_landing(make, *LANDINGS[case])
