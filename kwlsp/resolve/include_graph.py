"""Walks the files that a file includes, nearest first."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from kwlsp.pages.origin import Origin
from kwlsp.resolve.modules import files_of_modules, is_in_family
from kwlsp.source.languages import Language
from kwlsp.workspace.workspace import Workspace

_LEVEL_WEIGHT = 50  # for `Workspace.remember`


class IncludeLevel(NamedTuple):
    """The files that are the same number of includes away from the origin."""

    files: frozenset[str]
    unindexed: list[str]  # those whose declarations the index may lack


def include_levels(workspace: Workspace, origin: Origin, language: Language) -> Iterator[IncludeLevel]:
    """The origin, what it includes, what those include, and so on. A level is found only when it is asked for."""
    source_path = origin.file.path
    buffers = workspace.files.buffers
    edits = tuple(file.fingerprint for path, file in buffers.items() if is_in_family(path, language))
    levels = [IncludeLevel(frozenset([source_path]), [source_path])]
    while levels[-1].files:
        yield levels[-1]
        key = "include level", source_path, origin.file.fingerprint, edits, len(levels)
        levels.append(workspace.remember(key, partial(_next_level, workspace, levels), weight=_LEVEL_WEIGHT))


def included_files(workspace: Workspace, source_path: str) -> list[str]:
    def find() -> list[str]:
        return files_of_modules(
            workspace, source_path, [each.module for each in workspace.outlines.imports(source_path)]
        )

    return find() if source_path in workspace.files.buffers else workspace.remember(("included", source_path), find)


def _next_level(workspace: Workspace, levels: list[IncludeLevel]) -> IncludeLevel:
    included = frozenset(file for includer in levels[-1].files for file in included_files(workspace, includer))
    files = included.difference(*(level.files for level in levels))
    return IncludeLevel(files, [file for file in sorted(files) if not _is_indexed(workspace, file)])


def _is_indexed(workspace: Workspace, source_path: str) -> bool:
    return workspace.remember(("indexed", source_path), partial(workspace.outlines.is_indexed, source_path))
