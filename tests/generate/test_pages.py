"""What the pages say, and that kwlsp itself reads them back."""

import ast
import os
import shutil
import subprocess

import pytest

from kwlsp.base.settings import SEVERITIES
from kwlsp.book.mark import with_own_sum
from kwlsp.features.from_source import pages_about
from kwlsp.generate import keyword_indexes
from kwlsp.generate.comments import comment_blocks
from kwlsp.markdown.document import parse
from kwlsp.resolve import names
from kwlsp.source.languages import language_of
from tests.generate.books import SHOP, contents, read
from tests.reference import PROJECT

AWKWARD = """
    --- with space/a b#c%20.py
    class File: ...
    class Source: ...
    def keywords(): ...
    --- [id]/(group)/page.ts
    import { a as b } from "./other&amp;";
    export const $ = 1, $$ = 2;
    --- [id]/(group)/other&amp;.ts
    export function a() {}
    --- tick`s/`x`.py
    import é
    --- é.py
    def größe(): "CafÃ© <b>bold</b> [a](b) \\x1b[31m ![c](d)"
    ARROW = "â†’"
    --- 文档/说明.md
    # 说明 ⚠️ {x}
    ## Use `a|b` and `c` now
    ## **Bold** [link](nowhere.md) &amp; more
    ## Same
    ## Same
    ## Same 1
    ## Keyword → Section Map
    ## CafÃ©
    ## `` ` ``
    ````
    ```
    ## High-Level Overview
    ````
    --- docs/guide.md
    # Guide
    --- docs/docs/deep.py
    x = 1
    --- site/index.md
    # Home
    --- notes/api_docs.md
    # API
    --- root/__init__.py
    --- root/_a_.py
    from . import *
    --- _a_.py
    #
    --- keywords/keyword-index.txt
    text
    --- Makefile
    all:
    --- ops.h
    #include "with space/x.h"
    #include <vector>
    namespace a::b {
    class Ahead;
    struct Op { Op(); ~Op(); bool operator == (Op); bool operator<(Op); int operator()(); operator  bool (); };
    enum class Level { low };
    /// One.
    void f(int);
    /// Two.
    void f(char);
    }
    #define TWICE(x) x x
    struct Long { operator std::pair<int,
        int>(); };
    --- with space/x.h
    using Id = int;
    --- src/lib.rs
    use crate::{shapes::{Circle as Round}};
    mod shapes;
    --- src/shapes.rs
    pub struct Circle;
    --- cmd/main.go
    package main
    import "example/store"
    --- store/a.go
    package store
    type A interface{ Get() }
    --- store/b.go
    package store
    --- run
    #!/bin/sh
    greet() { :; }
"""


def entries(kwlsp, fixture, page):
    return [
        (entry["kind"], entry["name"]) for entry in kwlsp(fixture, "inspect", page, "--format", "json").json["entries"]
    ]


def findings(kwlsp, fixture, *words):
    return kwlsp(fixture, "check", "--select", ",".join(SEVERITIES), "--format", "json", *words).json


def assert_read_back(fixture, book="docs"):
    """Each bullet of each page is read as an entry, and each declaration's entry leads to where its heading does."""
    with fixture.workspace() as workspace:
        for name in contents(fixture, book):
            page = workspace.files.read(fixture.path(f"{book}/{name}"))
            keywords = workspace.keywords(page) if "\n<!-- kwlsp 1 " in page.string else None
            if keywords:
                bullets = [line for line in page.string.split("\n") if line.startswith("- **`")]
                assert keywords.known, name
                assert [page.line(page.line_at(entry.span.start)) for entry in keywords.entries] == bullets, name
            if keywords and name.endswith("_kw.md"):
                subject = fixture.path(name.removesuffix("_kw.md"))
                assert workspace.chain(page.path).origin == subject
                docs = read(fixture, f"{book}/{name.removesuffix('_kw.md')}_docs.md")
                for entry in keywords.entries:
                    if entry.kind not in ("import", "include", "heading"):
                        found = names.of_entry(workspace, page, entry).locations
                        assert any(it.path == subject and f"#L{it.start.line + 1})" in docs for it in found), entry


def test_lists_each_declaration_and_import_once(make, kwlsp):
    fixture = make(SHOP)
    assert kwlsp(fixture, "generate").status == 0
    assert entries(kwlsp, fixture, "docs/shop/cart.py_kw.md") == [
        *[("class", name) for name in ("Basket", "Cart")],
        ("method", "total"),
        *[("import", name) for name in ("os", "prices", "RATE", "shop", "shop.prices")],
    ]
    assert entries(kwlsp, fixture, "docs/README.md_kw.md") == [("heading", "Shop"), ("heading", "shop")]
    assert (
        "- **`total`**: [`Cart.total`](./cart.py_docs.md#method-carttotal), "
        "[`Basket.total`](./cart.py_docs.md#method-baskettotal)\n"
    ) in read(fixture, "docs/shop/cart.py_kw.md")


def test_docs_page(make, kwlsp):
    fixture = make(SHOP)
    kwlsp(fixture, "generate")
    page = read(fixture, "docs/shop/cart.py_docs.md")
    assert f"```python\n{fixture.texts['shop/cart.py']}```\n" in page
    assert "## Overview\n\nCarts and their totals.\n" in page
    assert (
        "#### method [`Cart.total`](../../shop/cart.py#L9)\n\n"
        "```python\ndef total(self, discount=0)\n```\n\nWith `tax`.\n"
    ) in page
    assert "### import [`shop`](./__init__.py_docs.md)\n\n[`prices`](./prices.py_docs.md)\n" in page
    assert "### import [`shop.prices`](./prices.py_docs.md)\n\n`TAX` as `RATE`\n" in page
    imported = read(fixture, "docs/shop/prices.py_docs.md")
    assert [heading.text for heading in parse(imported).headings if heading.level == 2] == [
        *("File Metadata", "Original Source", "Declarations", "Imported By")
    ]
    assert "## Imported By\n\n- [shop/cart.py](./cart.py_docs.md) <!--" in imported


def test_folder_page(make, kwlsp):
    fixture = make(SHOP)
    kwlsp(fixture, "generate")
    assert "\nSells things. Cheaply. <!--" in read(fixture, "docs/index.md")
    assert "- [shop/](./shop/index.md) The shop's code. <!--" in read(fixture, "docs/index.md")
    assert "(./prices.py_kw.md)) Declares `TAX`. <!--" in read(fixture, "docs/shop/index.md")


@pytest.mark.parametrize("words", [(), ("--no-source",), ("--out", "a b/deep/pages")])
def test_awkward_names_and_texts_are_read_back_without_findings(make, kwlsp, words):
    fixture, words = make(AWKWARD), (*words, "--include", "*")
    ran = kwlsp(fixture, "generate", "--format", "json", *words)
    assert (ran.status, ran.json["files"], ran.json["skipped"]) == (0, len(fixture.texts), [])
    assert findings(kwlsp, fixture) == []
    assert_read_back(fixture, ran.json["book"])
    assert kwlsp(fixture, "generate", "--check", *words).status == 0


@pytest.mark.skipif(not shutil.which("lychee"), reason="lychee is not installed")
def test_lychee_agrees(make, kwlsp):
    fixture = make(AWKWARD)
    kwlsp(fixture, "generate", "--out", "book")
    command = ["lychee", "--offline", "--include-fragments", "--no-progress", "book"]
    done = subprocess.run(command, cwd=fixture.folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_overloads_share_a_heading_and_packages_list_their_files(make, kwlsp):
    fixture = make(AWKWARD)
    kwlsp(fixture, "generate")
    page = read(fixture, "docs/ops.h_docs.md")
    assert "(../ops.h#L8)\n\n```cpp\nvoid f(int)\n```\n\nOne.\n\n```cpp\nvoid f(char)\n```\n\nTwo.\n" in page
    assert "Ahead" not in read(fixture, "docs/ops.h_kw.md")
    rows = map(with_own_sum, ["- [store/a.go](../store/a.go_docs.md)", "- [store/b.go](../store/b.go_docs.md)"])
    assert "\n".join(rows) in read(fixture, "docs/cmd/main.go_docs.md")


def test_a_large_index_is_split_and_loses_no_name(make, kwlsp, monkeypatch):
    monkeypatch.setattr(keyword_indexes, "_MAX_LINKS", 3)
    names = ["a", "_a1", "aa", "Ab", "ab", "ac", "az", "aé", "b", "é"]
    fixture = make("--- a.py\n" + "".join(f"{name} = 1\n" for name in names))
    kwlsp(fixture, "generate")
    parts = contents(fixture, "docs/keyword-index")
    assert sorted(part.partition("/")[0] for part in parts) == ["aa", "ab-ac", "az", "b", "other"]
    listed = [name for part in parts for _, name in entries(kwlsp, fixture, f"docs/keyword-index/{part}")]
    assert sorted(listed) == sorted(names)
    assert findings(kwlsp, fixture) == []
    assert_read_back(fixture)


def test_documents_its_own_sources(make, kwlsp):
    fixture = make("")
    shutil.copytree(PROJECT / "kwlsp", fixture.folder / "kwlsp", ignore=shutil.ignore_patterns("__pycache__"))
    assert kwlsp(fixture, "generate").status == 0
    assert findings(kwlsp, fixture) == []
    assert_read_back(fixture)
    for source in (fixture.folder / "kwlsp").rglob("*.py"):
        name = f"docs/{os.path.relpath(source, fixture.folder)}_kw.md"
        waiting = [ast.parse(source.read_bytes())]
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                assert f"- **`{node.name}`**" in read(fixture, name)
            if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                waiting += ast.iter_child_nodes(node)


def test_a_comment_is_written_whole():
    comment = "Adds\n:class:`~Sum` and ``x``.\n\nArgs:\n    x: a\n\n    y: b\n\nLike :ref:`so <how>`::\n\n    add()"
    assert comment_blocks(comment, language_of("a.py")) == [
        "Adds `Sum` and `x`.",
        "Like so:",
        "```python\nadd()\n```",
        "**Parameters:**",
        "- `x`: a\n- `y`: b",
    ]


def test_a_notebooks_copy_is_json_and_its_code_is_not(make, kwlsp):
    fixture = make('--- a.ipynb\n{"cells": [{"cell_type": "code", "source": ["def f(): ..."]}], "nbformat": 4}\n')
    kwlsp(fixture, "generate")
    page = read(fixture, "docs/a.ipynb_docs.md")
    assert ('```json\n{\n "cells"' in page, "```python\ndef f()" in page) == (True, True)


def test_a_source_without_names_still_leads_to_its_docs_page(make, kwlsp):
    fixture = make("--- kwlsp.toml\nsource-files = true\n--- run.py\nprint(1)\n")
    kwlsp(fixture, "generate")
    with fixture.workspace() as workspace:
        assert pages_about(workspace, fixture.path("run.py")) == [("Docs page", fixture.path("docs/run.py_docs.md"))]
