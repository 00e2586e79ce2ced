"""Checks the declarations in each kind of file against an independent oracle, on public projects."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.pages import page_kind
from kwlsp.resolve import names
from kwlsp.resolve.resolution import ResolutionRule
from kwlsp.source.languages import language_of
from kwlsp.workspace.workspace import Workspace
from tools.accuracy.oracles import Place
from tools.accuracy.samples import quote
from tools.accuracy.scores import Score, print_scores
from tools.accuracy.sections import Options
from tools.accuracy.sections.languages import compilers, documents, projects, tags
from tools.accuracy.sections.languages.facts import Fact, Oracle

TARGET = 0.97
MISSES_SHOWN = 12
ZOOMCAMP = "data-engineering-zoomcamp"


class Check(NamedTuple):
    language: str
    project: str
    oracle: Oracle
    folder: str = ""  # Only the files below this folder are read.


CHECKS = (
    Check("Jupyter Notebook", ZOOMCAMP, documents.notebook_cells),
    Check("Markdown", ZOOMCAMP, documents.markdown_headings),
    Check("reStructuredText", "flask", documents.rst_titles),
    Check("SQL", ZOOMCAMP, compilers.sql_declarations),
    Check("SQL", "dbt-utils", compilers.sql_declarations),
    Check("SQL", "chinook-database", compilers.sql_declarations),
    Check("YAML", ZOOMCAMP, documents.yaml_keys),
    Check("TOML", "flask", documents.toml_keys),
    Check("JSON", "vitepress", documents.json_keys),
    Check("Terraform", "terraform-aws-vpc", tags.TERRAFORM),
    Check("Make", "zstd", tags.MAKE),
    Check("CMake", "zstd", tags.CMAKE),
    Check("Cython", "uvloop", compilers.cython_declarations),
    Check("Vue", "vitepress", compilers.component_declarations, "src"),
    Check("Svelte", "realworld", compilers.component_declarations),
    Check("C#", "serilog", tags.C_SHARP),
    Check("PHP", "guzzle", tags.PHP),
    Check("Ruby", "rack", tags.RUBY),
    Check("Kotlin", "moshi", tags.KOTLIN),
    Check("Swift", "Alamofire", compilers.swift_symbols, "Source"),
    Check("Lua", "Penlight", tags.LUA, "lua"),
)


def run(options: Options) -> bool:
    projects.use_python_packages()
    return print_scores("languages", [score(check) for check in CHECKS])


def score(check: Check) -> Score:
    """Print the first misses of one row, and return its score."""
    root = projects.project(check.project)
    with Workspace(paths.absolute(str(root))) as workspace:
        files = list(_files(root / check.folder, check.language))
        facts = list(dict.fromkeys(check.oracle(files)))
        has_lines = any(fact.line for fact in facts)
        outcomes = list(_by_line(workspace, facts) if has_lines else _by_scope(workspace, files, facts))
    misses = list(filter(None, outcomes))
    for miss in misses[:MISSES_SHOWN]:
        print(f"{check.language}: {miss}")
    return Score(f"{check.language}: {check.project}", len(outcomes), len(outcomes) - len(misses), TARGET)


def _files(folder: Path, language_name: str) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        language = language_of(path.name)
        if language and language.name == language_name and path.is_file() and not page_kind(path.name):
            yield path


def _by_line(workspace: Workspace, facts: list[Fact]) -> Iterator[str]:
    """Resolve each name as an entry of its file. It must be found declared, and first on one of the oracle's lines.

    A miss is described, and a hit is the empty string.
    """
    lines = defaultdict(list)
    for fact in facts:
        lines[fact.path, fact.name].append(fact.line)
    root = Path(workspace.root)
    for (path, name), expected in lines.items():
        origin = workspace.source_of(paths.absolute(str(path)))
        resolution = names.in_code(workspace, origin, name)
        is_declared = resolution and resolution.rule is ResolutionRule.DECLARED
        landed = Place(path, resolution.locations[0].start.line + 1) if is_declared else None
        if landed and landed.line in expected:
            yield ""
        else:
            yield f"{name}\n  expected {quote(root, Place(path, expected[0]))}\n  landed   {quote(root, landed)}"


def _by_scope(workspace: Workspace, files: list[Path], facts: list[Fact]) -> Iterator[str]:
    """Each name must be declared in its scope. Where the oracle knows no file, it knows only the innermost scope."""
    declared = set()
    for path in files:
        for declaration in workspace.source_of(paths.absolute(str(path))).source.declarations:
            declared.add(Fact(path, declaration.name, scope=declaration.scope))
            declared.add(Fact(None, declaration.name, scope=declaration.scope[-1:]))
    for fact in facts:
        place = f" in {fact.path.relative_to(workspace.root).as_posix()}" if fact.path else ""
        yield "" if fact in declared else f"{'.'.join((*fact.scope, fact.name))} is not found{place}"
