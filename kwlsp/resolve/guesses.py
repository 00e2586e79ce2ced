"""Guesses what a word means where the language's rules do not say. Only hover shows a guess, and marks it as one."""

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.resolve import names
from kwlsp.resolve.modules import is_in_family
from kwlsp.resolve.qualified import in_scope
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.source.model import MEMBERS, TYPES, Form, Kind
from kwlsp.workspace.names import declarations_of
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace

# A word like `DataLoader` or `max_size` is surely a name. `Graph` and `NOTE` may be plain English.
_COMPOUND = lazy_regex(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_++[^\W_]")


def guess(workspace: Workspace, page: str, name: str) -> list[LocatedDeclaration]:
    """The declarations that a word of a page's origin probably means. The origin may be missing."""
    chain = workspace.chain(page)
    origin = workspace.origin(page)
    if not chain or not chain.origin:
        return []
    language = origin.language if origin else language_of(chain.origin)
    if not language:
        return []
    name = names.bare(name)
    if origin is None:
        for companion in DocReader.of(language).companions(chain.origin):
            if found := _in_companion(workspace, companion, name):
                return found
    if not _COMPOUND.search(name):
        return []
    found = [each for each in declarations_of(workspace, name, page) if is_in_family(each.origin, language)]
    found = [each for each in found if each.form is not Form.FORWARD]
    # Many types have a member of one name, so a member is a fair guess only if it is the only one, or is close by.
    is_close = bool(found) and paths.parent(found[0].origin) == paths.parent(chain.origin)
    return found[:1] if found and (found[0].kind not in MEMBERS or len(found) == 1 or is_close) else []


def _in_companion(workspace: Workspace, path: str, name: str) -> list[LocatedDeclaration]:
    """What the header beside a missing file declares or uses, else a type of its own namespace that it can see."""
    companion = workspace.source_of(path)
    if not companion or not companion.source:
        return []
    resolution = names.in_code(workspace, companion, name)
    if resolution and resolution.declarations:
        return list(resolution.declarations)
    namespaces = [(*each.scope, each.name) for each in companion.source.declarations if each.kind is Kind.NAMESPACE]
    innermost = max(namespaces, key=len, default=())
    visible = in_scope(workspace, path, innermost, name).declarations
    return [each for each in visible if each.kind in TYPES and each.scope[:1] == innermost[:1]]
