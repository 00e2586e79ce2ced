"""Each line that ends in `~ ANSWER` says what its last `hop`, `size` or `count` refers to.

The answer lists the types that declare it, or is the verdict `outside` or `unknown`.
"""

import re
from textwrap import dedent

import pytest

from kwlsp.base.text import Span
from kwlsp.features.definition import definition
from kwlsp.resolve.cursor import word_at
from kwlsp.resolve.occurrences import meaning, supertypes

_ASKED = re.compile(r"^.*\b(hop|size|count|Hop|Size)\b.*~ (.*)$", re.MULTILINE)

CASES = {
    "Python": """
        --- pond.py
        from collections.abc import Callable, Iterator
        from contextlib import contextmanager
        from typing import Generic, TypeGuard, TypeVar
        import inspect
        from beasts import Frog, Hare, Tank
        T = TypeVar("T")
        class Cage(Generic[T]):
            def __init__(self, inmate: T): self.inmate = inmate
            def open(self) -> T: ...
            def __iter__(self) -> Iterator[T]: ...
        class Hutch(Cage[Hare]): ...
        def pick(items: list[T]) -> T: ...
        def visit(call: Callable[[Frog], None]): ...
        def is_hare(beast) -> TypeGuard[Hare]: ...
        @contextmanager
        def borrowed() -> Iterator[Hare]: ...
        def count(): ...
        Beast = Frog | Hare
        def run(prey: dict[Frog, Hare], beast: Frog | Hare, hares: list[Hare], hutch: Hutch, maybe: "Hare | None", u):
            for frog in prey: frog.hop()  # ~ Frog
            for _, hare in prey.items(): hare.hop()  # ~ Hare
            for i, each in enumerate(hares): each.hop()  # ~ Hare
            [one.hop() for one in sorted(prey.values())]  # ~ Hare
            hares[1:].count(u)  # ~ outside
            hares[1:][0].hop()  # ~ Hare
            for spread in [*hares]: spread.hop()  # ~ Hare
            beast.hop()  # ~ Frog Hare
            if isinstance(beast, Hare):
                beast.hop()  # ~ Hare
            else:
                beast.hop()  # ~ Frog
            is_hare(u) and u.hop()  # ~ Hare
            match beast:
                case Hare(): beast.hop()  # ~ Hare
                case Frog() as frog2: frog2.hop()  # ~ Frog
            match u:
                case Tank(inmate=held): held.hop()  # ~ Frog
            hutch.open().hop()  # ~ Hare
            next(iter(hutch)).hop()  # ~ Hare
            for inmate in hutch: inmate.hop()  # ~ Hare
            Cage(Frog()).open().hop()  # ~ Frog
            pick(hares).hop()  # ~ Hare
            visit(lambda it: it.hop())  # ~ Frog
            with borrowed() as lent: lent.hop()  # ~ Hare
            maybe.hop()  # ~ Hare
            Tank(size=1)  # ~ Tank
            u.count()  # ~ unknown
            inspect.count()  # ~ outside
            if not isinstance(beast, Frog):
                return
            beast.hop()  # ~ Frog
        def patch(self: Hare): self.hop()  # ~ Hare
        def shadow(count, beast: Beast, flag):
            count()  # ~ outside
            beast.hop()  # ~ Frog Hare
            if flag:
                pet = Frog()
            else:
                pet = Hare()
            pet.hop()  # ~ Hare Frog
            pet = Frog()
            pet.hop()  # ~ Frog
        --- beasts.py
        class Frog:
            def hop(self): ...
        class Hare:
            def hop(self): ...
            def count(self): ...
        class Tank:
            size: int
            inmate: Frog
    """,
    "TypeScript": """
        --- pond.tsx
        import { Frog, Hare, Tank, Jump, Rest, Move } from "./beasts";
        class Cage<Frog> { constructor(public inmate: Frog) {} open(): Frog { throw 0; } count() {} }
        function pick<T>(items: T[]): T { return items[0]; }
        function visit(call: (frog: Frog) => void) {}
        function fill(tank: Partial<Tank>) {}
        function isHare(beast: unknown): beast is Hare { return true; }
        const Glass = (props: Tank) => null;
        const zoo = { get hare() { return new Hare(); }, size() {} };
        async function run(cage: Cage<Hare>, hares: Hare[], prey: Map<Frog, Hare>, late: Promise<Hare>, move: Move, u) {
          cage.open().hop(); // ~ Hare
          new Cage(new Hare()).inmate.hop(); // ~ Hare
          pick(hares).hop(); // ~ Hare
          visit(frog => frog.hop()); // ~ Frog
          hares.map(() => new Frog()).forEach(each => each.hop()); // ~ Frog
          for (const [frog, hare] of prey) hare.hop(); // ~ Hare
          for (const frog of prey.keys()) frog.hop(); // ~ Frog
          hares.slice(1).count(); // ~ outside
          late.count(); // ~ outside
          (await late).hop(); // ~ Hare
          late.then(hare => hare.hop()); // ~ Hare
          move.size; // ~ Jump Rest
          if (move.kind === "rest") move.size; // ~ Rest
          switch (move.kind) { case "jump": move.size; } // ~ Jump
          if (isHare(u)) u.hop(); // ~ Hare
          u instanceof Frog && u.hop(); // ~ Frog
          u.count(); // ~ unknown
          fill({ size: 1 }); // ~ Tank
          const tanks: Record<string, Tank[]> = { left: [{ size: 1 }] }; // ~ Tank
          const { size } = tanks.left[0]; // ~ Tank
          <Glass size={1} />; // ~ Tank
          zoo.hare.hop(); // ~ Hare
          (await import("./beasts")).catcher().hop(); // ~ Frog
          (u as ReturnType<typeof pick<Hare>> | Tank["inmate"]).hop(); // ~ Frog
          const pack = new Set<Hare>();
          [...pack].forEach(each => each.hop()); // ~ Hare
          for (const each of [...pack, ...[new Frog()]]) each.hop(); // ~ Hare Frog
          const [leader, ...others] = [...pack];
          leader.hop(); // ~ Hare
          const [, ...rest] = Array.from(pack);
          rest[0].hop(); // ~ Hare
          rest.count(); // ~ outside
          const same = <T,>(...items: T[]): T => items[0];
          same(...pack).hop(); // ~ Hare
          const more: Tank[] = [...(u ? [{ size: 1 }] : [])]; // ~ Tank
          let later;
          later = new Hare();
          later.hop(); // ~ Hare
        }
        size(); // ~ outside
        class Keeper extends Hare {
          feed() {
            later(() => this.hop()); // ~ Hare
            later(function () { this.hop(); }); // ~ unknown
          }
        }
        function make(): Tank { return { size: 1 }; } // ~ Tank
        --- beasts.ts
        export class Frog { hop() {} }
        export class Hare { hop() {} count() {} }
        export interface Tank { size: number; inmate: Frog }
        export interface Jump { kind: "jump"; size: number }
        export interface Rest { kind: "rest"; size: number }
        export type Move = Jump | Rest;
        export const catcher = () => new Frog();
    """,
    "Rust": """
        --- src/lib.rs
        mod beasts;
        use beasts::{Frog, Hare, Leaps};
        use std::collections::HashMap;
        enum Beast { Wet(Frog), Dry { hare: Hare } }
        struct Cage<Frog>(Frog);
        impl<T> Cage<T> { fn new(inmate: T) -> Self { Cage(inmate) } fn open(&self) -> &T { &self.0 } }
        impl<T> std::ops::Deref for Cage<T> { type Target = T; fn deref(&self) -> &Self::Target { &self.0 } }
        fn pick<T>(items: &[T]) -> Option<&T> { None }
        fn visit<F>(call: F) where F: Fn(&Frog) {}
        fn run<L: Leaps>(beast: Beast, cage: Cage<Hare>, hares: Vec<Hare>, prey: HashMap<Frog, Hare>, leaper: L) {
            match beast {
                Beast::Wet(frog) => frog.hop(), // ~ Frog
                Beast::Dry { hare } => hare.hop(), // ~ Hare
            }
            cage.open().hop(); // ~ Hare
            cage.hop(); // ~ Hare
            cage.0.hop(); // ~ Hare
            Cage::new(Frog).open().hop(); // ~ Frog
            std::sync::Arc::new(Frog).clone().hop(); // ~ Frog
            if let Some(hare) = pick(&hares) { hare.hop() } // ~ Hare
            pick(&hares).count(); // ~ outside
            pick(&hares)?.hop(); // ~ Hare
            visit(|frog| frog.hop()); // ~ Frog
            for (frog, _) in &prey { frog.hop() } // ~ Frog
            for (_, hare) in hares.iter().enumerate() { hare.hop() } // ~ Hare
            hares[1..].count(); // ~ outside
            hares.iter().map(|_| Frog).next().unwrap().hop(); // ~ Frog
            Frog.clone().clone().clone().clone().clone().clone().clone().clone().clone().clone().clone().clone()
                .clone().clone().clone().clone().clone().clone().clone().clone().clone().hop(); // ~ Frog
            leaper.hop(); // ~ Leaps
            "text".hop(); // ~ str
        }
        --- src/beasts.rs
        pub struct Frog;
        pub struct Hare;
        impl Frog { pub fn hop(&self) {} }
        impl Hare { pub fn hop(&self) {} pub fn count(&self) {} }
        pub trait Leaps { fn hop(&self); }
        impl Leaps for str { fn hop(&self) {} }
    """,
    "Go": """
        --- pond.go
        package pond
        type Cage[Frog any] struct{ inmate Frog }
        func (c *Cage[T]) Open() T { return c.inmate }
        func pick[T any](items []T) T { return items[0] }
        func run(prey map[Frog]*Hare, cage Cage[Hare], hares []Hare, line chan Frog, beast any) {
            for frog := range prey { frog.Hop() } // ~ Frog
            for _, hare := range prey { hare.Hop() } // ~ Hare
            for frog := range line { frog.Hop() } // ~ Frog
            if hare, ok := prey[Frog{}]; ok { hare.Hop() } // ~ Hare
            cage.Open().Hop() // ~ Hare
            cage.inmate.Hop() // ~ Hare
            pick(hares[1:]).Hop() // ~ Hare
            switch b := beast.(type) {
            case *Hare:
                b.Hop() // ~ Hare
            default:
                b.Hop() // ~ unknown
            }
            _ = map[string]Hare{"a": {Size: 1}} // ~ Hare
            _ = map[int]string{Size: ""} // ~ file
            _ = other.Thing{Size: 1} // ~ unknown
        }
        --- beasts.go
        package pond
        const Size = 1
        type Frog struct{}
        type Hare struct{ Size int }
        func (Frog) Hop() {}
        func (*Hare) Hop() {}
    """,
    "Java": """
        --- Pond.java
        import java.util.*;
        class Pond {
          static class Cage<Frog> { Frog open() { return null; } }
          interface Visitor { void see(Frog frog); }
          record Tank(Frog inmate) {}
          static <T> T pick(List<T> items) { return null; }
          static <T> T make(Class<T> type) { return null; }
          void visit(Visitor visitor) {}
          int count() { return 0; }
          void run(Map<Frog, Hare> prey, Cage<Hare> cage, List<Hare> hares, Object beast, Tank tank, int count) {
            for (var frog : prey.keySet()) frog.hop(); // ~ Frog
            for (var entry : prey.entrySet()) entry.getValue().hop(); // ~ Hare
            prey.forEach((frog, hare) -> hare.hop()); // ~ Hare
            cage.open().hop(); // ~ Hare
            pick(hares).hop(); // ~ Hare
            make(Frog.class).hop(); // ~ Frog
            visit(frog -> frog.hop()); // ~ Frog
            hares.stream().map(hare -> new Frog()).findFirst().get().hop(); // ~ Frog
            hares.stream().count(); // ~ outside
            hares.forEach(Hare::hop); // ~ Hare
            if (beast instanceof Hare hare) hare.hop(); // ~ Hare
            tank.inmate().hop(); // ~ Frog
            new Hare() { void twice() { count(); } }; // ~ Hare
            use(count); // ~ outside
            count(); // ~ Pond
          }
        }
        --- Frog.java
        class Frog { void hop() {} }
        --- Hare.java
        class Hare { void hop() {} void count() {} }
    """,
    "C++": """
        --- pond.cc
        #include "beasts.h"
        template <class Frog> struct Cage { Frog& open(); Frog* operator->(); };
        template <class T> T pick(const std::vector<T>& items);
        struct Fixture { Hare* hare_; };
        void run(std::map<Frog, Hare> prey, Cage<Hare> cage, std::vector<Hare*> hares, std::unique_ptr<Hare> own) {
          for (auto& [frog, hare] : prey) frog.hop(); // ~ Frog
          for (const auto& pair : prey) pair.second.hop(); // ~ Hare
          prey.find(Frog())->second.hop(); // ~ Hare
          std::vector<Hare*>::iterator at;
          (*at)->hop(); // ~ Hare
          cage.open().hop(); // ~ Hare
          cage->hop(); // ~ Hare
          pick(hares)->hop(); // ~ Hare
          own.count(); // ~ outside
          own->count(); // ~ Hare
          std::make_shared<Frog>()->hop(); // ~ Frog
          auto* frog = static_cast<Frog*>(raw);
          frog->hop(); // ~ Frog
        }
        TEST_F(Fixture, Hops) { hare_->hop(); } // ~ Hare
        --- beasts.h
        struct Frog { void hop(); };
        struct Hare { void hop(); void count(); };
    """,
    "C++ fixtures": """
        --- pond_test.cc
        #include "beasts.h"
        namespace pond {
        class PondTest : public Rig { void hop(); struct Size {}; };
        TEST_F(PondTest, Own) { hop(); } // ~ PondTest
        TEST_P(PondTest, Inherited) { count(); } // ~ Rig
        TEST_F(PondTest, NestedType) { Size large; } // ~ PondTest
        TEST_F(PondTest, Qualified) { ::pond::hop(); } // ~ pond
        TEST_CASE_METHOD(PondTest, "hops") { hop(); } // ~ PondTest
        BOOST_FIXTURE_TEST_CASE(Hops, PondTest) { hop(); } // ~ PondTest
        TEST(PondTest, WithoutFixture) { hop(); } // ~ pond
        }
        --- beasts.h
        namespace pond {
        struct Rig { void count(); };
        struct Size {};
        void hop();
        void count();
        }
    """,
    "C#": """
        --- Pond.cs
        class Cage<Frog> { public Frog Open() { return default; } }
        static class Tricks { public static void Size(this Frog frog) {} }
        class Size { Size() {} Size Make() { return new Size(); } } // ~ file
        class Pond {
          T Pick<T>(List<T> items) { return default; }
          async void Run(Dictionary<Frog, Hare> prey, Cage<Hare> cage, List<Hare> hares, Task<Hare> late, var beast) {
            foreach (var frog in prey.Keys) frog.Hop(); // ~ Frog
            foreach (var pair in prey) pair.Value.Hop(); // ~ Hare
            cage?.Open().Hop(); // ~ Hare
            Pick(hares).Hop(); // ~ Hare
            hares.Select(hare => new Frog()).First().Hop(); // ~ Frog
            hares.ForEach(hare => hare.Hop()); // ~ Hare
            late.Hop(); // ~ outside
            (await late).Hop(); // ~ Hare
            if (beast is Frog wet) wet.Size(); // ~ Tricks
          }
        }
        --- Beasts.cs
        class Frog { public void Hop() {} }
        class Hare { public void Hop() {} }
    """,
    "Kotlin": """
        --- Pond.kt
        package pond
        import burrow.Hare
        class Cage<Frog>(val inmate: Frog)
        fun <T> pick(items: List<T>): T = items[0]
        fun Frog.twice() = hop() // ~ Frog
        fun run(prey: Map<Frog, Hare>, cage: Cage<Hare>, hares: List<Hare>, beast: Any, text: String) {
            for ((frog, hare) in prey) hare.hop() // ~ Hare
            for (frog in prey.keys) frog.hop() // ~ Frog
            cage.inmate.hop() // ~ Hare
            pick(hares).hop() // ~ Hare
            hares.forEach { it.hop() } // ~ Hare
            hares.map { each -> Frog() }.first().hop() // ~ Frog
            hares[0]?.let { it.hop() } // ~ Hare
            if (beast is Frog) beast.hop() // ~ Frog
            when (beast) {
                is Hare -> beast.hop() // ~ Hare
            }
            text.size() // ~ pond
            hares.size // ~ outside
        }
        --- Frog.kt
        package pond
        class Frog {
            fun hop() {}
        }
        fun String.size() = 1
        --- java/burrow/Hare.java
        package burrow;
        public class Hare { public void hop() {} }
    """,
    "Java, with Kotlin": """
        --- pond/Pond.java
        package pond;
        import burrow.Hare;
        class Pond {
          void run(Frog frog, Hare hare) {
            frog.hop(); // ~ Frog
            hare.hop(); // ~ Hare
          }
        }
        --- Frog.kt
        package pond
        class Frog { fun hop() {} }
        --- Hare.kt
        package burrow
        class Hare { fun hop() {} }
    """,
    "Swift": """
        --- Pond.swift
        struct Cage<Frog> { func open() -> Frog {} }
        enum Beast { case wet(Frog), dry(Hare), size }
        func feed(beast: Beast) { feed(beast: .size) } // ~ Beast
        func pick<T>(_ items: [T]) -> T {}
        func run(prey: [Frog: Hare], cage: Cage<Hare>, hares: [Hare], beast: Beast, thing: Any) {
            for (frog, hare) in prey { frog.hop() } // ~ Frog
            cage.open().hop() // ~ Hare
            pick(hares).hop() // ~ Hare
            hares.forEach { one in one.hop() } // ~ Hare
            hares[0].hop() // ~ Hare
            hares.count // ~ outside
            hares.size() // ~ Array
            if let frog = thing as? Frog { frog.hop() } // ~ Frog
            switch beast { case .dry(let hare): hare.hop() } // ~ Hare
            switch beast { case let .wet(frog): frog.hop() } // ~ Frog
            switch beast { case .size: break } // ~ Beast
        }
        --- Beasts.swift
        struct Frog { func hop() {} }
        struct Hare { func hop() {}; func count() {} }
        extension Array { func size() {} }
    """,
    "PHP": """
        --- Pond.php
        <?php
        class Pond extends Hare { use Leaps;
          function run(Frog|Hare $beast, Tank $tank, $u) {
            $this->size(); // ~ Leaps
            parent::hop(); // ~ Hare
            $beast->hop(); // ~ Frog Hare
            if ($beast instanceof Hare) { $beast->hop(); } // ~ Hare
            $tank->count(1); // ~ Tank
            $tank->count(1)->hop(); // ~ Frog
            $tank->inmate->hop(); // ~ Hare
            $u->hop(); // ~ unknown
          }
        }
        --- Beasts.php
        <?php
        trait Leaps { function size() {} }
        class Frog { function hop() {} }
        class Hare { function hop() {} }
        /**
         * @method static Frog count(int $legs)
         * @property-read Hare $inmate
         */
        class Tank {}
    """,
    "Ruby": """
        --- pond.rb
        class Pond
          include Comparable, Tricks::Leaps
          def run(u)
            hop # ~ Leaps
            @frog = Frog.new
            @frog.hop # ~ Frog
            u.hop # ~ unknown
          end
        end
        --- beasts.rb
        module Tricks
          module Leaps
            def hop; end
          end
        end
        class Frog
          def hop; end
        end
    """,
    "Lua": """
        --- pond.lua
        local M = {}
        local Frog = {}
        function Frog:hop() end
        function Frog:twice() self:hop() end -- ~ Frog
        function M.hop() Frog.hop() end -- ~ Frog
        function M:twice() self:hop() end -- ~ file
        function M.run(u)
          M.hop() -- ~ file
          u:hop() -- ~ unknown
        end
        return M
    """,
    "Terraform": """
        --- main.tf
        module "pond" {
          source = "./pond"
          size   = 2 # ~ var
        }
        output "all" { value = module.pond.size } # ~ output
        --- pond/main.tf
        variable "size" {}
        output "size" { value = 1 }
    """,
    "Terraform's values": """
        --- spring.tfvars
        size = 2 # ~ var
        --- main.tf
        variable "size" {}
    """,
    "Shell": """
        --- run.sh
        # shellcheck source=lib/moves.sh
        source "$MOVES"
        hop # ~ file
        --- lib/moves.sh
        hop() { :; }
    """,
}


@pytest.mark.parametrize("language", CASES)
def test_inference(make, language):
    fixture = make(f"{dedent(CASES[language])}--- book notes.txt: hop")
    with fixture.workspace() as workspace:
        origin = workspace.source_of(fixture.path(next(iter(fixture.texts))))
        asked = list(_ASKED.finditer(origin.string))
        answers = [_answer(meaning(workspace, origin, Span(*line.span(1)))) for line in asked]
    wrong = [
        f"{line[0].strip()}, not {answer}" for line, answer in zip(asked, answers, strict=True) if answer != line[2]
    ]
    assert asked
    assert not wrong, "\n".join(wrong)


def _answer(found):
    return " ".join(("file", *each.scope)[-1] for each in found.declarations) or found.verdict.name.lower()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (
            "a.py",
            "class Leaps: ...\nclass Swims: ...\nWet = Swims\nclass Frog(Leaps, Wet, list[int], metaclass=M): ...",
        ),
        (
            "a.ts",
            "class Leaps<T> {}\ninterface Swims {}\ntype Wet = Swims\nclass Frog extends Leaps<X> implements Wet {}",
        ),
        ("a.rs", "trait Leaps {}\ntrait Swims {}\nstruct Frog;\nimpl Leaps for Frog {}\nimpl Swims for &Frog {}"),
        ("a.go", "package a\ntype Leaps struct{}\ntype Swims interface{}\ntype Frog struct {\n*Leaps\nSwims\n}"),
        ("a.h", "struct Leaps {};\nnamespace n { struct Swims {}; }\nclass Frog : public Leaps, virtual n::Swims {};"),
        ("a.swift", "class Leaps {}\nprotocol Swims {}\nclass Frog: Leaps, @unchecked Sendable, Swims {}"),
        ("a.kt", "open class Leaps\ninterface Swims\nclass Frog(val a: Int) : Leaps(), Swims by other"),
    ],
)
def test_supertypes(make, file, text):
    fixture = make(f"--- {file}\n{text}\n")
    with fixture.workspace() as workspace:
        (frog,) = workspace.outlines.named(fixture.path(file), "Frog")
        assert [each.name for each in supertypes(workspace, frog)] == ["Leaps", "Swims"]


ENDLESS = {
    "a.py": "class A:\n  def a(self) -> 'A': ...\nA()" + ".a()" * 3000 + ".hop",
    "b.py": "x0 = x999\n" + "".join(f"x{n + 1} = [x{n}, x{n}][0]\n" for n in range(999)) + "x999.hop",
    "c.py": "def f(): return g() or f()\ndef g(): return f() or g()\nf().hop",
    "d.ts": "type A<T> = A<A<T>> | A<T[]>;\ndeclare function f<T>(a: A<T>): T;\nlet a: A<any>;\nf(a).hop",
    "e.ts": "declare function f<T>(a: (t: T) => T): T;\n" + "f(t => " * 150 + "t" + ")" * 150 + ".hop",
    "f.ts": "let a: A = " + "{a: [" * 300 + "{hop: 1}" + "]}" * 300,
    "g.java": "class A<T extends A<T>> extends A<A<T>> implements A.B { T t; void f() { t.t.t.hop(); } }",
    "h.rs": "struct A; impl A { fn deref(&self) -> A {} }\nfn f(a: A) { " + "let a = (a, a).0;" * 500 + "a.hop(); }",
    "i.cc": "template <class T> struct A : A<A<T>> { A<T*> operator->(); };\nvoid f(A<int> a) { a->hop(); }",
    "k.rs": "struct A; impl A { fn deref(&self) -> &Self::B::C {} }\nfn f(a: A) { a.hop(); }",
    "j.rb": "class A\n  include A, B\n  def f\n    hop\n  end\nend",
}


@pytest.mark.parametrize("file", ENDLESS)
def test_code_that_nests_or_circles_without_end_gets_no_jump(make, file):
    fixture = make(f"--- {file}\n{ENDLESS[file]}\n")
    with fixture.workspace() as workspace:
        origin = workspace.source_of(fixture.path(file))
        start = origin.string.rindex("hop")
        assert not meaning(workspace, origin, Span(start, start + 3)).declarations


@pytest.mark.parametrize(
    "text",
    [
        """
        --- src/lib.rs
        #[cfg(windows)]
        use crate::wet::hop;
        #[cfg(unix)]
        use crate::dry::hop;
        fn run() { ho$0p() }
        --- src/dry.rs
        pub fn hop() {}
               ^^^
        --- src/wet.rs
        pub fn hop() {}
               ^^^
        """,
        """
        --- run.c
        #include "win/moves.h"
        #include "unix/moves.h"
        int legs = HO$0P;
        --- unix/moves.h
        #define HOP 1
                ^^^
        --- win/moves.h
        #define HOP 2
                ^^^
        """,
        """
        --- run.c
        #include "frog.h"
        fr$0og *first;
        --- frog.h
        typedef struct frog frog;
                            ^^^^
        --- frog.c
        struct frog { int legs; };
               ^^^^
        --- book frog.c: frog
        """,
    ],
)
def test_alternatives_follow_the_likeliest(make, text):
    fixture = make(text)
    with fixture.workspace() as workspace:
        path, offset = fixture.at_cursor()
        origin = workspace.source_of(path)
        found = meaning(workspace, origin, word_at(origin.string, offset))
        assert fixture.marked(each.location for each in found.declarations) == fixture.marks


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.go", "package a\ntype Pond struct {\nFrog struct {\nlegs, size int\n}\n}\nvar n = Pond{}.Frog.size"),
        ("a.go", "package a\nfunc f() {\nfor _, c := range []struct{ size int }{{1}} { _ = c.size }\n}"),
        ("a.ts", "function f(frog: { size: number }) { return frog.size }"),
        ("a.ts", "let frogs: Map<string, { size(): number }>;\nfrogs.get('a').size()"),
        ("a.rs", "enum Beast { Frog { size: u8 } }\nfn f(b: Beast) { match b { Beast::Frog { size: n } => n } }"),
        ("a.c", "struct pond { struct { int size; } frog; };\nint f(struct pond p) { return p.frog.size; }"),
    ],
)
def test_a_field_of_a_type_without_a_name_is_its_own_definition(make, file, text):
    fixture = make(f"--- {file}\n{text}\n")
    with fixture.workspace() as workspace:
        origin = workspace.source_of(fixture.path(file))
        declared, used = (Span(*word.span()) for word in re.finditer("size", origin.string))
        for word in declared, used:
            assert [each.location for each in meaning(workspace, origin, word).declarations] == [
                origin.locate(declared)
            ]


def test_in_a_copy_a_local_leads_to_its_binding_and_an_unknown_member_stays(make):
    source = "def clear(): ...\ndef run(u):\n    clear = u.clear()\n    return clear\n"
    fixture = make(f"--- a.py\n{source}--- book a.py: clear")
    page = fixture.texts["docs/a.py_docs.md"]
    with fixture.workspace() as workspace:
        offsets = page.index("u.clear") + 3, page.index("return clear") + 8
        found = [definition(workspace, fixture.path("docs/a.py_docs.md"), offset).locations for offset in offsets]
    assert [fixture.marked(each) for each in found] == [[("a.py", 2, 14, 19)], [("a.py", 2, 4, 9)]]
