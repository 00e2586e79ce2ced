"""Resolves a qualified name that stands in no code, as in a search box or a doc comment."""

import re
from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.resolve.evaluator import Evaluator
from kwlsp.resolve.library import is_standard
from kwlsp.resolve.modules import family_files
from kwlsp.resolve.referent import Referent, first_found
from kwlsp.resolve.values import Site, Symbol
from kwlsp.source.languages import LANGUAGES
from kwlsp.workspace.workspace import Workspace

_QUALIFIED = lazy_regex(r"[\w$]++(?:(::|\.)[\w$]++){1,16}")
_MAX_MODULES = 6  # Of the modules that are named like the first part, only this many are tried.


def qualified(workspace: Workspace, written: str) -> Referent:
    """What `torch.optim.Adam` or `nn.Module` means, through re-exports. The first part names a module at any depth."""
    match = _QUALIFIED.fullmatch(written)
    if not match:
        return Referent()
    first, *rest = re.split(r"::|\.", written)
    modules = _modules_called(workspace, first, match[1])
    return first_found(_inside(workspace, each, tuple(rest)) for each in modules)


def in_scope(workspace: Workspace, source_path: str, scope: tuple[str, ...], written: str) -> Referent:
    """What a name, which may be qualified, would mean if the code of `source_path` used it inside `scope`."""
    parts = tuple(re.split(r"::|\.|#", written))
    return _own(Evaluator(workspace, source_path).lookup(Site(source_path, scope), parts))


def _inside(workspace: Workspace, module: list[str], names: tuple[str, ...]) -> Referent:
    start = Symbol(Referent(module=module))
    return _own(Evaluator(workspace, module[0]).along(Site(module[0]), [start], names))


def _own(symbols: list[Symbol]) -> Referent:
    """The first that is the project's."""
    referents = (symbol.referent for symbol in symbols)
    return first_found(each for each in referents if not any(is_standard(one.origin) for one in each.declarations))


def _modules_called(workspace: Workspace, name: str, separator: str) -> list[list[str]]:
    """The files of each module or package of that name. Those nearest to the root come first."""

    def find() -> list[list[str]]:
        modules = sorted(_candidates(workspace, name, separator), key=lambda files: (files[0].count("/"), files))
        return modules[:_MAX_MODULES]

    return workspace.remember(("modules called", name, separator), find, _MAX_MODULES)


def _candidates(workspace: Workspace, name: str, separator: str) -> Iterator[list[str]]:
    tree = workspace.index.tree
    folders = [folder for folder in tree.folders if paths.name(folder) == name]
    for language in LANGUAGES:
        if language.separator != separator:
            continue
        if language.file_is_module:
            stems = (name, *(f"{name}/{stem}" for stem in language.folder_files))
            yield from ([file] for stem in stems for suffix in language.suffixes for file in tree.ending(stem + suffix))
        elif language.folder_is_package:
            yield from filter(None, (family_files(workspace, language, folder) for folder in folders))
