"""What a request may ask of the session: the files behind URIs, the client's capabilities, and LSP's positions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lsprotocol import types

from kwlsp.base import paths
from kwlsp.base.text import Edit, Location, Point, Units
from kwlsp.book.pages import is_markdown
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class Buffer(NamedTuple):
    uri: str  # It is spelt as the client spells it.
    version: int
    string: str


class RequestedFile(NamedTuple):
    """The file that a request is about."""

    workspace: Workspace
    file: File
    units: Units

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def is_markdown(self) -> bool:
        return is_markdown(self.file.path)

    def offset(self, position: types.Position) -> int:
        return self.file.offset(position.line, position.character, self.units)


@dataclass(eq=False)
class SessionView:
    capabilities: types.ClientCapabilities = field(default_factory=types.ClientCapabilities)
    units: Units = "utf-16"
    workspaces: dict[str, Workspace] = field(default_factory=dict)  # The keys are the roots.
    buffers: dict[str, Buffer] = field(default_factory=dict)  # The keys are the paths.

    def supports(self, capability: str) -> Any:
        """Return a client capability such as `text_document.definition.link_support`, or None."""
        value: Any = self.capabilities
        for name in capability.split("."):
            value = None if value is None else getattr(value, name)
        return value

    def supports_experimental(self, name: str) -> bool:
        experimental = self.capabilities.experimental
        return isinstance(experimental, dict) and bool(experimental.get(name))

    def markup_kind(self, capability: str) -> types.MarkupKind:
        """Return the format that the client prefers, of those that a capability such as `content_format` lists."""
        known = (kind for kind in self.supports(capability) or () if isinstance(kind, types.MarkupKind))
        return next(known, types.MarkupKind.PlainText)

    def document(self, uri: str) -> RequestedFile | None:
        path = self.path(uri)
        workspace = self.workspace(path)
        file = workspace.files.read(path) if workspace else None
        return RequestedFile(workspace, file, self.units) if workspace and file else None

    def page(self, uri: str) -> RequestedFile | None:
        """Like `document`, for Markdown only."""
        return self.document(uri) if is_markdown(self.path(uri)) else None

    def workspace(self, path: str) -> Workspace | None:
        """Return the innermost workspace around a path, or else one whose repository has it."""
        roots = [root for root in self.workspaces if paths.within(path, root)]
        if roots:
            return self.workspaces[max(roots, key=len)]
        return next((workspace for workspace in self.workspaces.values() if paths.within(path, workspace.top)), None)

    def path(self, uri: str) -> str:
        path = paths.from_uri(uri)
        if path is None:  # A buffer with no file is taken for a Markdown file at the top of the first folder.
            return paths.join(next(iter(self.workspaces), "/"), uri.replace("/", "%2F") + ".md")
        if self.workspace(path) is None and "\0" not in path:  # The client may have followed a symlink in a root.
            real = paths.real(path)
            for root in self.workspaces:
                if paths.within(real, paths.real(root)):
                    return paths.join(root, paths.relative(real, paths.real(root)))
        return path

    def uri(self, path: str) -> str:
        return self.buffers[path].uri if path in self.buffers else paths.to_uri(path)

    def position(self, point: Point) -> types.Position:
        return types.Position(point.line, point.character(self.units))

    def range(self, location: Location) -> types.Range:
        return types.Range(self.position(location.start), self.position(location.end))

    def location(self, location: Location) -> types.Location:
        return types.Location(self.uri(location.path), self.range(location))

    def workspace_edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        """A client that takes the buffers' versions gets them, so that it can refuse an edit of older text."""
        by_path = defaultdict[str, list[types.TextEdit]](list)
        for edit in edits:
            by_path[edit.location.path].append(types.TextEdit(self.range(edit.location), edit.text))
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={self.uri(path): text_edits for path, text_edits in by_path.items()})
        changes = []
        for path, text_edits in by_path.items():
            version = self.buffers[path].version if path in self.buffers else None
            document = types.OptionalVersionedTextDocumentIdentifier(uri=self.uri(path), version=version)
            changes.append(types.TextDocumentEdit(document, text_edits))
        return types.WorkspaceEdit(document_changes=changes)
