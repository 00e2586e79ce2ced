import pytest

from tests.source.reading import declared, source

C_CASES = {
    "class LIB_API Box final : public Base<int> { Box(); ~Box(); };": [
        "class Box",
        "constructor Box.Box prototype",
        "method Box.~Box prototype",
    ],
    "class LIB_API Box; struct Pair; enum class Mode : int;": [
        "class Box forward",
        "struct Pair forward",
        "enum Mode forward",
    ],
    'struct alignas(16) DEPRECATED("no") Cell SEALED_CLASS { int n; };': ["struct Cell", "field Cell.n"],
    "class LIB_API RNN { RNN(int n); };": ["class RNN", "constructor RNN.RNN prototype"],
    "LIB_API void run(); HOST_DEVICE inline T twice(T x) { return x; }": ["function run prototype", "function twice"],
    "__global__ void __launch_bounds__(64) fill(float* p) { go<<<1, 2>>>(p); } int after;": [
        "function fill",
        "variable after",
    ],
    "RESULT(int) open_it(void); Vec<T> ALWAYS_INLINE add(T a) {}": ["function open_it prototype", "function add"],
    "DECLARE_STUB(a, b)\nBEGIN_NAMESPACE\nusing Id = int;\nDECLARE_flag(x);\nnamespace n {}": [
        "alias Id",
        "namespace n",
    ],
    "struct S { Q_OBJECT\n public: FIELD(int, x) = 1; Obj_HEAD\n int y GUARDED_BY(m); NO_COPY(S) };": [
        "struct S",
        "field S.y",
    ],
    "TEST(Suite, Case) { int local; struct Probe {}; }": ["struct Probe function"],
    "namespace a::b { namespace { int hidden; } static void f() {} namespace c = d; }": [
        "namespace a",
        "namespace a.b",
        "variable a.b.hidden file",
        "function a.b.f file",
        "alias a.b.c",
    ],
    "template <class T> void Box<T>::put(T) {} Box::Box() : a{1}, b(2) { int c; } Box::~Box() = default;": [
        "method Box.put",
        "constructor Box.Box",
        "method Box.~Box prototype",
    ],
    "void detail::help() {} int Box::count = 0;": ["function detail.help", "field Box.count"],
    "struct S { bool operator ==(S) const; operator bool() const; int operator()(int); S& operator<<(int) {} };": [
        "struct S",
        "method S.operator== prototype",
        "method S.operator bool prototype",
        "method S.operator() prototype",
        "method S.operator<<",
    ],
    "struct S { friend class T; friend void f(S); friend void g(S) {} using Base::h; };": ["struct S", "function g"],
    "enum Color { RED = 1 << 2, ALL_COLORS(X) GREEN OLD, BLUE = f(1, 2) };": [
        "enum Color",
        "enumerator Color.RED",
        "enumerator Color.GREEN",
        "enumerator Color.BLUE",
    ],
    "typedef struct { int x; } A; typedef struct tag { int x; } B;": [
        "field A.x",
        "alias A",
        "struct tag",
        "field tag.x",
        "alias B",
    ],
    "typedef char* (CALL *Maker)(int); void (*hook)(int) = 0; int (wrapped)(int);": [
        "alias Maker",
        "variable hook",
        "function wrapped prototype",
    ],
    "int a = 1, *b, c[2] = {1, 2}; extern int d; constexpr int kE{3}; Lock f(1); struct stat g;": [
        "variable a",
        "variable b",
        "variable c",
        "variable d prototype",
        "constant kE",
        "variable f",
        "variable g",
    ],
    "auto f = [](int x) { return x; }; struct S { unsigned bits : 3; int n{0}; };": [
        "variable f",
        "struct S",
        "field S.bits",
        "field S.n",
    ],
    "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\nint after;": ["function f", "variable after"],
    "#if A\nint a;\n#else\nint b;\n#endif\n#if 0\nint dead;\n#endif": ["variable a", "variable b"],
    '#define TWICE(x) \\\n  struct Not {}\n// #define NO\nextern "C" { void f(); }': [
        "macro TWICE",
        "function f prototype",
    ],
    "void f() { int x; if (x) { using T = int; struct In { void g() {} }; } }": [
        "function f",
        "alias f.T function",
        "struct f.In function",
        "method f.In.g function",
    ],
    "template <class T, bool = Is<T>{}, enable_if_t<(N > 1)>* = nullptr> decltype(auto) get(T) {};": ["function get"],
    "template class Vec<int>; void get() {};": ["function get"],
    "auto s = R\"x(}\")x\"; char c = '{'; int n = 1'000; int größe;": [
        "variable s",
        "variable c",
        "variable n",
        "variable größe",
    ],
}


@pytest.mark.parametrize(("text", "expected"), C_CASES.items())
def test_cpp(text, expected):
    assert declared("cpp", text) == expected


def test_a_statement_that_does_not_parse_spoils_no_other():
    found = declared("cpp", "namespace n { int ) what ?; void fine(); }\n} int last;")
    assert {"function n.fine prototype", "variable last"} <= set(found)


def test_python():
    text = '''
        import os
        LIMIT = 1
        a, (b, *c) = d = 1, (2, 3)
        (e, f) = 1, 2
        Id: TypeAlias = int
        type Pair[T] = tuple[T, T]
        try:
            LIMIT = 2
            fallback = """
        def fake(): pass
        """
        except OSError as error:
            os.sep = table["key"] = None
        for index in range(3): pass

        class Color(enum.IntFlag):
            RED = 1
            _order_ = "RED"

        class Größe(Base):
            width: int
            def __init__(self, other):
                local = other.no = self.inner.no = 1
                if local:
                    self.width, self.height = 1, 2
            @property
            def area(self): return 0
            @overload
            def scale(self, by: int): ...
            async def scale(self, by):
                def step(): pass
                class Step:
                    size = 1
    '''
    assert declared("py", text) == [
        "constant LIMIT",
        *(f"variable {name}" for name in "abcdef"),
        "alias Id",
        "alias Pair",
        "variable fallback",
        "enum Color",
        "enumerator Color.RED",
        "field Color._order_",
        "class Größe",
        "field Größe.width",
        "constructor Größe.__init__",
        "field Größe.height",
        "property Größe.area",
        "method Größe.scale prototype",
        "method Größe.scale",
        "function Größe.scale.step function",
        "class Größe.scale.Step function",
        "field Größe.scale.Step.size function",
    ]


def test_an_extent_runs_from_the_decorator_to_the_end_of_the_body():
    text = "@cache\ndef f(\n    a,\n):\n    if a:\n        return [\n            1,\n        ]"
    read = source("py", f"{text}\n\n# next\nx = 1\n")
    assert read.declarations[0].extent.of(read.string) == text


def test_javascript_with_flow():
    text = """
        const fs = require("fs"), { join } = require("path");
        export type Props = {| width: number |};
        export const SIZE = 1, { left, top: up } = box;
        export const area = (w: number): number => { const local = w; return local; };
        export default class Item extends React.Component<Props> {
          static defaults = {};
          onDrag = (e) => { this.dragging = true; };
          constructor() { super(); this.onDrag = this.onDrag.bind(this); }
          state = { onDrop: function () {} };
          get size() { return <b>{1}</b>; }
        }
        exports.make = function () {};
        module.exports = { load: () => 1, size: 2 };
        describe("x", () => { let hidden; function inner() {} });
    """
    assert declared("jsx", text) == [
        "alias Props",
        "field Props.width",
        "constant SIZE",
        "variable left",
        "variable up",
        "function area",
        "class Item",
        "field Item.defaults",
        "method Item.onDrag",
        "field Item.dragging",
        "constructor Item.constructor",
        "field Item.state",
        "property Item.size",
        "function make",
        "function load",
        "function inner function",
    ]


def test_typescript():
    text = """
        namespace Shapes { export interface Round extends Shape { radius: number; grow(): void } }
        enum Side { Left, Right = 2 }
        function pick(a: string): void;
        function pick(a: unknown) { return <string>a; }
        abstract class Store { constructor(private readonly db: Db, plain: number) {} abstract load(): void; }
    """
    assert declared("ts", text) == [
        "namespace Shapes",
        "interface Shapes.Round",
        "field Shapes.Round.radius",
        "method Shapes.Round.grow prototype",
        "enum Side",
        "enumerator Side.Left",
        "enumerator Side.Right",
        "function pick prototype",
        "function pick",
        "class Store",
        "constructor Store.constructor",
        "field Store.db",
        "method Store.load prototype",
    ]


def test_rust():
    text = """
        mod elsewhere;
        pub struct Stack<T> { items: Vec<T> }
        impl<'a, T> fmt::Debug for &'a Stack<T> { fn fmt(&self) { let local = 1; } }
        pub trait Shape { type Unit; fn area(&self) -> f64; }
        mod inner { enum Side { Left } const MAX: u8 = 1; }
        macro_rules! twice { ($x:expr) => { $x }; }
    """
    assert declared("rs", text) == [
        "struct Stack",
        "field Stack.items",
        "method Stack.fmt",
        "interface Shape",
        "alias Shape.Unit",
        "method Shape.area prototype",
        "namespace inner",
        "enum inner.Side",
        "enumerator inner.Side.Left",
        "constant inner.MAX",
        "macro twice",
    ]


def test_go():
    text = """
        package shop
        const ( Small = iota; Large )
        var a, b int
        var rows = []struct{ nameless int }{}
        type Cart[T any] struct { Items, Saved []T }
        type Payer interface { Pay() error }
        type Cents int
        func (c *Cart[T]) Total() Cents { var local Cents; return local }
    """
    assert declared("go", text) == [
        "constant Small",
        "constant Large",
        "variable a",
        "variable b",
        "variable rows",
        "struct Cart",
        "field Cart.Items",
        "field Cart.Saved",
        "interface Payer",
        "method Payer.Pay prototype",
        "alias Cents",
        "method Cart.Total",
    ]


def test_java():
    text = """
        package a.b;
        public class Cart {
          int count, limit = 2;
          Runnable task = new Runnable() { public void run() {} };
          Cart() { int local; }
          enum Size { SMALL }
          interface Payer { void pay(); }
          record Line(int cents) {}
        }
    """
    assert declared("java", text) == [
        "class Cart",
        "field Cart.count",
        "field Cart.limit",
        "field Cart.task",
        "function Cart.run function",
        "constructor Cart.Cart",
        "enum Cart.Size",
        "enumerator Cart.Size.SMALL",
        "interface Cart.Payer",
        "method Cart.Payer.pay prototype",
        "class Cart.Line",
        "field Cart.Line.cents",
    ]


def test_shell():
    text = """
        ROOT=/srv
        export ROOT=/opt mode=fast
        LANG=C sort
        build-all() { local step=1; count=2; export BUILT=1; }
        function clean { :; }
    """
    assert declared("sh", text) == [
        "constant ROOT",
        "variable mode",
        "function build-all",
        "constant BUILT",
        "function clean",
    ]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            "rs",
            "pub struct Portrait { publisher_no: u8, pub yes: u8 }\nfn no() {}\nimpl T for Portrait { fn yes() {} }",
        ),
        ("rs", "pub trait T { fn yes(); }\npub enum E { Yes { yes: u8 } }\npub(crate) fn yes() {}\nfn no() {}"),
        ("go", "package a\ntype T struct { Yes int; no int }\nfunc no() {}"),
        ("java", "public interface T { void yes(); }\nclass No { int no; public int yes; protected int no2_no; }"),
        ("ts", "export class T { yes() {} private no() {} #a_no = 1 }\nfunction no() {}\nexport let a = 1, yes = 2"),
        ("py", "class T:\n  def __len__(self): ...\n  def _no(self): ..."),
        ("h", "class T {\n  int no;\n public:\n  int yes;\n};\nstruct S { int yes; };"),
        ("kt", "class T {\n  private fun no() {}\n  fun yes() {}\n}"),
        ("swift", "struct T {\n  private(set) var yes = 1\n  fileprivate var no = 1\n}"),
    ],
)
def test_what_is_private(suffix, text):
    declarations = source(suffix, text).declarations
    expected = [each.name for each in declarations if each.name.lower().endswith("no")]
    assert [each.name for each in declarations if each.is_private] == expected != []
