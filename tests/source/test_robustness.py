import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwlsp.source import syntax
from kwlsp.source.languages import LANGUAGES
from kwlsp.source.modules import targets
from kwlsp.source.source import Source
from tests.source.reading import source

ONE_OF_EACH = list({language.grammar: language for language in LANGUAGES}.values())
TOKENS = """
    class struct enum namespace template typedef using friend operator def fn func impl type const let var
    import from use require source as self this API Box x é 名 😀 0 public extern
    ( ) { } [ ] < > ; : :: , . -> = => * & ~ @ $ # // /* */ ' " \""" ` \\ \0 () {}
"""
PIECES = [
    *TOKENS.split(),
    *["\n", "\n    ", " ", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define ", "\n#include "],
    *["class Box {", "def x(self):", "void x() {", "enum E {", "x = ", "int x;", "Box::Box() : x"],
]


def read_everything(read):
    size = len(read.string)
    for each in read.declarations:
        assert 0 <= each.extent.start <= each.span.start < each.span.end <= each.extent.end <= size
        assert "".join(each.span.of(read.string).split()) == each.name.replace(" ", "")
        assert each in read.named(each.name)
        assert len(read.signature(each)) + len(read.doc(each)) + len(read.bases(each)) <= 3 * size
    for each in read.imports:
        assert 0 <= each.span.start <= each.span.end <= size
        targets(read.language, "/w/a/file", each.module, "/w")
    assert isinstance(read.summary, str) and isinstance(read.opened, list)
    for word in set(re.findall(r"\w+", read.string)):
        assert all(use.span.of(read.string) == word for use in read.uses(word))


@pytest.mark.parametrize("language", ONE_OF_EACH, ids=lambda language: language.name)
@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=40), gap=st.sampled_from(["", " "]))
def test_any_text_is_read_and_every_span_covers_its_name(language, pieces, gap):
    read_everything(Source(gap.join(pieces), language))


@pytest.mark.parametrize("language", ONE_OF_EACH, ids=lambda language: language.name)
@pytest.mark.parametrize("opening", ["(", "{", "class A {", "x.", "List<"])
def test_deep_nesting(language, opening):
    read = Source(f"{opening * 3000} word", language)
    assert len(read.declarations) < 100
    assert [use.span.of(read.string) for use in read.uses("word")] == ["word"]


def test_thousands_of_open_type_arguments_are_not_parsed():
    assert source("java", "class A {}" + "List<" * 20_000).declarations == []


@pytest.mark.parametrize(("limit", "value"), [("MAX_CHARACTERS", 5), ("MAX_SECONDS", -1)])
def test_beyond_a_limit_there_are_occurrences_and_no_declarations(monkeypatch, limit, value):
    monkeypatch.setattr(syntax, limit, value)
    read = source("py", "def f(): return f")
    assert read.declarations == []
    assert [use.span.start for use in read.uses("f")] == [4, 16]
