"""The parsers and compilers of languages, as oracles."""

import io
import json
import logging
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.accuracy.sections.languages import projects
from tools.accuracy.sections.languages.facts import Fact, read

_DIALECTS = ("bigquery", "postgres", "mysql", "tsql", "sqlite", "oracle")
_JINJA = re.compile(r"\{#.*?#\}|\{%.*?%\}|\A\s*\{\{\s*config.*?\}\}|(?P<value>\{\{.*?\}\})", re.DOTALL)


def sql_declarations(files: list[Path]) -> Iterator[Fact]:
    """Jinja finds the macros. SQLGlot finds the rest, in each statement that one of its dialects can parse."""
    import jinja2

    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    environment = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
    for path in files:
        try:
            macros = list(environment.parse(read(path)).find_all(jinja2.nodes.Macro))
        except jinja2.TemplateSyntaxError:  # dbt adds tags of its own.
            macros = []
        yield from (Fact(path, macro.name, macro.lineno) for macro in macros)
        line = 0
        for statement in _JINJA.sub(_jinja_stand_in, read(path)).replace("\nGO\n", "\n;\n").split(";"):
            if re.search(r"(?i)\b(create|select|with)\b", statement) and "INSERT INTO" not in statement:
                yield from (Fact(path, name, line + offset) for name, offset in _sql_names(statement))
            line += statement.count("\n")


def _jinja_stand_in(tag: re.Match[str]) -> str:
    return ("jinja" if tag["value"] else "") + "\n" * tag[0].count("\n")


def _sql_names(statement: str) -> Iterator[tuple[str, int]]:
    import sqlglot
    from sqlglot import exp

    for dialect in _DIALECTS:
        try:
            tree = sqlglot.parse_one(statement, dialect=dialect)
        except sqlglot.errors.SqlglotError:
            continue
        if not isinstance(tree, exp.Command):
            break
    else:
        return
    names = [column.this for column in tree.find_all(exp.ColumnDef)]
    names += [cte.args["alias"].this for cte in tree.find_all(exp.CTE)]
    names += [alias.args["alias"] for alias in tree.find_all(exp.Alias) if isinstance(alias.parent, exp.Select)]
    if isinstance(tree, exp.Create) and tree.kind in ("TABLE", "VIEW", "FUNCTION", "PROCEDURE", "MODEL"):
        names.append(tree.this.find(exp.Table).this)
    yield from ((name.name, name.meta["line"]) for name in names if "line" in name.meta and "jinja" not in name.name)


def cython_declarations(files: list[Path]) -> Iterator[Fact]:
    from Cython.Compiler import Errors, Main, Options, Parsing, Scanning, Symtab

    Errors.init_thread()
    context = Main.Context([], {}, language_level=3, options=Options.CompilationOptions(Options.default_options))
    for path in files:
        text = re.sub(r"(?m)^include .*", "", read(path))
        scope = Symtab.ModuleScope(path.stem, None, context)
        source = Scanning.StringSourceDescriptor(path.name, text)
        scanner = Scanning.PyrexScanner(
            io.StringIO(text), source, source_encoding="utf-8", scope=scope, context=context
        )
        module = Parsing.p_module(scanner, path.suffix == ".pxd", path.stem)
        lines = text.split("\n")
        for name, node in _cython_names(module, in_function=False):
            line = node.pos[1]
            while lines[line - 1].lstrip().startswith("@"):  # A definition starts at its first decorator.
                line += 1
            if name and not lines[line - 1].lstrip().startswith("import "):  # An import is parsed as an assignment.
                yield Fact(path, str(name), line)


def _cython_names(node: Any, in_function: bool) -> Iterator[tuple[str, Any]]:
    kind = type(node).__name__
    if kind in (
        "DefNode",
        "PyClassDefNode",
        "PropertyNode",
        "CStructOrUnionDefNode",
        "CEnumDefNode",
        "CEnumDefItemNode",
    ):
        yield node.name, node
    elif kind == "CClassDefNode":
        yield node.class_name, node
    elif kind in ("CFuncDefNode", "CTypeDefNode") or (kind == "CVarDefNode" and not in_function):
        for declarator in getattr(node, "declarators", None) or [node.declarator]:
            while hasattr(declarator, "base"):
                declarator = declarator.base
            yield declarator.name, declarator
    elif kind == "SingleAssignmentNode" and not in_function and node.lhs.is_name:
        yield node.lhs.name, node.lhs
    for attribute in node.child_attrs:
        children = getattr(node, attribute, None) or []
        for child in children if isinstance(children, list) else [children]:
            if hasattr(child, "child_attrs"):
                yield from _cython_names(child, in_function or kind in ("DefNode", "CFuncDefNode"))


def component_declarations(files: list[Path]) -> Iterator[Fact]:
    script = Path(__file__).with_name("components.cjs")
    command = ["node", str(script), str(projects.node_packages()), *map(str, files)]
    for path, name, line in json.loads(subprocess.run(command, capture_output=True, check=True).stdout):
        yield Fact(Path(path), name, line)


def swift_symbols(files: list[Path]) -> Iterator[Fact]:
    """The project publishes the index of its reference, which Jazzy made with Swift's compiler."""
    root = next(folder for folder in files[0].parents if folder.name == "Source").parent
    for address, symbol in json.loads(read(root / "docs" / "search.json")).items():
        # What a type inherits is listed too, and a symbol of another module is only extended here.
        if re.search(r"#/(s:\w*Alamofire|c:@M@Alamofire)", address) and "SYNTHESIZED" not in address:
            owner = symbol.get("parent_name", "").split(".")[-1:] if symbol.get("parent_name") else []
            yield Fact(None, symbol["name"].partition("(")[0], scope=tuple(owner))
