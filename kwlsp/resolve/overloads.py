"""Tells overloads apart by the arguments of a call: by their number, and by the types that the text states."""

import re
from collections.abc import Sequence

from kwlsp.resolve.referent import name_span
from kwlsp.source.expressions import Usage
from kwlsp.source.model import CALLABLES
from kwlsp.source.types import Parameter, TypeReader
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_OVERLOADS = 24
_TAKES_LITERAL = {
    "string": r"[sS]tring\w*|CharSequence|char\s*(?:const\s*)?\*",
    "char": r"char|Character|string",
    "bool": r"bool|[bB]oolean",
    "int": r"u?int\w*|long|size_t|[nN]umber|Integer|Long|double|float",
}


def by_fit(workspace: Workspace, overloads: Sequence[LocatedDeclaration], usage: Usage) -> Sequence[LocatedDeclaration]:
    """Put first the overloads that fit a call best. Among equals the order stays."""
    if usage.arguments is None or not 1 < len(overloads) <= _MAX_OVERLOADS:
        return overloads
    return sorted(overloads, key=lambda overload: -fit(workspace, overload, usage))


def fit(workspace: Workspace, overload: LocatedDeclaration, usage: Usage) -> int:
    """It is negative if the call has too few or too many arguments, and higher for each argument of the right type."""
    arguments = usage.arguments
    if arguments is None or overload.kind not in CALLABLES:
        return 1_000
    origin = workspace.source_of(overload.location.path)
    if not origin or not origin.language or not (reader := origin.language.implementation(TypeReader)).has_overloads:
        return 0
    parameters = reader(origin.string, origin.language).parameters(name_span(origin, overload), overload.head)
    required = sum(not (parameter.is_optional or parameter.is_variadic) for parameter in parameters)
    is_variadic = any(parameter.is_variadic for parameter in parameters)
    if len(arguments) < required or (len(arguments) > len(parameters) and not is_variadic):
        return -1
    return max(0, len(arguments) * 2 + 2 * sum(map(_likeness, parameters, arguments)) - is_variadic)


def _likeness(parameter: Parameter, argument: str) -> int:
    """1 if a parameter has the argument's type, and -1 if it takes a literal of another kind."""
    if not argument:
        return 0
    if _has_type(parameter, _TAKES_LITERAL.get(argument) or re.escape(argument)):
        return 1
    return -any(_has_type(parameter, pattern) for pattern in _TAKES_LITERAL.values())


def _has_type(parameter: Parameter, pattern: str) -> bool:
    return bool(re.search(rf"(?<![\w<])(?:{pattern})(?![\w\[>])", parameter.text))
