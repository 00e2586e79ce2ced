"""The parsers of data formats and of documents, as oracles."""

import ast
import json
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from kwlsp.source.keys import MAX_KEY_DEPTH, MAX_KEYS
from tools.accuracy import oracles
from tools.accuracy.sections.languages.facts import Fact, read


def json_keys(files: list[Path]) -> Iterator[Fact]:
    for path in files:
        yield from _key_facts(path, [json.loads(read(path))])


def toml_keys(files: list[Path]) -> Iterator[Fact]:
    for path in files:
        yield from _key_facts(path, [tomllib.loads(read(path))])


def yaml_keys(files: list[Path]) -> Iterator[Fact]:
    import yaml

    for path in files:
        yield from _key_facts(path, list(yaml.load_all(read(path), yaml.BaseLoader)))


def markdown_headings(files: list[Path]) -> Iterator[Fact]:
    for path in files:
        environment: dict[str, Any] = {}
        yield from (Fact(path, title, line) for title, line in _headings(read(path), environment))
        lines = read(path).split("\n")
        for definition in environment.get("references", {}).values():
            line = definition["map"][0]
            yield Fact(path, lines[line].partition("[")[2].partition("]:")[0], line + 1)


def rst_titles(files: list[Path]) -> Iterator[Fact]:
    from docutils import nodes
    from docutils.core import publish_doctree
    from docutils.parsers.rst import roles

    for role in ("attr", "class", "data", "exc", "file", "func", "meth", "mod"):  # These are Sphinx's.
        roles.register_generic_role(role, nodes.literal)
    settings = {"report_level": 5, "doctitle_xform": False, "file_insertion_enabled": False}
    for path in files:
        document = publish_doctree(read(path), settings_overrides=settings)
        for section in document.findall(nodes.section):
            if section[0].line:  # It is the line of the underline.
                yield Fact(path, section[0].astext(), section[0].line - 1)
        for target in document.findall(nodes.target):
            if target.rawsource.startswith(".. _") and not target.get("anonymous"):
                yield Fact(path, target.rawsource[4:].partition(":")[0].strip("`"), target.line)


def notebook_cells(files: list[Path]) -> Iterator[Fact]:
    """IPython turns each code cell into Python for `ast`. Jupyter writes each line of a cell on a line of the file."""
    from IPython.core.inputtransformer2 import TransformerManager

    transformer = TransformerManager()
    transformer.cleanup_transforms = []  # These would remove blank lines.
    for path in files:
        starts = [
            number for number, line in enumerate(read(path).split("\n"), 1) if line.lstrip().startswith('"source": ')
        ]
        for start, cell in zip(starts, json.loads(read(path))["cells"], strict=True):
            text = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                yield from (Fact(path, title, start + line) for title, line in _headings(text, {}))
            elif cell["cell_type"] == "code":
                try:
                    module = ast.parse(transformer.transform_cell(text))
                except SyntaxError:
                    continue
                yield from (Fact(path, tag.name, start + tag.line) for tag in oracles.module_tags(module))


def _headings(text: str, environment: dict[str, Any]) -> Iterator[tuple[str, int]]:
    tokens = MarkdownIt().parse(text, environment)
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and opening.map:
            shown = (
                part.content or " " * (part.type == "softbreak")
                for part in inline.children or ()
                if part.type not in ("html_inline", "image")
            )
            if title := " ".join("".join(shown).split()):
                yield title, opening.map[0] + 1


def _key_facts(path: Path, documents: list[Any]) -> list[Fact]:
    """A file with more keys than kwlsp keeps is left out."""
    keys = set(_key_paths(documents, ()))
    return [Fact(path, key[-1], scope=key[:-1]) for key in sorted(keys)] if len(keys) <= MAX_KEYS else []


def _key_paths(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(value, list):
        for item in value:
            yield from _key_paths(item, path)
    elif isinstance(value, dict) and len(path) < MAX_KEY_DEPTH:
        for key, item in value.items():
            if key != "<<":  # YAML's merge key brings in keys that are declared elsewhere.
                yield (*path, key)
                yield from _key_paths(item, (*path, key))
