"""`version_2_book.json` has a repository with made-up secrets, and its book exactly as 360940c wrote it."""

import json
from pathlib import Path

import pytest

from kwlsp.generate.updating import EDITED, LEAKING
from tests.generate.books import afresh, append, contents, reasons

FILES = json.loads(Path(__file__).with_name("version_2_book.json").read_bytes())


@pytest.fixture
def old(make):
    fixture = make("")
    for name, text in FILES.items():
        fixture.write(name, text)
    return fixture


def leaking(fixture):
    return {f"docs/{name}" for name, page in contents(fixture).items() if b"planted" in page}


def test_the_next_run_removes_what_was_copied(old, generate, kwlsp):
    assert (len(leaking(old)), kwlsp(old, "check", "--format", "json").json) == (4, [])
    assert (generate(old).status, leaking(old)) == (0, set())
    assert contents(old) == afresh(old, kwlsp)
    assert kwlsp(old, "check", "--format", "json").json == []


def test_an_edited_page_that_still_holds_a_secret_says_so(old, generate):
    leaks = leaking(old)
    for page in (*leaks, "docs/shop/cart.py_docs.md"):
        append(old, page, "Mine.\n")
    assert reasons(generate(old), "kept") == dict.fromkeys(leaks, LEAKING) | {"docs/shop/cart.py_docs.md": EDITED}
