import pytest

from kwlsp.features.definition import definition


@pytest.fixture
def check(make):
    """The definition at the cursor is the marked ranges, before anything is indexed and after."""

    def check(text):
        fixture = make(text)
        for indexed in (False, True):
            with fixture.workspace() as workspace:
                if not indexed:
                    workspace.index.need = lambda *_: None  # as in a server that has only just started
                found = definition(workspace, *fixture.at_cursor())
                assert fixture.marked(found.locations if found else []) == fixture.marks, f"{indexed=}"

    return check


DECLARED = {
    "a type beats its constructors, two pages away": """
        --- g.h
        class LAB_API Gauge {
                      ^^^^^
          Gauge();
        };
        --- book g.h: x
        --- book docs/g.h_docs.md: Ga$0uge
    """,
    "through a keyword file's keyword file": """
        --- g.py
        class Gauge: ...
              ^^^^^
        --- book g.py: Gauge
        --- book docs/g.py_kw.md: Ga$0uge
    """,
    "the body, not the forward declaration": """
        --- g.h
        struct Queue;
        struct Queue {};
               ^^^^^
        --- book g.h: Que$0ue
    """,
    "all overloads, then their bodies": """
        --- g.h
        namespace lab {
        void read(int);
             ^^^^
        void read(char);
             ^^^^
        }
        --- g.cpp
        #include "g.h"
        void lab::read(int) {}
                  ^^^^
        void other::read(int) {}
        --- book g.h: re$0ad
        --- book g.cpp: read
    """,
    "a reopened namespace once": """
        --- g.h
        namespace lab {}
                  ^^^
        namespace lab {}
        --- book g.h: la$0b
    """,
    "a field set on self": """
        --- g.py
        class A:
            def __init__(self, size):
                self.size = size
                     ^^^^
        --- book g.py: si$0ze
    """,
    "a qualified entry": """
        --- g.py
        class A:
            def run(self): ...
        class B:
            def run(self): ...
                ^^^
        --- book g.py: B.r$0un()
    """,
    "the embedded copy of a missing origin": """
        --- docs/g.py_docs.md
        # Documentation: `g.py`

        ## Original Source

        ```python
        class Gauge: ...
              ^^^^^
        ```
        --- docs/g.py_kw.md
        # Keyword Index: `g.py`

        - **`Ga$0uge`**: [docs](./g.py_docs.md)
    """,
    "a forward declaration that nothing completes": """
        --- g.h
        class Limit;
              ^^^^^
        --- book g.h: Li$0mit
    """,
}

IMPORTED = {
    "from a package's own submodule, not from a namesake behind a wildcard": """
        --- pkg/__init__.py
        from pkg.parts import *
        from pkg import tools as tools
        --- pkg/parts/__init__.py
        --- pkg/parts/tools.py
        def trim(): ...
        --- pkg/tools.py
        def trim(): ...
            ^^^^
        --- app.py
        import pkg
        pkg.tools.trim()
        --- book app.py: tr$0im
    """,
    "through re-exports and an alias": """
        --- pkg/__init__.py
        from .parts import *
        --- pkg/parts/__init__.py
        from pkg.parts.core import Core as Heart
        --- pkg/parts/core.py
        class Core: ...
              ^^^^
        --- app.py
        from pkg import Heart
        --- book app.py: Hea$0rt
    """,
    "a module": """
        --- pkg/core.py
        ^file
        --- app.py
        from pkg.core import x
        --- book app.py: pkg.co$0re
    """,
    "a submodule that its package imports from itself": """
        --- pkg/__init__.py
        from . import core
        --- pkg/core.py
        ^file
        --- app.py
        from pkg import core
        --- book app.py: co$0re
    """,
    "the package that a dotted import binds": """
        --- pkg/__init__.py
        ^file
        --- pkg/core.py
        --- app.py
        import pkg.core
        --- book app.py: p$0kg
    """,
    "a circle of imports stays at the import": """
        --- a.py
        from b import Lost
                      ^^^^
        --- b.py
        from a import Lost
        --- book a.py: Lo$0st
    """,
    "the standard library is not a file of the same name": """
        --- pkg/typing.py
        class Any: ...
        --- pkg/a.py
        from typing import Any
                           ^^^
        --- book pkg/a.py: An$0y
    """,
    "an include beside the file first": """
        --- util.h
        --- a/util.h
        ^file
        --- a/g.h
        #include "util.h"
        --- book a/g.h: util$0.h
    """,
    "an include by the end of its path, the nearest": """
        --- far/src/lab/util.h
        --- near/src/lab/util.h
        ^file
        --- near/app/g.h
        #include <lab/util.h>
        --- book near/app/g.h: lab/util$0.h
    """,
    "a default export": """
        --- lib/Item.jsx
        export default class Item {}
                             ^^^^
        --- lib/grid.js
        import Item from "./Item";
        --- book lib/grid.js: It$0em
    """,
    "a Rust use through a module": """
        --- src/lib.rs
        mod parts;
        pub use parts::Gauge;
        --- src/parts.rs
        pub struct Gauge;
                   ^^^^^
        --- src/app.rs
        use crate::Gauge;
        --- book src/app.rs: Ga$0uge
    """,
    "a Java import": """
        --- src/org/lab/Gauge.java
        package org.lab;
        public class Gauge {}
                     ^^^^^
        --- src/org/app/App.java
        package org.app;
        import org.lab.Gauge;
        class App {}
        --- book src/org/app/App.java: Ga$0uge
    """,
}

USED = {
    "a chain of includes, in the right namespace": """
        --- ir/node.h
        namespace ir { class Node {}; }
        --- grad/node.h
        namespace grad { class Node {}; }
                               ^^^^
        --- grad/edge.h
        #include "grad/node.h"
        --- grad/engine.h
        #include "ir/node.h"
        #include "grad/edge.h"
        namespace grad { void run(Node* root); }
        --- book ir/node.h: Node
        --- book grad/node.h: Node
        --- book grad/engine.h: No$0de
    """,
    "a forward declaration's class": """
        --- limit.h
        class Limit {};
              ^^^^^
        --- order.h
        class Limit;
        --- book limit.h: Limit
        --- book order.h: Lim$0it
    """,
    "a name that a header carries into another namespace": """
        --- core.h
        namespace core { struct Device {}; }
                                ^^^^^^
        namespace lab { using namespace core; }
        --- app.h
        #include "core.h"
        void use(lab::Device d);
        --- book app.h: Dev$0ice
    """,
    "an inherited method before a function further out": """
        --- base.h
        int size();
        struct Base { int size(); };
                          ^^^^
        --- app.h
        #include "base.h"
        struct App : Base { int twice() { return 2 * size(); } };
        --- book app.h: si$0ze
    """,
    "a member of a value whose type is written": """
        --- base.h
        struct Other { bool empty(); };
        struct Box { bool empty(); };
                          ^^^^^
        --- app.h
        #include "base.h"
        inline bool f(const Box& box) { return box.empty(); }
        --- book app.h: em$0pty
    """,
    "not a member of a value of unknown type": """
        --- base.h
        struct Box { bool empty(); };
        --- app.h
        #include "base.h"
        inline bool f() { return make().empty(); }
                                        ^^^^^
        --- book base.h: empty
        --- book app.h: em$0pty
    """,
    "not the standard library's": """
        --- base.h
        int size(int);
        namespace std { int size(char); }
        --- app.h
        #include "base.h"
        inline int f() { return std::size(all); }
                                     ^^^^
        --- book base.h: size
        --- book app.h: si$0ze
    """,
    "not a local": """
        --- base.h
        int bid();
        --- app.h
        #include "base.h"
        inline int f() { int bid = 1; return bid; }
                             ^^^
        --- book base.h: bid
        --- book app.h: b$0id
    """,
    "not without evidence": """
        --- base.h
        namespace other { struct Shape {}; }
        --- app.h
        namespace lab { Shape f(); }
                        ^^^^^
        --- book base.h: Shape
        --- book app.h: Sh$0ape
    """,
    "not from a comment": """
        --- base.h
        struct Graph {};
        --- app.h
        #include "base.h"
        // Builds the Graph.
                      ^^^^^
        --- book base.h: Graph
        --- book app.h: Gr$0aph
    """,
    "not in another language": """
        --- base.h
        struct Shape {};
        --- app.py
        print(Shape)
              ^^^^^
        --- book base.h: Shape
        --- book app.py: Sh$0ape
    """,
    "an attribute of an imported module": """
        --- pkg/__init__.py
        --- pkg/nn/__init__.py
        from .linear import Linear
        --- pkg/nn/linear.py
        class Linear: ...
              ^^^^^^
        --- app.py
        import pkg
        layer = pkg.nn.Linear()
        --- book app.py: Lin$0ear
    """,
    "a method of an imported base class": """
        --- base.py
        class Base:
            def reset(self): ...
                ^^^^^
        --- app.py
        from base import Base
        class App(Base):
            def run(self):
                self.reset()
        --- book app.py: re$0set
    """,
    "another file of a Go package": """
        --- lab/gauge.go
        package lab
        type Gauge struct{}
             ^^^^^
        --- lab/app.go
        package lab
        func New() *Gauge { return nil }
        --- book lab/app.go: Ga$0uge
    """,
    "a sourced shell function": """
        --- bin/lib.sh
        greet() { echo hi; }
        ^^^^^
        --- bin/run.sh
        source "$(dirname "$0")/lib.sh"
        greet
        --- book bin/run.sh: gr$0eet
    """.replace('"$0"', '"$BASH_SOURCE"'),
}

OCCURS = {
    "code before comments and strings": """
        --- g.py
        # the total
        def f():
            print("total", subtotal)
            total = 1
            ^^^^^
        --- book g.py: to$0tal
    """,
    "a file in no known language": """
        --- Cargo.toml
        [dev-dependencies2]
        [dependencies]
         ^^^^^^^^^^^^
        --- book Cargo.toml: depend$0encies
    """,
    "a template word goes to its heading, past the copy and the prose": """
        --- g.py
        x = 1
        --- docs/g.py_docs.md
        # Documentation: `g.py`

        See Design below.

        ## Original Source

        ```python
        x = 1
        ```

        ## Architecture & Design
                          ^^^^^^
        --- book docs/g.py_docs.md: Des$0ign
    """,
    "the entry's own link": """
        --- g.py
        --- docs/g.py_docs.md
        # Documentation: `g.py`

        ## Gone
        ^^^^^^^
        --- docs/g.py_kw.md
        # Keyword Index: `g.py`

        - **`Go$0ne`**: [docs](./g.py_docs.md#gone)
    """,
    "the entry itself": """
        --- docs/g.py_kw.md
        # Keyword Index: `g.py`

        - **`Gone$0`**: [docs](./g.py_docs.md)
             ^^^^
    """,
}

ELSEWHERE = {
    "a link with an anchor": """
        --- notes.md
        [se$0e](guide/use%20it.md#second-part)
        --- guide/use it.md
        # First
        ## Second part
        ^^^^^^^^^^^^^^
    """,
    "a link to a line": """
        --- notes.md
        [se$0e](g.py#L2)
        --- g.py
        a = 1
        b = 2
        ^^^^^
    """,
    "a link at the wrong depth": """
        --- lib/g.py
        ^file
        --- docs/lib/g.py_kw.md
        # Keyword Index: `lib/g.py`

        - **Source**: [lib/g.py](../li$0b/g.py)
    """,
    "a dead link leads nowhere": """
        --- notes.md
        [se$0e](gone.md)
    """,
    "prose leads nowhere": """
        --- g.py
        class Gauge: ...
        --- book g.py: Gauge
        --- notes.md
        The Gau$0ge.
    """,
    "a title": """
        --- g.py
        ^file
        --- docs/g.py_kw.md
        # Keyword In$0dex: `g.py`
    """,
    "a code span that names a file": """
        --- lib/g.py
        ^file
        --- notes.md
        See `lib/g$0.py`.
    """,
    "a Section Map row": """
        --- docs/g.py_docs.md
        # Documentation: `g.py`

        ## Testing & Usage
           ^^^^^^^^^^^^^^^
        --- docs/g.py_kw.md
        # Keyword Index: `g.py`

        ## Keyword â†’ Section Map

        - **Testing & Usage**: how to r$0un it
    """,
    "a word of the embedded copy, by its own scope": """
        --- g.py
        class A:
            def run(self): ...
        class B:
            def run(self): self.run()
                ^^^
        --- docs/g.py_docs.md
        # Documentation: `g.py`

        ## Original Source

        ```python
        class A:
            def run(self): ...
        class B:
            def run(self): self.r$0un()
        ```
    """,
    "an entry of a folder's index": """
        --- lib/a.py
        def helper(): ...
        --- lib/b.py
        def helper(): ...
            ^^^^^^
        --- book lib/a.py: helper
        --- book lib/b.py: helper
        --- docs/lib/sub.md
        # Keywords of lib

        ### hel$0per

        Found in: `b.py`

        ### other

        Found in: `a.py`
    """,
}
CASES = DECLARED | IMPORTED | USED | OCCURS | ELSEWHERE


@pytest.mark.parametrize("case", CASES)
def test_definition(check, case):
    check(CASES[case])


@pytest.mark.parametrize(
    ("span", "expected"),
    [("`lab.Gau$0ge()`", ("lab.py", 0, 6, 11)), ("`Wob$0ble`", ("docs/lab.py_kw.md", 13, 5, 11))],
)
def test_a_code_span_of_any_page_goes_to_the_declaration_else_to_the_best_entry(make, span, expected):
    fixture = make(f"--- lab.py\nclass Gauge: ...  # Wobble\n--- book lab.py: Gauge Wobble\n--- notes.md\n{span}")
    with fixture.workspace() as workspace:
        assert fixture.marked(definition(workspace, *fixture.at_cursor()).locations) == [expected]


def test_imports_are_followed_through_embedded_copies_where_the_sources_are_missing(make):
    fixture = make("""
        --- lab/core.py
        class Core: ...
        --- lab/app.py
        from lab.core import Core
        --- book lab/core.py: Core
        --- book lab/app.py: Co$0re
    """)
    for name in ("lab/core.py", "lab/app.py"):
        (fixture.folder / name).unlink()
    with fixture.workspace() as workspace:
        found = definition(workspace, *fixture.at_cursor())
    assert fixture.marked(found.locations) == [("docs/lab/core.py_docs.md", 9, 6, 10)]
