"""Each case marks the answer. The cursor is on a declaration or on a use of it."""

import pytest

from kwlsp.features.uses.calls import by_caller, callees
from kwlsp.features.uses.implementations import implementations
from kwlsp.features.uses.kinds import UseKind
from kwlsp.features.uses.limits import Limits
from kwlsp.features.uses.search import uses
from kwlsp.features.uses.supertypes import supertypes
from kwlsp.resolve.cursor import word_at
from kwlsp.resolve.occurrences import meaning

ALL = Limits(1000)


def ask(fixture, feature, *more, buffers=()):
    with fixture.workspace() as workspace:
        for name in buffers:
            workspace.files.open(fixture.path(name), buffers[name])
        path, offset = fixture.at_cursor()
        origin = workspace.source_of(path)
        return feature(workspace, meaning(workspace, origin, word_at(origin.string, offset)).declarations, *more)


def places(fixture, found):
    return sorted(fixture.marked(each.location for each in found))


CERTAIN = {
    "namesakes, comments and strings are left out": """
        --- a.py
        def ti$0ck(): ...
        def twice(): tick()  # tick
                     ^^^^
        def other(tick): return tick, "a tick"
        --- b.py
        def tick(): ...
        tick()
        --- c.js
        tick()
    """,
    "a renamed import, and one of that": """
        --- a.py
        def ti$0ck(): ...
        --- b.py
        from a import tick as step
                      ^^^^
                              ^^^^
        --- c.py
        from b import step as go
                      ^^^^
                              ^^
        go()
        ^^
        --- d.py
        import b
        b.step()
          ^^^^
    """,
    "a renamed export behind a barrel": """
        --- a.ts
        function ti$0ck() {}
        export { tick as step }
                 ^^^^
        --- index.ts
        export * from './a'
        --- c.ts
        import { step } from './index'
                 ^^^^
        step()
        ^^^^
    """,
    "a default export": """
        --- clock/index.ts
        export default function ti$0ck() {}
        --- app/c.ts
        import step from '../clock'
               ^^^^
        step()
        ^^^^
    """,
    "what a template takes from its script": """
        --- a.vue
        <script setup>
        function ti$0ck() {}
        </script>
        <template><b @click="tick()" /></template>
                             ^^^^
    """,
    "a renamed use in Rust": """
        --- src/lib.rs
        mod a;
        use a::tick as step;
               ^^^^
                       ^^^^
        fn main() { step() }
                    ^^^^
        --- src/a.rs
        pub fn ti$0ck() {}
    """,
    "overloads, a prototype and its body are one": """
        --- a.h
        void tick(int);
        void tick(char);
        --- a.cc
        #include "a.h"
        void ti$0ck(int) {}
        --- b.cc
        #include "a.h"
        void f() { tick('c'); }
                   ^^^^
        --- c.cc
        static void tick(int) {}
        void g() { tick(1); }
    """,
    "an opaque type of C": """
        --- a.h
        typedef struct clock clock;
                       ^^^^^
        void stop(clock *it);
                  ^^^^^
        --- a.c
        #include "a.h"
        struct cl$0ock { int ticks; };
    """,
    "a member, by the type of its value": """
        --- A.java
        class A { void ti$0ck() {} }
        --- B.java
        class B { void tick() {} void f(A a, B b) { a.tick(); b.tick(); tick(); } }
                                                      ^^^^
    """,
    "a function that is assigned to a member": """
        --- a.ts
        interface Clock { ti$0ck?: () => void }
        function wind(clock: Clock) { clock.tick = () => {} }
                                            ^^^^
    """,
    "a constructor is called by the name of its type": """
        --- a.py
        class Clock:
            def __in$0it__(self): ...
        def make() -> Clock: return Clock()
                                    ^^^^^
    """,
}


@pytest.mark.parametrize("text", CERTAIN.values(), ids=CERTAIN)
def test_certain_uses(make, text):
    fixture = make(text)
    found = ask(fixture, uses, ALL)
    assert (places(fixture, found.certain), found.possible) == (sorted(fixture.marks), [])


POSSIBLE = {
    "a member of an untyped value": """
        --- a.py
        class Clock:
            def ti$0ck(self): ...
        def run(it): it.tick()
                        ^^^^
    """,
    "a string that is the name": """
        --- a.py
        def ti$0ck(): ...
        patch("a.tick")
                 ^^^^
    """,
    "a table in a query": """
        --- a.sql
        CREATE TABLE clo$0cks (id int);
        SELECT id FROM clocks;
                       ^^^^^^
    """,
    "a call through the base": """
        --- a.ts
        interface Timer { tick(): void }
        class Clock implements Timer { ti$0ck() {} }
        function run(it: Timer) { it.tick() }
                                     ^^^^
    """,
    "a call through an implicit interface": """
        --- a.go
        package a
        type Timer interface { Tick() }
        type Clock struct{}
        func (c Clock) Ti$0ck() {}
        func run(it Timer) { it.Tick() }
                                ^^^^
    """,
    "a call through a trait": """
        --- src/lib.rs
        trait Timer { fn tick(&self); }
        struct Clock;
        impl Timer for Clock { fn ti$0ck(&self) {} }
        fn run(it: &dyn Timer) { it.tick() }
                                    ^^^^
    """,
    "the template of a component": """
        --- a.vue
        <script>
        export default { methods: { ti$0ck() {} } }
        </script>
        <template><b @click="tick()" /></template>
                             ^^^^
    """,
}


@pytest.mark.parametrize("text", POSSIBLE.values(), ids=POSSIBLE)
def test_what_cannot_be_ruled_out_is_possible(make, text):
    fixture = make(text)
    found = ask(fixture, uses, ALL)
    assert (found.certain, places(fixture, found.possible)) == ([], fixture.marks)


def test_a_use_has_its_kind_and_the_declaration_around_it(make):
    fixture = make("""
        --- a.ts
        export class Clock { ti$0cks = 0 }
        function f(c: Clock) { c.ticks += 1; c.ticks == 2; c.ticks++; const { ticks } = c }
        const made: Clock = { ticks: 3 }
    """)
    found = [f"{each.kind} {each.around.name}" for each in ask(fixture, uses, ALL).certain]
    assert found == ["write f", "read f", "write f", "read f", "write made"]


@pytest.mark.parametrize(
    "text",
    [
        "--- a.cs\nclass Clo$0ck {}\nclass B { object c = new Clock(); }",
        "--- a.py\ndef ti$0med(f): ...\n@timed\ndef run(): ...",
        "--- a.sh\nti$0ck() { :; }\ntick now",
        "--- a.tsx\nfunction Clo$0ck() {}\nconst a = <Clock />",
    ],
)
def test_a_call_may_be_written_in_other_ways(make, text):
    assert [each.kind for each in ask(make(text), uses, ALL).certain] == [UseKind.CALL]


def test_an_open_buffer_counts(make):
    fixture = make("--- a.py\ndef ti$0ck(): ...\n--- b.py\nimport a\n--- c.py\nimport a\na.tick()\n")
    found = ask(fixture, uses, ALL, buffers={"b.py": "import a\n\na.tick()\n", "c.py": "import a\n"})
    assert places(fixture, found.certain) == [("b.py", 2, 2, 6)]


def test_an_answer_says_why_it_ended(make):
    fixture = make("--- a.py\ndef ti$0ck(): ...\ntick()\ntick()\n")
    ends = [ask(fixture, uses, limits) for limits in (Limits(2), Limits(1), Limits(2, seconds=0))]
    assert [(len(each.certain), each.is_cut, each.is_unfinished) for each in ends] == [
        (2, False, False),
        (1, True, False),
        (0, False, True),
    ]


IMPLEMENTATIONS = {
    "subtypes at any depth, by any name": """
        --- a.py
        class Ba$0se: ...
        Other = Base
        class ByAlias(Other): ...
              ^^^^^^^
        class Holder(list[Base]): ...
        --- b.py
        from a import Base as Root
        class Child(Root): ...
              ^^^^^
        class Grandchild(Child): ...
              ^^^^^^^^^^
        --- c.py
        class Base: ...
        class Stranger(Base): ...
    """,
    "a base that is qualified by the class around it": """
        --- Shop.java
        class Shop {
            Shop() {}
            static class Ba$0se {}
            static class Leaf extends Shop.Base {}
                         ^^^^
        }
    """,
    "the method of a mixin": """
        --- a.rb
        module Timer
          def ti$0ck; end
        end
        class Clock
          include Timer
          def tick; end
              ^^^^
        end
    """,
    "a circle": """
        --- a.ts
        interface O$0ne extends Two {}
        interface Two extends One {}
                  ^^^
    """,
    "overrides, past a type that has none": """
        --- a.h
        struct Base { virtual void ti$0ck() = 0; };
        struct Middle : Base {};
        struct Leaf : Middle { void tick() override {} };
                                    ^^^^
        struct Stranger { void tick() {} };
    """,
    "the body of a prototype": """
        --- a.h
        void ti$0ck(void);
        --- a.c
        #include "a.h"
        void tick(void) {}
             ^^^^
    """,
    "the blocks that implement a trait": """
        --- src/lib.rs
        mod a;
        pub trait Ti$0mer {}
        impl<T: Timer> Timer for Box<T> {}
                                 ^^^
        impl<T: Timer> Clone for Holder<T> {}
        --- src/a.rs
        struct Clock;
        impl crate::Timer for Clock {}
                              ^^^^^
    """,
    "the blocks of a struct": """
        --- src/lib.rs
        struct Clo$0ck;
        impl Clock {}
             ^^^^^
        impl Clone for Clock {}
                       ^^^^^
        impl From<Clock> for u8 {}
    """,
    "a trait's method, and not the struct's own": """
        --- src/lib.rs
        trait Timer { fn ti$0ck(&self); }
        struct Clock;
        impl Clock { fn tick(&self) {} }
        impl Timer for Clock { fn tick(&self) {} }
                                  ^^^^
    """,
    "an extension in Swift": """
        --- a.swift
        protocol Ti$0mer {}
        struct Clock {}
        extension Clock: Equatable, Timer {}
                  ^^^^^
    """,
    "implicit interfaces": """
        --- go.mod
        module lab
        --- a/a.go
        package a
        type Unit int
        type Starter interface { Start(each func(Unit) error) (n int, err error) }
        type Ti$0mer interface { Starter; Stop() }
        --- b/b.go
        package b
        import "lab/a"
        type Half struct{}
        func (h *Half) Start(f func(u a.Unit) error) (int, error) { return 0, nil }
        type Whole struct { *Half }
             ^^^^^
        func (w Whole) Stop() {}
        type Wrong struct { Half }
        func (w Wrong) Stop(now bool) {}
    """,
    "an interface of the standard library": """
        --- a.go
        package a
        import "io"
        type Si$0nk interface { io.Writer }
        type Log struct{}
             ^^^
        func (l Log) Write(p []byte) (int, error) { return 0, nil }
        type Pen struct{}
        func (p Pen) Write(text string) {}
    """,
}


@pytest.mark.parametrize("text", IMPLEMENTATIONS.values(), ids=IMPLEMENTATIONS)
def test_implementations(make, text):
    fixture = make(text)
    found = ask(fixture, implementations, ALL)
    assert (places(fixture, (each.shown for each in found.certain)), found.possible) == (sorted(fixture.marks), [])


def test_an_interface_that_embeds_an_unknown_one_has_only_possible_implementations(make):
    fixture = make("""
        --- a.go
        package a
        import "far.example/b"
        type Ti$0mer interface { b.Base; Tick() }
        type Clock struct{}
        func (c Clock) Tick() {}
    """)
    found = ask(fixture, implementations, ALL)
    assert (found.certain, [each.shown.name for each in found.possible]) == ([], ["Clock"])


@pytest.mark.parametrize(
    "text",
    [
        "--- a.py\nclass Timer: ...\nclass Clo$0ck(Timer): ...",
        "--- a.go\npackage a\ntype Timer interface { Tick() }\ntype Clo$0ck struct{}\nfunc (c Clock) Tick() {}",
        "--- src/lib.rs\nmod a;\nstruct Clo$0ck;\n--- src/a.rs\ntrait Timer {}\nimpl Timer for crate::Clock {}",
    ],
)
def test_supertypes(make, text):
    assert [each.name for each in ask(make(text), lambda workspace, found: supertypes(workspace, found[0]))] == [
        "Timer"
    ]


def test_callers_and_callees(make):
    fixture = make("""
        --- a.py
        class Clock:
            def wind(self): ...
        def ti$0ck():
            def inner(): tick()
            Clock().wind(), Clock(), print(inner)
        tick(), tick(), print(tick)
    """)
    callers = by_caller(ask(fixture, uses, ALL, None, UseKind.CALL).certain)
    assert [(other and other.name, len(calls)) for other, calls in callers] == [("inner", 1), (None, 2)]
    called = ask(fixture, lambda workspace, found: callees(workspace, found[0]))
    assert [(other.name, len(calls)) for other, calls in called] == [("Clock", 2), ("wind", 1)]
