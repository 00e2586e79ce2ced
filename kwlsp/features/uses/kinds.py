"""Says what a use does with a declaration, and which declaration it stands in."""

from enum import StrEnum

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source import expressions as e
from kwlsp.source.expressions import SCOPES
from kwlsp.source.model import CALLABLES, TYPES, Declaration, Form, Kind, Role, Use
from kwlsp.source.source import Source

_ASSIGNMENT = lazy_regex(r"[ \t]*+(?:(?:[-+*/%&|^:]|<<|>>>?|\*\*|//|\?\?|\|\||&&)?=(?![=>~])|\+\+|--)")
_ARGUMENTS = lazy_regex(r"!?[ \t]*+\(|!(?!=)")
_NEW_NAME = lazy_regex(r"\s*+(?:as\b|:)\s*+")


class UseKind(StrEnum):
    CALL = "call"  # Making an instance of a type is a call too.
    IMPORT = "import"
    TYPE = "type"
    READ = "read"
    WRITE = "write"


def use_kind(source: Source, use: Use, kind: Kind) -> UseKind:
    """`kind` is that of the declaration that is used."""
    span, reader = use.span, source.expressions
    new_name = _NEW_NAME.match(source.string, span.end)
    starts = (span.start, new_name.end() if new_name else span.start)
    if use.role is Role.IMPORT or any(statement.span.start in starts for statement in source.imports):
        return UseKind.IMPORT
    expression, node = reader.of_word(span), reader.tree.node_at(span)
    is_called = isinstance(expression, e.Name | e.Member) and expression.usage.arguments is not None
    is_element = node is not None and "component" in reader.tree.captured(node)
    # The tree says nothing of a call in the body of a macro. The `(` after a type may start a declarator.
    if is_called or is_element or (kind not in SCOPES and _ARGUMENTS.match(source.string, span.end)):
        return UseKind.CALL
    is_bare_call = source.string.endswith("@", 0, span.start) or not source.language.calls_need_brackets
    if source.string.endswith("new ", 0, span.start) or (is_bare_call and kind in (Kind.FUNCTION, Kind.METHOD)):
        return UseKind.CALL
    if kind in SCOPES:
        return UseKind.TYPE
    if kind not in CALLABLES - {Kind.PROPERTY} or isinstance(expression, e.Member):
        is_in_pattern = node is not None and any("pattern" in each.type for each in (node, node.parent or node))
        is_given = isinstance(expression, e.Keyword) or (source.is_key(span) and not is_in_pattern)
        is_stepped = source.string.endswith(("++", "--"), 0, span.start)
        if is_given or is_stepped or _ASSIGNMENT.match(source.string, span.end):
            return UseKind.WRITE
    return UseKind.READ


def declaration_around(source: Source, span: Span) -> Declaration | None:
    """The innermost declaration. Inside a method that is the method, even in the first assignment of a field."""
    around = [
        each
        for each in source.declarations
        if each.extent.start <= span.start < each.extent.end and each.span != span and each.form is not Form.FORWARD
    ]
    container = next((each for each in reversed(around) if each.kind in CALLABLES | TYPES), None)
    if container and container.kind in CALLABLES:
        return container
    return next((each for each in reversed(around) if each.kind is not Kind.NAMESPACE), None)
