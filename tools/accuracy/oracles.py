"""Asks tools that share no code with kwlsp about a source file: `ast`, Universal Ctags and jedi."""

import ast
import json
import subprocess
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# Ctags lists these kinds, but they are not declarations to go to.
_SKIPPED_KINDS = {"package", "packageName", "module", "implementation", "heredoc", "anonMember", "unknown"}
_CTAGS_OPTIONS = [
    "--output-format=json",
    "--fields=+nKsl",
    "--extras=-{anonymous}",
    "--sort=no",
    "--kinds-C++=+px",
    "--kinds-C=+px",
    "--langmap=C++:+.cu.cuh",
]


class Tag(NamedTuple):
    name: str
    line: int  # Lines count from 1.
    kind: str


class Place(NamedTuple):
    path: Path
    line: int  # Lines count from 1, and 0 stands for the file as a whole.


@cache
def python_tags(path: Path) -> list[Tag]:
    """Return what a Python file declares."""
    return module_tags(_parse(path))


def module_tags(module: ast.Module) -> list[Tag]:
    return list(_tags_below(module, in_function=False, in_class=False))


@cache
def python_imports(path: Path) -> dict[str, tuple[int, int]]:
    """Return each name that a Python file imports with `from`, with its line and column."""
    return {
        alias.asname or alias.name: (alias.lineno, alias.col_offset)
        for node in ast.walk(_parse(path))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


def jedi_places(root: Path, path: Path, line: int, column: int) -> set[Place]:
    """Return the places in other files under `root` where jedi says that an imported name is defined."""
    import jedi  # type: ignore[import-untyped]

    project = jedi.Project(root, sys_path=[str(root)], smart_sys_path=False)
    script = jedi.Script(path=path, project=project, environment=jedi.InterpreterEnvironment())
    return {
        Place(Path(name.module_path), 0 if name.type == "module" else name.line)
        for name in script.goto(line, column, follow_imports=True)
        if name.module_path and Path(name.module_path).is_relative_to(root) and Path(name.module_path) != path
    }


def ctags(program: Path, paths: Iterable[Path]) -> dict[Path, list[Tag]]:
    """Return what each file declares."""
    listing = "\n".join(map(str, paths)).encode()
    command = [str(program), *_CTAGS_OPTIONS, "-L", "-", "-f", "-"]
    output = subprocess.run(command, input=listing, capture_output=True, check=True).stdout
    tags = defaultdict(list)
    for row in map(json.loads, output.splitlines()):
        if row["_type"] == "tag" and "name" in row and _is_declaration(row):
            tags[Path(row["path"])].append(Tag(row["name"], row["line"], row["kind"]))
    return tags


def _is_declaration(row: dict[str, Any]) -> bool:
    """Ctags also lists local variables and, in JavaScript and TypeScript, imports and the keys of object literals."""
    kind = row["kind"]
    scope_kind = row.get("scopeKind")
    line = row.get("pattern") or ""
    if kind in _SKIPPED_KINDS:
        return False
    if kind in ("constant", "variable") and scope_kind in ("function", "method"):
        return False
    if row["language"] not in ("JavaScript", "TypeScript"):
        return True
    if kind == "method":
        return f"{row['name']}:" not in line
    if kind in ("constant", "variable", "property", "field"):
        is_keyword = row["name"] in ("type", "export", "declare")
        is_top_level = not scope_kind and not line.startswith(("/^ ", "/^\t"))
        return is_top_level and not is_keyword and "require(" not in line
    return True


def _parse(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _tags_below(parent: ast.AST, in_function: bool, in_class: bool) -> Iterator[Tag]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef):
            yield Tag(node.name, node.lineno, "class")
            yield from _tags_below(node, in_function=False, in_class=True)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield Tag(node.name, node.lineno, "function")
            yield from _tags_below(node, in_function=True, in_class=in_class)
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                yield from _assigned_tags(target, in_function, in_class)
        elif isinstance(node, ast.AnnAssign):
            yield from _assigned_tags(node.target, in_function, in_class)
        elif not isinstance(node, ast.expr):
            yield from _tags_below(node, in_function, in_class)


def _assigned_tags(target: ast.expr, in_function: bool, in_class: bool) -> Iterator[Tag]:
    if isinstance(target, ast.Tuple | ast.List):
        for element in target.elts:
            yield from _assigned_tags(element, in_function, in_class)
    elif isinstance(target, ast.Starred):
        yield from _assigned_tags(target.value, in_function, in_class)
    elif isinstance(target, ast.Name) and not in_function and target.id != "_":
        yield Tag(target.id, target.lineno, "variable")
    elif isinstance(target, ast.Attribute) and in_class and getattr(target.value, "id", "") in ("self", "cls"):
        yield Tag(target.attr, target.lineno, "field")
