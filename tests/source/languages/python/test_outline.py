"""The outline has the declarations and imports of the whole text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwlsp.source.languages import language_of
from kwlsp.source.languages.python.declarations import PythonDeclarationReader
from kwlsp.source.languages.python.outline import outline
from kwlsp.source.languages.python.syntax import PythonSyntax
from kwlsp.source.syntax import Syntax

PYTHON = language_of("a.py")
SIMPLE = [
    "x", "pass", "a = b", "self.f = 1", "g = cls.h = 2", "import m", "from n import o", "type T = int",
    "return self.f, 1", f"call(\n'{'s' * 60}'\n)", "def one(): return", "if a: self.i = 1\n%else: self.j = 2",
    "try: import p\n%finally: self.k = 3", "q = 1; self.r = 2", "while y := z: self.w = 1", "match = self.m = 1",
    "from n import(s,t)", "from n import  (u,  # why\n  v)", "# A sentence.\n%self.n = 1", "(a, b) = c  # so",
    """z = f"{d["("]}" """, "z = f'{d['#']}'; self.o = 1", """z = f"{a:#x} {b['c']} {{" """,
]  # fmt: skip
HEADS = ["def f(self):", "@d\n%async def g():", "class C(B):", "if a is self.f:", "with a as b:", "for i in j:"]
BODIES = st.recursive(
    st.lists(st.sampled_from(SIMPLE), min_size=1, max_size=3),
    lambda body: st.lists(st.sampled_from(SIMPLE) | st.tuples(st.sampled_from(HEADS), body), min_size=1, max_size=4),
)


def written(body, step, margin=""):
    parts = ((each, []) if isinstance(each, str) else each for each in body)
    return "".join(
        f"{margin}{head.replace('%', margin)}\n{written(inner, step, margin + step)}" for head, inner in parts
    )


def read(text, syntax):
    """An extent is cut before a comment at its end, which the parser counts as part of a body."""
    reader = PythonDeclarationReader(syntax(text, PYTHON))
    declarations = [
        (each._replace(extent=each.extent.of(text).removesuffix("# so").rstrip()), parts)
        for each, parts in reader.declarations().items()
    ]
    return declarations, reader.imports()


@settings(derandomize=True, max_examples=500, deadline=None)
@given(BODIES, st.sampled_from([" ", "    ", "\t", " " * 25]))
def test_it_equals_a_parse_of_everything(body, step):
    text = written([("class K:", [("def m(self):", body)]), *body], step)
    assert read(text, PythonSyntax) == read(text, Syntax)


@pytest.mark.parametrize("syntax", [PythonSyntax, Syntax])
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("from a import(b,c)", ["b", "c"]),
        ('a = f"{d["("]}"\nb = 1\nc = f"{d[")"]}"', ["a", "b", "c"]),
        ("class A:\n  def f(self):\n    # It ends here.\n    self.b = 1", ["A", "f", "b"]),
    ],
)
def test_both_read_these_names(syntax, text, names):
    declarations, imports = read(text, syntax)
    assert [each.name for each, _ in declarations] + [each.name for each in imports] == names


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*SIMPLE, *HEADS, "\n", "\n", " ", "\t", "\f", "(", '"'])).map("".join))
def test_offsets_stay_in_any_text(text):
    assert len(outline(text)) == len(text)
