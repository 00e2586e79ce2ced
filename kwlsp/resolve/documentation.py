"""Finds a declaration's documentation, which may stand in a header, a stub's module, a base type or a constructor."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Span
from kwlsp.resolve.include_graph import included_files
from kwlsp.resolve.modules import source_language
from kwlsp.resolve.occurrences import supertypes
from kwlsp.resolve.qualified import in_scope, qualified
from kwlsp.source.chains import type_names
from kwlsp.source.docs import DocReader
from kwlsp.source.markups.model import DocComment
from kwlsp.source.model import CALLABLES, TYPES, VALUES, Form, Kind, Visibility
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

_MAX_OVERLOADS = 30
_MAX_BASES = 8
_MAX_HEADERS = 40


class Documentation(NamedTuple):
    comment: DocComment
    declaration: LocatedDeclaration  # the one that has the comment


def documentation(workspace: Workspace, declarations: Sequence[LocatedDeclaration]) -> Documentation | None:
    """The documentation of the first of a name's declarations. The others may be its overloads or its body."""
    candidates = _candidates(workspace, declarations)
    return next(filter(None, (own_documentation(workspace, candidate) for candidate in candidates)), None)


def own_documentation(workspace: Workspace, declaration: LocatedDeclaration) -> Documentation | None:
    origin = workspace.source_of(declaration.location.path)
    if not origin or not origin.language:
        return None
    reader = DocReader.of(origin.language)
    lookup = partial(_text_and_head, workspace, declaration)
    text = reader.computed_doc(workspace.quotable(origin), declaration.head, lookup)
    text = text or workspace.outlines.signature_and_doc(declaration)[1]
    comment = reader.read(text) if text else None
    return Documentation(comment, declaration) if comment else None


def referred_to(workspace: Workspace, declaration: LocatedDeclaration, written: str) -> LocatedDeclaration | None:
    """What a name in a declaration's comment or signature refers to. It may be a member of that type, or a sibling."""
    path = declaration.location.path
    inner = (*declaration.scope, declaration.name) if declaration.kind in TYPES else declaration.scope
    near = [each for each in workspace.outlines.named(path, written) if each.scope in (inner, declaration.scope)]
    found = [each for each in near if each.form is not Form.FORWARD and each.kind is not Kind.CONSTRUCTOR]
    found = found or list(in_scope(workspace, path, inner, written).declarations)
    return next(iter(found or qualified(workspace, written).declarations), None)


def aliased(workspace: Workspace, alias: LocatedDeclaration) -> LocatedDeclaration | None:
    """The declaration that an alias, or a variable such as `Old = New`, is just another name for."""
    language = source_language(workspace, alias.location.path)
    if not language or (alias.kind is not Kind.ALIAS and alias.kind not in VALUES):
        return None
    written = DocReader.of(language).aliased(workspace.outlines.signature_and_doc(alias)[0], alias.name)
    names = type_names(written)
    is_only_a_name = len(names) == 1 and (alias.kind is Kind.ALIAS or written == language.separator.join(names[0]))
    if not is_only_a_name:
        return None
    name = language.separator.join(names[0])
    targets = in_scope(workspace, alias.location.path, alias.scope, name).declarations
    return next((target for target in targets if target.location != alias.location and target.kind not in VALUES), None)


def _candidates(workspace: Workspace, declarations: Sequence[LocatedDeclaration]) -> Iterator[LocatedDeclaration]:
    first = declarations[0]
    if first.kind is Kind.NAMESPACE:  # Each file that reopens a namespace has its own comment above it.
        yield first
        return
    overloads = [each for each in declarations[:_MAX_OVERLOADS] if _is_same(workspace, first, each)]
    if first.kind in CALLABLES:
        namesakes = workspace.outlines.named(first.location.path, first.name)[:_MAX_OVERLOADS]
        overloads += (each for each in namesakes if each.scope == first.scope and each.form is Form.PROTOTYPE)
        overloads.sort(key=partial(_overload_rank, workspace))
    yield from overloads
    yield from _in_other_files(workspace, first)
    if first.kind in (Kind.METHOD, Kind.PROPERTY):
        yield from _overridden(workspace, first)


def _is_same(workspace: Workspace, first: LocatedDeclaration, other: LocatedDeclaration) -> bool:
    """Whether two namesakes declare one thing. Those of different modules or packages do not."""
    if other.scope != first.scope:
        return False
    language = source_language(workspace, first.location.path)
    if language and language.file_is_module:
        return other.origin == first.origin
    return not (language and language.folder_is_package) or paths.parent(other.origin) == paths.parent(first.origin)


def _overload_rank(workspace: Workspace, declaration: LocatedDeclaration) -> int:
    origin = workspace.source_of(declaration.location.path)
    if not origin or not origin.language:
        return 0
    return DocReader.of(origin.language).overload_rank(origin.string, declaration.head, declaration.form)


def _in_other_files(workspace: Workspace, declaration: LocatedDeclaration) -> Iterator[LocatedDeclaration]:
    path = declaration.location.path
    language = source_language(workspace, path)
    if not language or declaration.visibility is not Visibility.ANYWHERE:
        return
    files = list(filter(workspace.files.is_file, DocReader.of(language).companions(declaration.origin)))
    # A header has no companions, and the bodies in it have their prototypes in it too.
    is_implementation = language.has_includes and bool(DocReader.of(language).companions(declaration.origin))
    if is_implementation and declaration.kind in CALLABLES | VALUES:
        files += included_files(workspace, path)[:_MAX_HEADERS]
    for file in dict.fromkeys(files):
        yield from _alike(workspace, declaration, file, declaration.scope)


def _overridden(workspace: Workspace, method: LocatedDeclaration) -> Iterator[LocatedDeclaration]:
    """The methods of that name in the base types, nearest first."""
    path = method.location.path
    origin = workspace.source_of(path)
    if not origin or not origin.language or not method.scope:
        return
    owners = [each for each in workspace.outlines.named(path, method.scope[-1]) if each.scope == method.scope[:-1]]
    owners = owners or list(in_scope(workspace, path, method.scope[:-1], method.scope[-1]).declarations)
    waiting = [base for owner in owners[:2] if owner.kind in TYPES for base in supertypes(workspace, owner)]
    if interface := DocReader.of(origin.language).implemented_type(origin.string, method.head):
        waiting += in_scope(workspace, path, method.scope[:-1], interface).declarations
    for base in islice(waiting, _MAX_BASES):  # The list grows while it is walked.
        yield from _alike(workspace, method, base.location.path, (*base.scope, base.name))
        waiting += [further for further in supertypes(workspace, base) if further not in waiting]


def _alike(
    workspace: Workspace, declaration: LocatedDeclaration, path: str, scope: tuple[str, ...]
) -> list[LocatedDeclaration]:
    """The declarations of the same name in a scope. Of overloads, only those with as many parameters count."""

    def commas(each: LocatedDeclaration) -> int:
        return workspace.outlines.signature_and_doc(each)[0].count(",")

    named = [each for each in workspace.outlines.named(path, declaration.name) if each.scope == scope]
    named = [each for each in named if (each.kind in TYPES) == (declaration.kind in TYPES)][:_MAX_OVERLOADS]
    if len(named) < 2:
        return named
    wanted = commas(declaration)
    return [each for each in named if commas(each) == wanted] or named


def _text_and_head(workspace: Workspace, user: LocatedDeclaration, name: str) -> tuple[str, Span] | None:
    found = in_scope(workspace, user.location.path, (), name).declarations
    origin = workspace.source_of(found[0].location.path) if found else None
    return (workspace.quotable(origin), found[0].head) if origin else None
