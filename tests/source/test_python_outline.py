"""The outline has the declarations and imports of the whole text."""

from dataclasses import replace
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from kwlsp.source import syntax
from kwlsp.source.languages import language_of
from kwlsp.source.python_outline import outline
from kwlsp.source.source import Source

PYTHON = language_of("a.py")
SIMPLE = [
    "x", "pass", "a = b", "self.f = 1", "g = cls.h = 2", "import m", "from n import o", "type T = int",
    "return self.f, 1", f"call(\n'{'s' * 60}'\n)", "def one(): return", "if a: self.i = 1\n%else: self.j = 2",
    "try: import p\n%finally: self.k = 3", "q = 1; self.r = 2", "while y := z: self.w = 1", "match = self.m = 1",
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


def found(source):
    return [(each, source.parts(each)) for each in source.declarations], source.imports


@settings(derandomize=True, max_examples=500, deadline=None)
@given(BODIES, st.sampled_from([" ", "    ", "\t", " " * 25]))
def test_it_equals_a_parse_of_everything(body, step):
    text = written([("class K:", [("def m(self):", body)]), *body], step)
    with mock.patch.dict(syntax._GAPS, clear=True):
        whole = found(Source(text, replace(PYTHON, outline=None)))
    assert found(Source(text, PYTHON)) == whole


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*SIMPLE, *HEADS, "\n", "\n", " ", "\t", "\f", "(", '"'])).map("".join))
def test_offsets_stay_in_any_text(text):
    assert len(outline(text)) == len(text)
