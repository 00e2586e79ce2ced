"""The half of the one-writer rule that ruff's `banned-api` cannot check: `open` and the methods of `Path`."""

import ast
import re
from pathlib import Path

import pytest

import kwlsp

PACKAGE = Path(kwlsp.__file__).parent
WRITERS = ("vfs/writing.py", "index/cache.py", "server/crashes.py")  # The last two write only to the cache.
METHODS = {"write_bytes", "write_text", "touch", "mkdir", "rmdir", "unlink", "chmod", "symlink_to", "hardlink_to"}


def writes(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    if name != "open":
        return name in METHODS
    arguments = [ast.unparse(argument) for argument in (*call.args, *(keyword.value for keyword in call.keywords))]
    mode = re.compile(r"\A'[rbt]*[wax+][bt+]*'\Z|O_(WRONLY|RDWR|CREAT)")
    return "os.devnull" not in arguments and any(map(mode.search, arguments))


def writing_lines(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return [source.split("\n")[call.lineno - 1].strip() for call in calls if writes(call)]


@pytest.mark.parametrize("line", ["open(p, 'wb')", "p.open(mode='r+')", "p.write_text(s)", "os.open(p, os.O_RDWR)"])
def test_the_rule_sees_a_write(line):
    assert writing_lines(f"open(p, 'rb')\n{line}") == [line]


def test_only_the_writer_writes_outside_the_cache():
    modules = [file for file in PACKAGE.rglob("*.py") if file.relative_to(PACKAGE).as_posix() not in WRITERS]
    lines = [line for file in modules for line in writing_lines(file.read_text(encoding="utf-8"))]
    assert [line for line in lines if not line.endswith("# This file is in the cache.")] == []
