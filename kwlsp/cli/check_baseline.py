"""Reads and writes the file that `kwlsp check --baseline` names."""

import os
from collections.abc import Callable, Container, Iterable
from pathlib import PurePath

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.cli.terminal import complain
from kwlsp.diagnostics import baseline
from kwlsp.diagnostics.model import NOTICE, Finding
from kwlsp.markdown.markup import counted
from kwlsp.vfs.files import Files
from kwlsp.vfs.writing import write
from kwlsp.workspace.workspace import Workspace


class BaselineFile:
    def __init__(self, name: str, may_be_missing: bool) -> None:
        self._name = name
        self._data: bytes | None = None
        if os.path.isfile(name):
            with open(name, "rb") as file:
                self._data = file.read()
        elif os.path.exists(name) or not may_be_missing:
            raise UsageError(f"the baseline {name} is not a file; --update-baseline writes a new one")
        try:
            self.accepted = baseline.loads(self._data or b"")
        except ValueError as error:
            raise UsageError(f"{name} is not a kwlsp baseline ({error}); delete it, or name another file") from error

    def update(
        self,
        workspace: Workspace,
        findings: Iterable[Finding],
        codes: Container[str],
        was_checked: Callable[[str], bool],
    ) -> None:
        """Accept `findings`. What the file holds for the codes and pages that were not checked stays."""
        for key in list(self.accepted):
            if key.code in codes and was_checked(paths.composed(paths.join(workspace.root, key.path))):
                del self.accepted[key]
        self.accepted.update(baseline.key_of(finding, workspace.root) for finding in findings if finding.code != NOTICE)
        path = paths.absolute(self._name)
        # The user may name a file elsewhere, but a symlink in the workspace must not lead the write out of it.
        files = workspace.files
        if not any(files.really_inside(paths.real(str(folder))) for folder in PurePath(path).parents):
            files = Files([paths.parent(paths.real(path))])
        try:
            write(files, path, baseline.dumps(self.accepted), self._data)
        except OSError as error:
            raise UsageError(f"cannot write the baseline {self._name}: {error.strerror}; it is unchanged") from error
        complain(f"{self._name} now holds {counted(self.accepted.total(), 'finding')}")
