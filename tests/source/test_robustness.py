import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kwlsp.source import syntax
from kwlsp.source.languages import LANGUAGES
from kwlsp.source.model import Kind
from kwlsp.source.modules import ModuleSystem
from kwlsp.source.source import Source
from tests.source.reading import source

ONE_OF_EACH = list({(language.folder, language.grammar): language for language in LANGUAGES}.values())
TOKENS = """
    class struct enum namespace template typedef using friend operator def fn func impl type const let var
    import from use require source as self this API Box x é 名 😀 0 public extern
    ( ) { } [ ] < > ; : :: , . -> = => * & ~ @ $ # // /* */ ' " \""" ` \\ \0 () {}
"""
PIECES = [
    *TOKENS.split(),
    *["\n", "\n    ", " ", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define ", "\n#include "],
    *["class Box {", "def x(self):", "void x() {", "enum E {", "x = ", "int x;", "Box::Box() : x"],
    *["x: ", "- ", '"x":', "[x]", "\n====\n", "create table x ", "with x as (", "{% macro x ", "%}", "set(x ", "cdef "],
    *[
        "<?php ",
        "<script>",
        "function x()",
        "end",
        "local ",
        'variable "x" {',
        '{"cells":[{"cell_type":"code","source":"',
    ],
]


def read_everything(read):
    """Whatever the text, all that is reported must stand in it, at the place given. The fuzzer checks this too."""
    size = len(read.string)
    for each in read.declarations:
        assert 0 <= each.extent.start <= each.span.start < each.span.end <= each.extent.end <= size
        is_shown_without_markup = each.kind is Kind.HEADING
        assert is_shown_without_markup or "".join(each.span.of(read.string).split()) == each.name.replace(" ", "")
        assert each in read.named(each.name)
        assert len(read.signature(each)) + len(read.doc(each)) + len(read.bases(each)) <= 3 * size
    for each in read.imports:
        assert 0 <= each.span.start <= each.span.end <= size
        assert not each.name or each.name in read.string
        targets = ModuleSystem.of(read.language).targets("/w/a/file", each.module or "x", "/w")
        assert all(target.anywhere or target.path.startswith("/") for target in targets)
    assert all(word in read.string for word in re.findall(r"\w+", read.summary))
    assert all("::".join(namespace) in read.string for namespace in read.opened_namespaces)
    for word in set(re.findall(r"\w+", read.string)):
        assert all(use.span.of(read.string) == word for use in read.uses(word))


@pytest.mark.parametrize("language", ONE_OF_EACH, ids=lambda language: language.name)
@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=40), gap=st.sampled_from(["", " "]))
def test_any_text_is_read_and_every_span_covers_its_name(language, pieces, gap):
    read_everything(Source(gap.join(pieces), language))


@pytest.mark.parametrize("language", ONE_OF_EACH, ids=lambda language: language.name)
@pytest.mark.parametrize("opening", ["(", "{", "class A {", "x.", "List<"])
def test_a_word_in_thousands_of_open_brackets_is_found(language, opening):
    read = Source(f"{opening * 3000} word", language)
    assert {each.name for each in read.declarations} <= {"A"}
    is_searched = language.file_fence != "json"  # Only the cells of a notebook are searched.
    assert [use.span for use in read.uses("word")] == [(len(read.string) - 4, len(read.string))] * is_searched


def test_declarations_are_read_to_a_depth_of_64():
    read = source("cc", "namespace a {" * 100 + "}" * 100 + "int after;")
    assert [len(each.scope) for each in read.named("a")] == list(range(64))
    assert [each.scope for each in read.named("after")] == [()]


HALF_TYPED = {
    "cc": ("struct First {};\n", "void broken(int a) { if (a > ) }\n", "int last();\n"),
    "py": ("class First: pass\n", "def broken(a):\n    return a +* 2\n", "def last(): pass\n"),
    "ts": ("class First {}\n", "function broken(a) { return a + ; }\n", "function last() {}\n"),
    "rs": ("struct First;\n", "fn broken(a: i32) { let = ; }\n", "fn last() {}\n"),
    "go": ("package p\ntype First struct{}\n", "func broken(a int) { a := }\n", "func last() {}\n"),
    "java": ("class First {}\n", "class broken { int = ; }\n", "class last {}\n"),
    "cs": ("class First {}\n", "class broken { int = ; }\n", "class last {}\n"),
    "php": ("<?php class First {}\n", "function broken($a) { return $a + ; }\n", "function last() {}\n"),
    "rb": ("class First; end\n", "def broken(a)\n  a + )\nend\n", "def last; end\n"),
    "kt": ("class First {}\n", "fun broken(a: Int) { val = }\n", "fun last() {}\n"),
    "swift": ("class First {}\n", "func broken(a: Int) { let = }\n", "func last() {}\n"),
    "lua": ("function First() end\n", "function broken(a) local = end\n", "function last() end\n"),
    "pyx": ("cdef class First: pass\n", "cdef int broken(int a):\n    return a +* 2\n", "def last(): pass\n"),
    "yml": ("First: 1\n", "broken: a: b\n", "last: 2\n"),
    "sh": ("First() { :; }\n", "broken() { echo a >; }\n", "last() { :; }\n"),
}


@pytest.mark.parametrize("suffix", HALF_TYPED)
def test_a_syntax_error_loses_no_declaration_around_it(suffix):
    read = source(suffix, "".join(HALF_TYPED[suffix]))
    assert [each.name for each in read.declarations if not each.scope] == ["First", "broken", "last"]


@pytest.mark.parametrize("suffix", HALF_TYPED)
def test_characters_outside_ascii_do_not_move_a_span(suffix):
    first, _, last = HALF_TYPED[suffix]
    comment = source(suffix, "").language.line_comment
    read = source(suffix, f"{first}{comment} é 名 😀 \0\n{last.replace('last', 'größe')}")
    assert [each.span.of(read.string) for each in read.declarations] == ["First", "größe"]


def test_many_shifts_in_go_are_not_taken_for_type_arguments():
    constants = "".join(f"    bit{number} = 1 << 2\n" for number in range(300))
    assert len(source("go", f"package p\nconst (\n{constants})\n").declarations) == 300


def test_thousands_of_open_type_arguments_are_not_parsed():
    assert source("java", "class A {}" + "List<" * 20_000).declarations == []


@pytest.mark.parametrize(("limit", "value"), [("MAX_CHARACTERS", 5), ("MAX_SECONDS", -1)])
def test_beyond_a_limit_there_are_occurrences_and_no_declarations(monkeypatch, limit, value):
    monkeypatch.setattr(syntax, limit, value)
    read = source("py", "def f(): return f")
    assert read.declarations == []
    assert [use.span.start for use in read.uses("f")] == [4, 16]
