import subprocess
import sys

import pytest

from kwlsp.source.languages import language_of
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem
from tests.source.reading import source


def targets(importer, module):
    return ModuleSystem.of(language_of(importer)).targets(importer, module, "/w")


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        ("h", '#include "a/b.h"\n  # include <vector>\n// #include "no.h"', [("a/b.h", "*", ""), ("vector", "*", "")]),
        ("py", "import a.b.c, a.b as c", [("a.b.c", "", "a.b.c"), ("a.b", "", "c")]),
        (
            "py",
            "from ..a import (b as c,  # why\n  d)\nfrom . import *",
            [("..a", "b", "c"), ("..a", "d", "d"), (".", "*", "")],
        ),
        (
            "py",
            "def f():\n    x = 1\n    if x: import a\ndef g():\n    from b import c",
            [("a", "", "a"), ("b", "c", "c")],
        ),
        (
            "js",
            "import A, { b as c, type D } from './a';",
            [("./a", "default", "A"), ("./a", "b", "c"), ("./a", "D", "D")],
        ),
        ("js", "import * as a from 'a'; import './b.css';", [("a", "", "a"), ("./b.css", "", "")]),
        ("ts", "export { default as A } from './a'; export * from './b';", [("./a", "default", "A"), ("./b", "*", "")]),
        (
            "js",
            "const a = require('a'), { b: c } = require('b'), e = require('d').f;",
            [("a", "", "a"), ("b", "b", "c"), ("d", "f", "e")],
        ),
        ("js", "module.exports = require('./a');", [("./a", "*", "")]),
        (
            "rs",
            "pub use crate::a::{self, b::C as D, e::*}; mod f;",
            [("crate", "a", "a"), ("crate::a::b", "C", "D"), ("crate::a::e", "*", ""), ("f", "", "f")],
        ),
        ("go", 'package p\nimport ("a/b/v2"; c "a/d"; . "e")', [("a/b/v2", "", "b"), ("a/d", "", "c"), ("e", "*", "")]),
        ("java", "import a.B; import static a.B.c; import d.*;", [("a", "B", "B"), ("a.B", "c", "c"), ("d", "*", "")]),
        ("sh", 'source lib.sh\n. "$DIR/env.sh" now', [("lib.sh", "*", ""), ("$DIR/env.sh", "*", "")]),
    ],
)
def test_imports(suffix, text, expected):
    assert [each[:3] for each in source(suffix, text).imports] == expected


def test_opened_namespaces():
    assert source("cc", "using namespace a::b;\n// using namespace no;\nusing namespace ::c;").opened_namespaces == [
        ("a", "b"),
        ("c",),
    ]


def test_includes_need_no_parser():
    program = (
        "import sys; from kwlsp.source import languages, source;"
        "assert source.Source('#include <a.h>', languages.language_of('a.c')).imports;"
        "assert 'tree_sitter' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        ("/w/a/x.h", "../b/y.h", Target("/w/b/y.h")),
        ("/w/a/x.h", "b/y.h", Target("b/y.h", anywhere=True)),
        ("/w/a/b/x.py", "..c", Target("/w/a/c.py")),
        ("/w/a/b/x.py", ".", Target("/w/a/b/__init__.py")),
        ("/w/tests/x.py", "a.b", Target("/w/src/a/b/__init__.pyi")),
        ("/w/lib/x.js", "./Grid", Target("/w/lib/Grid.jsx")),
        ("/w/lib/x.ts", "../a.js", Target("/w/a.ts")),
        ("/w/lib/x.ts", ".", Target("/w/lib/index.ts")),
        ("/w/src/a/b.rs", "crate::c::d", Target("/w/src/c/d/mod.rs")),
        ("/w/src/a/b.rs", "super", Target("/w/src/a.rs")),
        ("/w/src/a/mod.rs", "super::c", Target("/w/src/c.rs")),
        ("/w/src/a.rs", "b", Target("/w/src/a/b.rs")),
        ("/w/src/a.rs", "other_crate::b", Target("other-crate/src/b.rs", anywhere=True)),
        ("/w/cmd/x.go", "example.com/shop/internal/cart", Target("/w/internal/cart", package=True)),
        ("/w/src/a/X.java", "b.c.Outer.Inner", Target("b/c/Outer.java", anywhere=True)),
        ("/w/src/a/X.java", "b.c", Target("b/c", anywhere=True, package=True)),
        ("/w/ci/x.sh", '$(dirname "$0")/lib/y.sh', Target("/w/ci/lib/y.sh")),
    ],
)
def test_targets(importer, module, expected):
    assert expected in targets(importer, module)


@pytest.mark.parametrize(
    ("importer", "module"),
    [
        ("/w/a/x.py", "typing"),
        ("/w/x.js", "react"),
        ("/w/x.rs", "std::io"),
        ("/w/x.go", "net/http"),
        ("/w/X.java", "java.io"),
    ],
)
def test_a_standard_or_installed_module_has_no_target(importer, module):
    assert targets(importer, module) == []


@pytest.mark.parametrize("header", ["math.h", "string.h", "complex.h", "time.h", "unistd.h", "memory", "string_view"])
def test_a_standard_header_is_only_looked_for_beside_the_file(header):
    assert targets("/w/a/x.cc", header) == [Target(f"/w/a/{header}")]


@pytest.mark.parametrize("header", ["util/math.h", "maths.h", "Eigen/Core"])
def test_another_header_is_looked_for_anywhere(header):
    assert Target(header, anywhere=True) in targets("/w/a/x.cc", header)


def test_the_top_package_comes_before_a_namesake_inside_it():
    found = [target.path for target in targets("/w/lib/sub/x.py", "lib")]
    assert found.index("/w/lib/__init__.py") < found.index("/w/lib/sub/lib.py")


def test_submodules():
    python, rust, script = (ModuleSystem.of(language_of(name)) for name in ("a.py", "a.rs", "a.js"))
    assert [python.submodule(".", "x"), python.submodule("a", "x"), rust.submodule("a", "b")] == [
        ".x",
        "a.x",
        "a::b",
    ]
    assert script.submodule("./a", "b") is None


@pytest.mark.parametrize(
    ("path", "scope"),
    [
        ("pkg/nn/linear.py", "pkg nn linear"),
        ("src/pkg/__init__.pyi", "pkg"),
        ("crate/src/a/mod.rs", "a"),
        ("internal/cart/total.go", "cart"),
        ("app/src/main/java/a/b/C.java", "a b"),
        ("lib/grid/index.js", "lib grid"),
        ("a/b.h", ""),
    ],
)
def test_module_scope(path, scope):
    assert ModuleSystem.of(language_of(path)).scope(path) == tuple(scope.split())


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("/w/a.CUH", "", "CUDA"),
        ("/w/a.js.flow", "", "JavaScript"),
        ("/w/run", "#!/usr/bin/env -S python3.12 -u\n", "Python"),
        ("/w/run", "#! /bin/bash\n", "Shell"),
        ("/w.py/c", "", None),
        ("/w/a.txt", "text", None),
    ],
)
def test_language_of(path, text, name):
    language = language_of(path, text)
    assert (language and language.name) == name
