"""Keeps the workspaces in step with the client's folders, buffers and settings. Only the event loop touches it."""

from collections.abc import Callable, Iterable, Sequence

from lsprotocol import types

from kwlsp.base import paths, settings
from kwlsp.base.text import Text, normalize
from kwlsp.book.pages import page_stem
from kwlsp.index.listener import Listener
from kwlsp.server.view import Buffer, SessionView
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace, bounds


class Session(SessionView):
    def __init__(self, index_listener: Callable[[str], Listener], warn: Callable[[str], None]) -> None:
        super().__init__()
        self.initialization_options: object = None
        self.on_edit: list[Callable[[str], None]] = []  # These run when a buffer is opened or edited.
        self.on_close: list[Callable[[str, Buffer], None]] = []
        self.on_change: list[Callable[[], None]] = []  # These run when the disk, the folders or the settings change.
        self._editor_settings: dict[str | None, object] = {}  # The keys are the roots, and None stands for any root.
        self._folders: list[str] = []
        self._implied_roots: set[str] = set()  # A page that is opened outside every folder brings one.
        self._index_listener = index_listener
        self._warn = warn
        self._reported_problems: set[str] = set()

    def snapshot(self) -> SessionView:
        """Return a copy for another thread, which later edits and settings do not change."""
        workspaces = {root: workspace.snapshot() for root, workspace in self.workspaces.items()}
        return SessionView(self.capabilities, self.units, workspaces, dict(self.buffers))

    def open(self, uri: str, version: int, string: str) -> None:
        path = self.path(uri)
        if self.workspace(path) is None and page_stem(path) and paths.from_uri(uri):
            self._implied_roots.add(paths.repository(paths.parent(path)) or paths.parent(path))
            self._configure()
        self._set_buffer(path, Buffer(uri, version, normalize(string)))

    def edit(self, uri: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        path = self.path(uri)
        if buffer := self.buffers.get(path):
            lines = buffer.string.split("\n")  # One fix may bring thousands of changes, and each costs only its lines.
            for change in changes:
                self._apply(change, lines)
            self._set_buffer(path, Buffer(buffer.uri, version, "\n".join(lines)))

    def close(self, uri: str) -> None:
        path = self.path(uri)
        if buffer := self.buffers.pop(path, None):
            for workspace in self.workspaces.values():
                workspace.files.close(path)
            for hook in self.on_close:
                hook(path, buffer)

    def change_folders(self, added_uris: Iterable[str], removed_uris: Iterable[str] = ()) -> None:
        removed = {paths.from_uri(uri) for uri in removed_uris}
        self._folders = [folder for folder in self._folders if folder not in removed]
        for folder in map(paths.from_uri, added_uris):
            if folder and folder not in self._folders:
                self._folders.append(folder)
        self._configure()

    def set_editor_settings(self, by_root: dict[str | None, object]) -> None:
        self._editor_settings |= by_root
        self._configure()

    def files_changed(self, changes: Changes, root: str | None = None) -> None:
        """`root` names the workspace whose watcher saw the changes. The client's events are for every workspace."""
        workspaces = [workspace for workspace in self.workspaces.values() if root in (None, workspace.root)]
        concerned = [workspace for workspace in workspaces if workspace.changed(changes)]
        settings_files = {path for folder in self.workspaces for path in settings.files(folder)}
        if changes.anything or changes.new_watch or not settings_files.isdisjoint([*changes.edited, *changes.moved]):
            self._configure()
        elif concerned:
            self._announce_change()

    def _configure(self) -> None:
        """Make the workspaces match the folders and the settings. One is replaced only if its index must be."""
        roots = list(dict.fromkeys([*self._folders, *sorted(self._implied_roots)]))
        previous, self.workspaces = self.workspaces, {}
        problems: set[str] = set()
        for root in roots:
            section = self._editor_settings.get(root) or self._editor_settings.get(None)
            layers = {"initializationOptions": self.initialization_options, "editor settings": section}
            loaded = settings.load(root, **layers)
            problems.update(loaded.problems)
            old = previous.get(root)
            indexes_alike = old and old.settings.source_navigation == loaded.source_navigation
            if old and indexes_alike and old.bounds == bounds(root, roots, loaded.exclude):
                old.settings = loaded
                self.workspaces[root] = previous.pop(root)
            else:
                self.workspaces[root] = self._start_workspace(root, loaded, roots)
        for workspace in previous.values():
            workspace.index.close()
        for problem in sorted(problems - self._reported_problems):
            self._warn(problem)
        self._reported_problems = problems
        self._announce_change()

    def _start_workspace(self, root: str, root_settings: settings.Settings, roots: list[str]) -> Workspace:
        needs_book = not root_settings.source_navigation
        workspace = Workspace(root, root_settings, self._index_listener(root), roots, needs_book)
        workspace.redacts = False
        for path, buffer in self.buffers.items():
            if workspace.files.inside(path):
                workspace.files.open(path, buffer.string)
        workspace.index.start()
        return workspace

    def _announce_change(self) -> None:
        for hook in self.on_change:
            hook()

    def _set_buffer(self, path: str, buffer: Buffer) -> None:
        self.buffers[path] = buffer
        for workspace in self.workspaces.values():
            if workspace.files.inside(path):
                workspace.files.open(path, buffer.string)
        for hook in self.on_edit:
            hook(path)

    def _apply(self, change: types.TextDocumentContentChangeEvent, lines: list[str]) -> None:
        new = normalize(change.text)
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            lines[:] = new.split("\n")
            return
        ends = self._line_and_column(change.range.start, lines), self._line_and_column(change.range.end, lines)
        (first, start), (last, end) = sorted(ends)
        lines[first : last + 1] = (lines[first][:start] + new + lines[last][end:]).split("\n")

    def _line_and_column(self, position: types.Position, lines: list[str]) -> tuple[int, int]:
        if position.line >= len(lines):
            return len(lines) - 1, len(lines[-1])
        return position.line, Text(lines[position.line]).offset(0, position.character, self.units)
