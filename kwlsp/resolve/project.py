"""Gives a language's project model the files of a workspace."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from kwlsp.base import paths
from kwlsp.base.text import decode, normalize
from kwlsp.source.languages import Language
from kwlsp.source.project import ProjectModel
from kwlsp.vfs.disk import UnreadableError
from kwlsp.workspace.workspace import Workspace

T = TypeVar("T")


def project_model(workspace: Workspace, language: Language) -> ProjectModel:
    return language.implementation(ProjectModel)(language, _SavedFiles(workspace))


class _SavedFiles:
    """Reads files from disk and never from a buffer, since the results are cached until the disk changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.top = workspace.top

    def is_file(self, path: str) -> bool:
        return self._workspace.files.is_file(path)

    def text(self, path: str) -> str:
        try:
            decoded = decode(self._workspace.files.data(path))
        except UnreadableError:
            return ""
        return normalize(decoded.string) if decoded else ""

    def ending(self, tail: str, near: str) -> list[str]:
        files = self._workspace.tree_around(near).ending(tail)
        return sorted(files, key=lambda path: (paths.distance(path, near), path))

    def folders(self, near: str) -> Mapping[str, Sequence[str]]:
        return self._workspace.tree_around(near).folders

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        return self._workspace.remember(("project", key), work)
