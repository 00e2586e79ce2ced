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
_ALWAYS_FITS = 1_000  # This is the score where there is no call, or no function to compare it with.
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
    """Score an overload: below 0 for the wrong number of arguments, and higher for each argument of the right type."""
    arguments = usage.arguments
    if arguments is None or overload.kind not in CALLABLES:
        return _ALWAYS_FITS
    origin = workspace.source_of(overload.location.path)
    if not origin or not origin.language or not (reader := origin.language.implementation(TypeReader)).has_overloads:
        return 0
    parameters = reader(origin.string, origin.language).parameters(name_span(origin, overload), overload.head)
    required = sum(not (parameter.is_optional or parameter.is_variadic) for parameter in parameters)
    is_variadic = any(parameter.is_variadic for parameter in parameters)
    if len(arguments) < required or (len(arguments) > len(parameters) and not is_variadic):
        return -1
    score = 2 * (len(arguments) + sum(map(_likeness, parameters, arguments)))
    return max(0, score - 1 if is_variadic else score)  # A variadic overload loses a tie.


def _likeness(parameter: Parameter, argument: str) -> int:
    """1 if a parameter has the argument's type, and -1 if it takes a literal of another kind."""
    if not argument:
        return 0
    if _has_type(parameter, _TAKES_LITERAL.get(argument) or re.escape(argument)):
        return 1
    takes_literal = any(_has_type(parameter, pattern) for pattern in _TAKES_LITERAL.values())
    return -1 if takes_literal else 0


def _has_type(parameter: Parameter, pattern: str) -> bool:
    return bool(re.search(rf"(?<![\w<])(?:{pattern})(?![\w\[>])", parameter.text))
