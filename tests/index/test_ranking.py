"""Each case has one signal decide. The loser has the shorter path and the earlier name, which would break a tie."""

import pytest

from kwlsp.features.symbols import symbols

CLASS = "class Kiln: ...\n"
STRUCT = "struct Kiln {};\n"


def users(code, suffix="py"):
    return {f"user{number}.{suffix}": code for number in range(4)}


def order(make, files, query, buffers=()):
    fixture = make("".join(f"--- {name}\n{text}" for name, text in files.items()) + "--- n.txt\n--- book n.txt:\n")
    with fixture.workspace() as workspace:
        for name in buffers:
            workspace.files.open(fixture.path(name), "\n" + files[name])
        found = symbols(workspace, query)
        return [workspace.relative(symbol.origin) for symbol in found if symbol.kind != "file"]


WINNER = {"z/w/win.py": CLASS}
CASES = {
    "imported": WINNER | {"a.py": CLASS} | users("from z.w.win import Kiln\n"),
    "imported relatively": WINNER | {"a.py": CLASS} | {f"z/u{n}.py": "from .w.win import Kiln\n" for n in range(4)},
    "used through an alias": WINNER | {"a.py": CLASS} | users("import z.w.win as w\nw.Kiln()\n"),
    "used through a package": WINNER
    | {"z/a.py": CLASS, "z/w/__init__.py": "from .win import *\n", "z/__init__.py": "from z.w import Kiln\n"}
    | {"b/__init__.py": CLASS}
    | users("import z\nz.Kiln()\n"),
    "exported": WINNER | {"a.py": CLASS, "z/__init__.py": "from .w.win import Kiln\n"},
    "exported from a private module": {"z/_win.py": CLASS, "a.py": CLASS, "z/__init__.py": "from ._win import Kiln\n"},
    "used in a namespace": {"win.h": f"namespace z::w {{ {STRUCT} }}\n", "a.h": f"namespace a {{ {STRUCT} }}\n"}
    | users("w::Kiln kiln;\n", "cpp"),
    "used in Go": {"z/w/k.go": "package w\ntype Kiln struct{}\n", "a/k.go": "package a\ntype Kiln struct{}\n"}
    | users('package main\nimport "example.org/shop/z/w"\nvar oven w.Kiln\n', "go"),
    "imported in TypeScript": {"z/w/k.ts": "export class Kiln {}\n", "a.ts": "export class Kiln {}\n"}
    | users('import { Kiln } from "./z/w/k.js";\n', "ts"),
    "imported in Java": {"src/z/w/Kiln.java": "public class Kiln {}\n", "src/a/Kiln.java": "public class Kiln {}\n"}
    | users("import z.w.Kiln;\n", "java"),
    "imported in Rust": {"src/z/w.rs": "pub struct Kiln;\n", "src/a.rs": "pub struct Kiln;\n"}
    | users("use crate::z::w::Kiln;\n", "rs"),
    "documented": {"z/w/win.py": "class Kiln: 'Fires clay.'\n", "a.py": CLASS},
    "public in Rust": {"z.rs": "pub fn Kiln() {}\n", "a.rs": "fn Kiln() {}\n"},
    "not in a private module": WINNER | {"_a.py": CLASS},
    "not static": {"win.c": "void Kiln() {}\n", "a.c": "static void Kiln() {}\n"},
    "not in a test folder": WINNER | {"tests/a.py": CLASS},
    "not in a test file": WINNER | {"a_test.py": CLASS},
    "not vendored": {"z/w/x/k.go": "package x\nfunc Kiln() {}\n", "vendor/k.go": "package k\nfunc Kiln() {}\n"},
    "not generated": WINNER | {"a.py": "# @generated\n\n" + CLASS},
    "not deprecated": WINNER | {"a.py": "@deprecated('Use an oven.')\n" + CLASS},
    "not deprecated in its comment": WINNER | {"a.js": "/** @deprecated */\nclass Kiln {}\n"},
    "not local": WINNER | {"a.py": "def f():\n    " + CLASS},
    "not a variable, even one in use": {"z/w/win.py": "def Kiln(): ...\n", "a.py": "Kiln = 1\n"}
    | users("from a import Kiln\n"),
    "not a member": {"z/w/win.py": "def Kiln(): ...\n", "a.py": "class A:\n    def Kiln(self): ...\n"},
    "a member of the type in use": dict.fromkeys(("z/w.py", "a.py"), "class A:\n    def Kiln(self): ...\n")
    | users("from z.w import A\n"),
    "defined": {"win.h": f"namespace z::w {{ {STRUCT} }}\n", "a.h": "struct Kiln;\n"},
    "in the query's case": {"z/w/win.py": "def Kiln(): ...\n", "a.py": "class kiln: ...\n"},
}


@pytest.mark.parametrize("case", CASES)
def test_the_first_file_wins(make, case):
    found = order(make, CASES[case], "Kiln")
    assert found[0] == next(iter(CASES[case]))
    assert len(set(found)) > 1


def test_a_query_in_lower_case_prefers_its_own_case_too(make):
    assert order(make, {"a.py": CLASS, "b.py": "def kiln(): ...\n"}, "kiln") == ["b.py", "a.py"]


def test_an_exact_name_beats_a_longer_one_that_is_in_use(make):
    files = {"tests/b.py": CLASS, "a.py": "class Kilns: 'Many.'\n"} | users("from a import Kilns\n")
    assert order(make, files, "Kiln") == ["tests/b.py", "a.py"]


def test_a_symbol_keeps_its_users_while_its_file_is_open(make):
    assert order(make, CASES["imported"], "Kiln", buffers=["z/w/win.py"]) == ["z/w/win.py", "a.py"]
