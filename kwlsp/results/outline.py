"""The result of `outline`: a source file's declarations as a tree."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NotRequired

from kwlsp.base.errors import UsageError
from kwlsp.pages.origin import Origin
from kwlsp.results.arguments import named_file
from kwlsp.results.definitions import last_line
from kwlsp.results.places import JsonPlace, json_place
from kwlsp.source.docs import DocReader
from kwlsp.source.model import Declaration, Form
from kwlsp.source.source import Source
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_DEEPEST = 30  # Deeper declarations are listed beside their parents, since JSON readers limit nesting.


class JsonDeclaration(JsonPlace):
    name: str
    kind: str
    end_line: int
    signature: str
    summary: str
    impl: NotRequired[str]  # the head of the block that it is in, such as Rust's `impl`
    children: list["JsonDeclaration"]


def json_outline(workspace: Workspace, argument: str) -> list[JsonDeclaration]:
    """Return the declarations of the source file that an argument names, or of a page's origin."""
    origin, source = _source(workspace, argument)
    return origin.file.parsed(_tree, origin, source, workspace.quotable(origin), workspace.root)


def walk(nodes: list[JsonDeclaration], depth: int = 0) -> Iterator[tuple[int, JsonDeclaration]]:
    """Yield each declaration with its depth, before those that are in it."""
    for node in nodes:
        yield depth, node
        yield from walk(node["children"], depth + 1)


def _tree(_: File, origin: Origin, source: Source, text: str, root: str) -> list[JsonDeclaration]:
    """Nest the declarations by scope, so a method is under its type even where the language writes it outside."""
    declarations = [each for each in source.declarations if each.form is not Form.FORWARD]
    nodes = [_json_declaration(origin, source, text, declaration, root) for declaration in declarations]
    for extension in source.extensions:
        head = " ".join(extension.head.of(text).split())
        first, last = (bisect_left(declarations, at, key=lambda each: each.span.start) for at in extension.extent)
        for declaration, node in zip(declarations[first:last], nodes[first:last], strict=True):
            if declaration.scope == declarations[first].scope:
                node["impl"] = head
    # If a scope is declared several times, a member goes under the last declaration before it, else under the first.
    owners = {(*each.scope, each.name): node for each, node in zip(declarations[::-1], nodes[::-1], strict=True)}
    top: list[JsonDeclaration] = []
    for declaration, node in zip(declarations, nodes, strict=True):
        scope = declaration.scope[:_DEEPEST]
        while scope and scope not in owners:
            scope = scope[:-1]
        siblings = owners[scope]["children"] if scope else top
        siblings.append(node)
        owners[(*declaration.scope, declaration.name)] = node
    return top


def _source(workspace: Workspace, argument: str) -> tuple[Origin, Source]:
    path = named_file(workspace, argument).path
    chain = workspace.chain(path)
    origin = workspace.origin(path) if chain else workspace.source_of(path)
    if origin is None:
        missing = f"is about {workspace.relative(chain.origin)}, which is missing" if chain and chain.origin else ""
        raise UsageError(f"{argument} {missing or 'does not say which file it is about'}; give a source file")
    if origin.source is None:
        raise UsageError(
            f"kwlsp reads no declarations from {workspace.relative(origin.path)}; "
            "give a source file in a language that it knows, or a page about one"
        )
    return origin, origin.source


def _json_declaration(
    origin: Origin, source: Source, text: str, declaration: Declaration, root: str
) -> JsonDeclaration:
    docs, head = DocReader.of(source.language), source.parts(declaration).head
    doc = docs.doc(text, head)
    place = json_place(origin.locate(declaration.span), root)
    return {
        "name": declaration.name,
        "kind": declaration.kind.value,
        "path": place["path"],
        "line": place["line"],
        "column": place["column"],
        "end_line": last_line(origin, declaration.extent),
        "signature": docs.signature(text, head, declaration.kind),
        "summary": docs.first_sentence(doc) if doc else "",
        "children": [],
    }
