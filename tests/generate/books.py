"""What the generator's tests share."""

import os
import shutil
import subprocess
import tempfile
from itertools import groupby
from pathlib import Path

import pytest

from tests.fixture import build

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

SHOP = '''
    --- README.md
    # Shop

    Sells things. Cheaply.

    ## Running `shop` locally
    --- shop/__init__.py
    """The shop's code."""
    --- shop/cart.py
    """Carts and their totals."""
    import os
    from shop import prices
    from shop.prices import TAX as RATE

    class Cart:
        """What a customer means to buy."""

        def total(self, discount=0):
            """With `tax`."""
            def rounded(x): ...

    class Basket:
        def total(self): ...
    --- shop/prices.py
    TAX = 0.2
'''


def read(fixture, name):
    return (fixture.folder / name).read_text(encoding="utf-8")


def append(fixture, name, text):
    fixture.write(name, read(fixture, name) + text)


def contents(fixture, folder="docs"):
    top = fixture.folder / folder
    return {file.relative_to(top).as_posix(): file.read_bytes() for file in top.rglob("*") if file.is_file()}


def reasons(ran, key):
    return {each["path"]: each["reason"] for each in ran.json[key]}


def git(fixture, *words, check=True):
    """Run git without the user's own configuration, and return its output."""
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *words]
    return subprocess.run(
        command, cwd=fixture.folder, env=environment, check=check, capture_output=True, text=True
    ).stdout


def afresh(fixture, kwlsp):
    """The book that a first run gives, in a clone of another name."""
    clone = build(tempfile.mkdtemp(dir=fixture.folder.parent), "")
    shutil.copytree(fixture.folder, clone.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("docs", ".git"))
    kwlsp(clone, "generate")
    return contents(clone)


def apply_edits(edits):
    for path, in_file in groupby(sorted(edits, reverse=True), lambda edit: edit.location.path):
        lines = Path(path).read_text(encoding="utf-8").split("\n")
        for (_, start, end), text in in_file:
            lines[start.line] = lines[start.line][: start.column] + text + lines[start.line][end.column :]
        Path(path).write_bytes("\n".join(lines).encode())
