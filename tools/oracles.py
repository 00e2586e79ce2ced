"""What tools that share no code with kwlsp say about a source file: `ast`, Universal Ctags and jedi."""

import ast
import json
import subprocess
import warnings
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

# Ctags' kinds that are no declarations to go to.
_SKIPPED_KINDS = {"package", "packageName", "module", "implementation", "heredoc", "anonMember", "unknown"}
_CTAGS = [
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
    line: int  # from 1
    kind: str


@cache
def python_tags(path):
    """What a Python file declares."""
    tags = []
    stack = [(node, "module", False) for node in _parsed(path).body]
    while stack:
        node, place, in_class = stack.pop()
        if isinstance(node, ast.ClassDef):
            tags.append(Tag(node.name, node.lineno, "class"))
            place, in_class = "class", True
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            tags.append(Tag(node.name, node.lineno, "function"))
            place = "function"
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            tags += [tag for target in targets for tag in _assigned(target, place, in_class)]
        stack += [(child, place, in_class) for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
    return tags


@cache
def python_imports(path):
    """Each name that a Python file takes with `from`, with the line and column where jedi is to be asked."""
    return {
        alias.asname or alias.name: (alias.lineno, alias.col_offset)
        for node in ast.walk(_parsed(path))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


def jedi_places(root, path, line, column):
    """The files and lines inside `root` where jedi says that an imported name is defined. A module's line is 0."""
    import jedi

    project = jedi.Project(root, sys_path=[str(root)], smart_sys_path=False)
    script = jedi.Script(path=path, project=project, environment=jedi.InterpreterEnvironment())
    return {
        (Path(name.module_path), 0 if name.type == "module" else name.line)
        for name in script.goto(line, column, follow_imports=True)
        if name.module_path and Path(name.module_path).is_relative_to(root) and Path(name.module_path) != path
    }


def ctags(program, paths):
    """What each file declares."""
    listing = "\n".join(map(str, paths))
    output = subprocess.run(
        [program, *_CTAGS, "-L", "-", "-f", "-"], input=listing.encode(), capture_output=True, check=True
    ).stdout
    tags = defaultdict(list)
    for row in map(json.loads, output.splitlines()):
        if row["_type"] == "tag" and "name" in row and _is_declaration(row):
            tags[Path(row["path"])].append(Tag(row["name"], row["line"], row["kind"]))
    return tags


def _is_declaration(row):
    """Ctags also lists locals, and for scripts imports and the keys of object literals."""
    kind, around, line = row["kind"], row.get("scopeKind"), row.get("pattern") or ""
    if kind in _SKIPPED_KINDS:
        return False
    if kind in ("constant", "variable") and around in ("function", "method"):
        return False
    is_script = row["language"] in ("JavaScript", "TypeScript")
    if is_script and kind == "method":
        return f"{row['name']}:" not in line
    if is_script and kind in ("constant", "variable", "property", "field"):
        is_top_level = not around and not line.startswith(("/^ ", "/^\t")) and "require(" not in line
        return row["name"] not in ("type", "export", "declare") and is_top_level  # it takes those keywords for names
    return True


def _parsed(path):
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(Path(path).read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _assigned(target, place, in_class):
    if isinstance(target, ast.Tuple | ast.List):
        for element in target.elts:
            yield from _assigned(element, place, in_class)
    elif isinstance(target, ast.Starred):
        yield from _assigned(target.value, place, in_class)
    elif isinstance(target, ast.Name) and place != "function" and target.id != "_":
        yield Tag(target.id, target.lineno, "variable")
    elif isinstance(target, ast.Attribute) and in_class and getattr(target.value, "id", "") in ("self", "cls"):
        yield Tag(target.attr, target.lineno, "field")
