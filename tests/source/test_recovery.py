"""One token that a reader does not know may cost one declaration, and never the rest of the file."""

import json
import random
import re

import pytest

from kwlsp.source.languages import LANGUAGES, language_of
from tests.source.reading import declared, source

C_LIKE = "    int fieldN;\n", "    int methodN(int a) {\n        return call(a, 1);\n    }\n"
SCRIPT = (
    "",
    ["function topN(a) {\n  return call(a, [1]);\n}\n", "const valueN = call(1);\n"],
    ("class BoxN {\n", ["  fieldN = 1;\n", "  methodN(a) {\n    return a + 1;\n  }\n"], "}\n"),
)
PYTHON = (
    "",
    ["def topN(a):\n    return call(a, [1])\n", "valueN = call(1)\n"],
    ("class BoxN:\n", ["    fieldN = 1\n", "    def methodN(self):\n        return 1\n"], ""),
)
# For each suffix: the start of a file, its top-level declarations, and a container with its members and its end.
SAMPLES = {
    "cc": ("", ["int topN(int a) {\n    return a;\n}\n", "int valueN = 1;\n"], ("struct BoxN {\n", C_LIKE, "};\n")),
    "java": ("package p;\n", ["enum KindN {}\n"], ("class BoxN {\n", C_LIKE, "}\n")),
    "cs": ("using System;\n", ["record RowN(int aN);\n"], ("class BoxN\n{\n", C_LIKE, "}\n")),
    **dict.fromkeys(("js", "ts"), SCRIPT),
    **dict.fromkeys(("vue", "svelte"), ("<script>\n", *SCRIPT[1:])),
    **dict.fromkeys(("py", "pyx", "ipynb"), PYTHON),
    "go": ("package p\n", ["func topN(a int) int {\n\treturn call(a)\n}\n", "var valueN = 1\n"],
           ("type BoxN struct {\n", ["\tfieldN int\n"], "}\n")),
    "rs": ("", ["fn topN(a: u8) -> u8 {\n    call(a)\n}\n", "const VALUEN: u8 = 1;\n"],
           ("trait BoxN {\n", ["    fn bareN(&self);\n", "    fn methodN(&self) {\n        call(1);\n    }\n"], "}\n")),
    "kt": ("package p\n", ["fun topN(a: Int): Int {\n    return call(a)\n}\n", "val valueN = call(1)\n"],
           ("class BoxN {\n", ["    val fieldN = 1\n", "    fun methodN(a: Int) {}\n"], "}\n")),
    "swift": ("", ["func topN(a: Int) -> Int {\n    return call(a)\n}\n", "let valueN = call(1)\n"],
              ("class BoxN {\n", ["    var fieldN = 1\n", "    func methodN(a: Int) {}\n"], "}\n")),
    "php": ("<?php\n", ["function topN($a) {\n    return call($a);\n}\n", "const VALUEN = 1;\n"],
            ("class BoxN\n{\n", ["    public $fieldN = 1;\n", "    function methodN($a) {}\n"], "}\n")),
    "rb": ("", ["def topN(a)\n  call(a, [1])\nend\n", "VALUEN = 1\n"],
           ("class BoxN\n", ["  FIELDN = 1\n", "  def methodN(a)\n    a\n  end\n"], "end\n")),
    "lua": ("", ["function topN(a)\n  return call(a, {1})\nend\n", "local valueN = call(1)\n"], None),
    "sh": ("", ["topN() {\n  echo $1 | cat\n}\n", "valueN=1\n"], None),
    "tf": ("", ['variable "inputN" {\n  default = [1]\n}\n', 'resource "disk" "partN" {\n  size = f(1)\n}\n'], None),
    "sql": ("", ["create view viewN as select f(1) from t;\n", "create table tableN (\n  columnN int\n);\n"], None),
    "mk": ("", ["VALUEN := $(call f,1)\n", "goalN: a b\n\trun $@\n"], None),
    "cmake": ("", ["set(VALUEN a b)\n", "function(topN a)\n  call(1)\nendfunction()\n"], None),
    "toml": ("", ["[tableN]\nkeyN = [1, 2]\n"], None),
    "yml": ("", ["keyN: [1, 2]\n"], ("boxN:\n", ["  fieldN: text\n"], "")),
    "json": ("{\n", ['  "keyN": [1, 2],\n'], ('  "boxN": {\n', ['    "fieldN": true,\n'], "  },\n")),
    "md": ("", ["# TitleN\n\nSome words here.\n\n"], None),
    "rst": ("", ["TitleN\n==========\n\nSome words here.\n\n"], None),
}  # fmt: skip
UNKNOWN_TOKENS = ["novel", "novel(a: B)", "@@", "§", "=>", "::", "?", "<", "~>", "...", "^^", "1x"]
TRIALS = 40


def pieces(suffix, chance):
    """The pieces of a file. Each has its text, and the indexes of the pieces whose names a token in it may cost."""
    opening, tops, container = SAMPLES[suffix]
    found = [(opening, [])]
    for _ in range(6):
        at = len(found)
        if container and chance.random() < 0.5:
            head, members, end = container
            found.append((head, range(at, at + 4)))
            found += [(chance.choice(members), [at + number]) for number in (1, 2, 3)]
            found.append((end, []))
        else:
            found.append((chance.choice(tops), [at]))
    return [(re.sub(r"N\b", str(at), text), costs) for at, (text, costs) in enumerate(found)]


def names(suffix, text):
    if suffix == "ipynb":
        text = json.dumps({"cells": [{"cell_type": "code", "source": text.splitlines(True)}]}, indent=1)
    text += "</script>\n" if text.startswith("<script>") else ""
    return {(*each.scope, each.name) for each in source(suffix, text).declarations}


def losses(suffix, tokens, trials):
    chance = random.Random(suffix)
    for _ in range(trials):
        parts = pieces(suffix, chance)
        texts = [text for text, _ in parts]
        whole = names(suffix, "".join(texts))
        assert len(whole) >= 6
        at = chance.choice([at for at, (_, costs) in enumerate(parts) if costs])
        place = chance.choice(list(re.finditer(r"\w+|\S", texts[at]))).start()
        texts[at] = f"{texts[at][:place]}{chance.choice(tokens)} {texts[at][place:]}"
        kept = {name for name in whole if not any(re.search(rf"\D{each}$", name[-1]) for each in parts[at][1])}
        if lost := kept - names(suffix, "".join(texts)):
            yield "".join(texts), texts[at], lost


@pytest.mark.parametrize("suffix", SAMPLES)
def test_an_unknown_token_costs_only_its_declaration(suffix):
    assert next(losses(suffix, UNKNOWN_TOKENS, TRIALS), None) is None


@pytest.mark.parametrize("suffix", ["ts", "py", "ipynb", "go", "rs", "java", "rb", "lua", "sh", "sql"])
def test_a_stray_bracket_costs_only_its_declaration(suffix):
    assert next(losses(suffix, "()[]{}", TRIALS), None) is None


def test_every_language_has_a_sample():
    assert {language_of(f"a.{suffix}").folder for suffix in SAMPLES} == {language.folder for language in LANGUAGES}


@pytest.mark.parametrize(
    "statement",
    [
        "COPY crew (name) FROM stdin;\nO'Brien\t/* create table no (a int)\n\\.",
        'COPY port."the crew" FROM stdin WITH (FORMAT csv);\ncreate table no,1\n\\.',
        "COPY crew FROM STDIN;",
        "\\copy crew from stdin csv\nO'Brien,'t\n\\.",
        "select 1 where a like 'x' ESCAPE '\\' AND b = 'c';",
        "select replace(a, '\\', '/'), 'C:\\' as_is;",
        "select 'the dogs\\' bowl', 'it\\'s; create table no (a int)', '\\'';",
        "select E'\\' create table no (a int)';",
        "insert into t values ('a\\'), ('b');",
        "insert into t values ('it\\'s\n; create table no (a int)');",
        "select 1 where a like '{%' or a like '{#' or a = '{{';",
        "\\echo Don't create table no",
        "PROMPT Don't create table no",
        "#it's a comment\n// and it's another",
        'select q\'[it\'s]\', $a1$ it\'s $a1$, """it\'s\n""";',
        "DELIMITER $$\nselect 1$$\nDELIMITER ;",
        "GRANT CREATE TABLE TO bob;\nrevoke create session, create view from bob;\nshow create table boats;",
        "create access method heap2 type table handler h;",
    ],
)
def test_sql_goes_on_after(statement):
    text = statement + "\ncreate table later (a text default 'x');\nselect '%}', '}}', '$$';\ncreate view last as a;"
    assert declared("sql", text) == ["table later", "column later.a", "view last"]


def test_the_members_of_a_plsql_package():
    text = """
        create or replace package body yard is
          bays constant number := 4;
          procedure sweep;
          function free(day date) return number is
          begin return 1; end;
        end yard;
        /
        create type body tool as end;
    """
    assert declared("sql", text) == [
        "namespace yard",
        "constant yard.bays",
        "function yard.sweep prototype",
        "function yard.free",
        "alias tool",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "vpath %.c src:lib",
        "ifeq ($(A),b:c=d)",
        "else ifneq (a:b,c)",
        ".if ${A:Mb}",
        "$(error no such \\\n  thing: $(A))",
        "$(info $(a $(b $(c $(d))))  see: this)",
        "define $(A)\ndefine inner\nendef\nno: rule\nendef",
    ],
)
def test_a_directive_of_make_declares_nothing(line):
    assert declared("mk", f"{line}\nvpath = 1\nload: a\n") == ["variable vpath", "target load"]


@pytest.mark.parametrize(
    ("member", "name"),
    [
        ("context(log: Log) fun ring() {}", "ring"),
        ("context(log: Log, at: (Int) -> Unit)\n    private val ring get() = 1", "ring"),
        ("fun ring(block: context(Log) () -> Unit, then: suspend () -> Unit, last: suspend() -> Unit) {}", "ring"),
        ("fun suspend(days: Int) { other.suspend(days) }", "suspend"),
        ("val sealed = suspend(1)", "sealed"),
        ("fun Bell.inline(operator: Int) = operator", "inline"),
        ("fun context(of: Int) = context(of)", "context"),
    ],
)
def test_kotlin_that_the_grammar_lacks(member, name):
    text = f"class Bell {{\n    {member}\n    fun stop() {{}}\n}}\nfun last() {{}}\n"
    assert names("kt", text) == {("Bell",), ("Bell", name), ("Bell", "stop"), ("last",)}


def test_a_kotlin_enumerator_may_have_the_name_of_a_modifier():
    assert names("kt", "enum class Style { sealed, inline }\n") == {
        ("Style",),
        ("Style", "sealed"),
        ("Style", "inline"),
    }


def test_zsh_needs_no_semicolon_before_a_brace():
    text = "up() { cd .. }\nhome() { cd ${HOME} } # Back.\nboth() {\n  up\n}\n"
    assert declared("zsh", text) == ["function up", "function home", "function both"]


def test_a_namespace_that_is_not_indented_survives_an_error_in_it():
    text = "namespace A {\nclass B {\n  void f() { { }\n}\nclass C {}\n}\nclass D {}\n"
    assert names("cs", text) >= {("A",), ("A", "B"), ("A", "C"), ("D",)}
