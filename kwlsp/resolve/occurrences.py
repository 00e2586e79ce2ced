"""What one occurrence of a name in a source file refers to, and what a type derives from."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.pages.origin import Origin
from kwlsp.resolve import calls, imports, includes, macros, members
from kwlsp.resolve.conditions import active_first
from kwlsp.resolve.evaluator import Evaluator
from kwlsp.resolve.library import is_standard
from kwlsp.resolve.referent import Referent, best, name_span
from kwlsp.resolve.values import Instance, Site, Symbol, arms
from kwlsp.source import expressions as e
from kwlsp.source.expressions import ANY_KIND, SCOPES
from kwlsp.source.model import TYPES, Form, Kind, Role, Use, Visibility
from kwlsp.source.source import Source
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_ALIAS = 8  # characters between the two names of `a as b`


class Verdict(Enum):
    CERTAIN = auto()  # It refers to these declarations, or to this module.
    OUTSIDE = auto()  # It surely refers to no declaration of the project: it is a local, a library's, or no code.
    UNKNOWN = auto()  # The text does not say, as for a member of a value without a known type.


class Meaning(NamedTuple):
    verdict: Verdict
    declarations: Sequence[LocatedDeclaration] = ()  # the likeliest first
    module: Sequence[str] = ()  # the files of a module
    binding: Span | None = None  # where a local is bound, in the origin's text

    @property
    def referent(self) -> Referent:
        return Referent(self.declarations, self.module)


def meaning(workspace: Workspace, origin: Origin, word: Span) -> Meaning:
    """What the word at a span of `origin.string` refers to."""
    if origin.source is None:
        return Meaning(Verdict.UNKNOWN)
    found = of_use(Evaluator(workspace, origin.file.path), origin, origin.source.use_at(word))
    others = includes.counterparts(workspace, found.declarations) if found.declarations else []
    return found._replace(declarations=[*found.declarations, *others])


def supertypes(workspace: Workspace, declaration: LocatedDeclaration) -> list[LocatedDeclaration]:
    """The direct base types that the workspace declares, in the order that they are written."""
    if declaration.kind not in TYPES - {Kind.ALIAS}:
        return []
    evaluator, instance = Evaluator(workspace, declaration.location.path), Instance(declaration)
    bases = (members.unaliased(evaluator, each()) for each in members.bases(evaluator, instance, instance))
    types = (each.declaration for base in bases for each in arms(base) if isinstance(each, Instance))
    return [each for each in dict.fromkeys(types) if not is_standard(each.origin)]


def of_use(evaluator: Evaluator, origin: Origin, use: Use) -> Meaning:
    """Like `meaning`, but several uses may share an evaluator's budget, and no prototypes or bodies are added."""
    source, workspace, name = origin.source, evaluator.workspace, use.span.of(origin.string)
    if source is None or use.role is Role.TEXT:
        return Meaning(Verdict.UNKNOWN)
    if use.role in (Role.COMMENT, Role.STRING, Role.KEYWORD):
        return Meaning(Verdict.OUTSIDE)
    if use.role is Role.IMPORT:
        return _certain(imports.named_module(workspace, origin, name)) or Meaning(Verdict.UNKNOWN)
    expression = source.expressions.of_word(use.span)
    if own := _declared_here(evaluator, origin, use):
        # A function in an object literal, or one that is assigned to `a.b`, is also the member that the type has.
        expected = _evaluated(evaluator, use, expression).declarations if source.gives_member(use.span) else ()
        return Meaning(Verdict.CERTAIN, list(dict.fromkeys([*own, *expected])))
    if imported := _imported_here(evaluator, origin, source, use):
        return imported
    is_plain = isinstance(expression, e.Name) and len(expression.parts) == 1
    if is_plain and use.role is not Role.NAME:  # It is a type parameter or a label.
        return Meaning(Verdict.OUTSIDE if use.role is Role.LOCAL else Verdict.UNKNOWN)
    found = _evaluated(evaluator, use, expression)
    if found.verdict is Verdict.UNKNOWN and isinstance(expression, e.Name) and use.role is Role.NAME:
        return _undeclared(evaluator, origin, source, expression) or found
    return found


def _evaluated(evaluator: Evaluator, use: Use, expression: e.Expression) -> Meaning:
    site = evaluator.site_at(use.span, use.scope)
    symbols = evaluator.symbols(site, expression)
    usage = expression.usage if isinstance(expression, e.Name | e.Member) else e.Usage()
    declarations = [each for symbol in symbols for each in _offered(evaluator, site, symbol, usage)]
    modules = [file for symbol in symbols for file in symbol.referent.module]
    parts = expression.arms if isinstance(expression, e.Either) else (expression,)
    binding = next((each.binding for each in parts if isinstance(each, e.Local)), None)
    if certain := _certain(Referent(list(dict.fromkeys(declarations)), modules)):
        return certain._replace(binding=binding)
    is_outside = bool(symbols) or isinstance(expression, e.Local)
    return Meaning(Verdict.OUTSIDE if is_outside else Verdict.UNKNOWN, binding=binding)


def _offered(evaluator: Evaluator, site: Site, symbol: Symbol, usage: e.Usage) -> Sequence[LocatedDeclaration]:
    """The alternatives that a usual build has come first, and of those the overloads that fit a call."""
    own = [each for each in symbol.referent.declarations if not is_standard(each.origin)]
    offered = active_first(evaluator.workspace, evaluator.user, own)
    language = evaluator.scopes.language(site.path)
    if usage.arguments is None or not (language and language.has_overloads):
        return offered
    return calls.by_fit(evaluator, offered, calls.passed(evaluator, site, e.Call(None, usage.arguments)))


def _declared_here(evaluator: Evaluator, origin: Origin, use: Use) -> list[LocatedDeclaration]:
    """If the word is the name of a declaration: that, and then its overloads and alternatives in the file."""
    named = evaluator.scopes.named(origin.file.path, use.span.of(origin.string))
    own = next((each for each in named if name_span(origin, each).start == use.span.start), None)
    if own is None:
        return []
    if own.form is Form.FORWARD:
        found = evaluator.lookup(Site(origin.file.path, own.scope), (own.name,))
        return [*(each for symbol in found for each in symbol.referent.declarations), own]
    alike = (
        each
        for each in named
        if each.scope == own.scope and each.kind is own.kind and each.visibility is own.visibility
    )
    return [own] if own.visibility is Visibility.FUNCTION else [own, *best(list(alike))]


def _imported_here(evaluator: Evaluator, origin: Origin, source: Source, use: Use) -> Meaning | None:
    """If the word is a name in an import: what that takes."""
    word = use.span.of(origin.string)
    for statement in source.imports:
        is_renamed = statement.member == word and 0 < statement.span.start - use.span.end <= _MAX_ALIAS
        if statement.span == use.span or is_renamed:
            found = evaluator.scopes.imports.follow(origin.file.path, statement, ANY_KIND)
            offered = found._replace(declarations=active_first(evaluator.workspace, evaluator.user, found.declarations))
            if found or source.language.has_global_names or source.language.sees_family:
                return _certain(offered)
            is_outside = imports.is_from_outside(evaluator.workspace, origin, statement)
            return Meaning(Verdict.OUTSIDE if is_outside else Verdict.UNKNOWN)
    return None


def _undeclared(evaluator: Evaluator, origin: Origin, source: Source, name: e.Name) -> Meaning | None:
    """A name that no scope has may come from a macro call, be part of an import's path, or be built in."""
    workspace, word = evaluator.workspace, name.parts[-1]
    if source.language.has_includes:
        return _certain(macros.introduced(workspace, origin, word))
    if name.usage.kinds == SCOPES and (module := _certain(imports.named_module(workspace, origin, word))):
        return module
    may_bind = (each.name == word or (each.member == "*" and not each.name) for each in source.imports)
    is_built_in = source.language.file_is_module and len(name.parts) == 1 and source.imports and not any(may_bind)
    return Meaning(Verdict.OUTSIDE) if is_built_in and not evaluator.is_exhausted else None


def _certain(referent: Referent) -> Meaning | None:
    return Meaning(Verdict.CERTAIN, referent.declarations, referent.module) if referent else None
