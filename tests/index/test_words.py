"""The sources that contain a word, the pages that list a name, and search by description in any script."""

import sqlite3

import pytest

from kwlsp.features.symbols import NO_DESCRIPTIONS, symbols
from kwlsp.index import store
from kwlsp.workspace.names import sources_with_word

SOURCES = """--- a.py
class Gauge: ...
--- b.py
größe = Gauges()  # 用Dial测量
--- c.ipynb
{"cells": [{"cell_type": "code", "source": "x = 1\\nGauge()"}]}"""


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Gauge", "a.py c.ipynb"), ("gauge", ""), ("größe", "b.py"), ("gr", ""), ("Dial", "b.py"), ("~Gauges", "b.py")],
)
def test_the_sources_with_a_word(make, word, expected):
    with make(SOURCES).workspace() as workspace:
        assert list(map(workspace.relative, sources_with_word(workspace, word))) == expected.split()


def test_an_open_source_counts_as_it_is_in_the_editor(make):
    fixture = make(SOURCES)
    with fixture.workspace() as workspace:
        workspace.files.open(fixture.path("a.py"), "")
        workspace.files.open(fixture.path("b.py"), "Gauge()")
        assert list(map(workspace.relative, sources_with_word(workspace, "Gauge"))) == ["b.py", "c.ipynb"]


DESCRIBED = '''--- post.py
def first():
    """把报告寄给SMTP服务器"""
def second():
    """告报"""
def third():
    """ファイルを圧縮する"""
def fourth():
    """ส่งจดหมายถึงผู้ใช้"""
def fifth():
    """파일을 지운다"""
'''


@pytest.mark.parametrize(
    ("query", "name"),
    [
        *(("报告", "first"), ("寄", "first"), ("smtp", "first"), ("报告 服务器", "first"), ("报告服务器", "first")),
        *(("圧縮", "third"), ("ファイル", "third"), ("จดหมาย", "fourth"), ("ผู้ใช้", "fourth"), ("파일", "fifth")),
    ],
)
def test_a_word_is_found_in_a_script_without_spaces(make, query, name):
    with make(DESCRIBED).workspace() as workspace:
        assert [each.name for each in symbols(workspace, query)] == [name]


@pytest.fixture
def without_fts5(monkeypatch):
    monkeypatch.setattr(store, "_FTS5_SCHEMA", store._FTS5_SCHEMA.replace("fts5", "absent"))
    store.has_fts5.cache_clear()
    yield
    store.has_fts5.cache_clear()


def test_without_fts5_only_descriptions_are_not_searched(make, kwlsp, without_fts5, cache):
    fixture = make('--- a.py\nclass Gauge:\n    """It measures pressure."""')
    for command in (["generate"], ["check"], ["show", "Gauge"], ["symbols", "Gauge"], ["index", "--rebuild"]):
        ran = kwlsp(fixture, *command)
        assert (ran.status, "FTS5" in ran.err) == (0, False)
    ran = kwlsp(fixture, "symbols", "measures pressure")
    assert (ran.status, NO_DESCRIPTIONS in ran.err) == (1, True)
    with pytest.raises(sqlite3.OperationalError), fixture.workspace() as workspace:
        workspace.index.cache.reader.execute("SELECT * FROM description_words")


def test_the_cache_holds_no_value_of_a_config_file(make, kwlsp, cache):
    assert kwlsp(make("--- app.toml\ntoken = 'Zq81hunter'"), "show", "token").status == 0
    assert not any(b"Zq81hunter" in file.read_bytes() for file in cache.iterdir())


LISTS = """--- long_name.py
import shop.cart
class Gauge: ...
--- a.py
class Dial: ...
--- book long_name.py: Gauge shop.cart
--- book docs/a.py_docs.md: Gauge shop.cart Aim
--- book docs/long_name.py_docs.md: Gauge shop.cart shop.till"""


@pytest.mark.parametrize(
    ("name", "real", "template"),
    [
        ("Gauge", "docs/long_name.py_kw.md docs/docs/long_name.py_docs.md_kw.md", "docs/docs/a.py_docs.md_kw.md"),
        ("shop.cart", "docs/long_name.py_kw.md docs/docs/long_name.py_docs.md_kw.md", "docs/docs/a.py_docs.md_kw.md"),
        ("shop.till", "", "docs/docs/long_name.py_docs.md_kw.md"),
        ("Gaug", "", ""),
        ("with\0NUL", "", ""),
        pytest.param(" ".join(f"w{number}" for number in range(40_000)), "", "", id="huge"),
    ],
)
def test_the_pages_that_list_a_name(make, name, real, template):
    """The merge and the query must agree on the count, and on which page is the best."""
    expected = [(path, False) for path in real.split()] + [(path, True) for path in template.split()]
    with make(LISTS).workspace() as workspace:
        queries = workspace.queries
        before_the_merge, listing = queries.listed(name), queries.listing(name)
        assert [(workspace.relative(page.path), page.is_template_word) for page in listing] == expected
        assert before_the_merge == queries.listed(name) == len(expected)
        assert list(queries.first_listing([name]).values()) == [page.path for page in listing[:1]]
