"""What the server knows of its client: folders, buffers and settings. Only the feature thread touches it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsprotocol import types

from kwlsp.base import paths, settings
from kwlsp.base.text import Location, Point, Text, Units, normalize
from kwlsp.book.pages import page_stem
from kwlsp.index.index import Listener
from kwlsp.pages.reader import is_markdown
from kwlsp.vfs.files import File
from kwlsp.vfs.tree import repository
from kwlsp.vfs.watcher import Changes
from kwlsp.workspace.workspace import Workspace, bounds


@dataclass
class Buffer:
    uri: str  # as the client spells it
    version: int
    string: str


class Document(NamedTuple):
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


class Session:
    def __init__(self, listener: Callable[[str], Listener], warn: Callable[[str], None]) -> None:
        self.units: Units = "utf-16"
        self.workspaces: dict[str, Workspace] = {}
        self.buffers: dict[str, Buffer] = {}
        self.options: object = None  # initializationOptions
        self.on_edit: list[Callable[[str], None]] = []  # a buffer was opened or changed
        self.on_close: list[Callable[[str, Buffer], None]] = []
        self.on_change: list[Callable[[], None]] = []  # the disk, the folders or the settings changed
        self._sections: dict[str | None, object] = {}  # the editor's `kwlsp` section, by root; None for any root
        self._folders: list[str] = []
        self._adopted: set[str] = set()  # roots for pages that were opened outside every folder
        self._listener = listener
        self._warn = warn
        self._problems: set[str] = set()

    def document(self, uri: str) -> Document | None:
        path = self.path(uri)
        workspace = self.workspace(path)
        file = workspace.files.read(path) if workspace else None
        return Document(workspace, file, self.units) if workspace and file else None

    def page(self, uri: str) -> Document | None:
        """Like `document`, for Markdown only."""
        return self.document(uri) if is_markdown(self.path(uri)) else None

    def workspace(self, path: str) -> Workspace | None:
        """The innermost folder around a path, else one whose repository has it."""
        around = [root for root in self.workspaces if paths.within(path, root)]
        if around:
            return self.workspaces[max(around, key=len)]
        return next((each for each in self.workspaces.values() if paths.within(path, each.top)), None)

    def path(self, uri: str) -> str:
        """A buffer with no file is taken for a Markdown file at the top of the first folder."""
        path = paths.from_uri(uri)
        if path is None:
            return paths.join(next(iter(self.workspaces), "/"), uri.replace("/", "%2F") + ".md")
        if self.workspace(path) is None and "\0" not in path:  # the client may follow symlinks that the root has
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

    def new_revision(self) -> None:
        for workspace in self.workspaces.values():
            workspace.new_revision()

    def open(self, uri: str, version: int, string: str) -> None:
        path = self.path(uri)
        if self.workspace(path) is None and page_stem(path) and paths.from_uri(uri):
            self._adopted.add(repository(paths.parent(path)) or paths.parent(path))
            self.configure()
        self.buffers[path] = Buffer(uri, version, normalize(string))
        self._share(path)

    def edit(self, uri: str, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        path = self.path(uri)
        if buffer := self.buffers.get(path):
            for change in changes:
                buffer.string = self._applied(buffer.string, change)
            buffer.version = version
            self._share(path)

    def close(self, uri: str) -> None:
        path = self.path(uri)
        if buffer := self.buffers.pop(path, None):
            for workspace in self.workspaces.values():
                workspace.files.close(path)
            for hook in self.on_close:
                hook(path, buffer)

    def change_folders(self, added: Iterable[str], removed: Iterable[str] = ()) -> None:
        """Both are URIs."""
        gone = set(map(paths.from_uri, removed))
        kept = [folder for folder in self._folders if folder not in gone]
        self._folders = list(dict.fromkeys([*kept, *filter(None, map(paths.from_uri, added))]))
        self.configure()

    def take_settings(self, sections: dict[str | None, object]) -> None:
        self._sections |= sections
        self.configure()

    def changed(self, changes: Changes, root: str | None = None) -> None:
        """`root` is the workspace whose watcher saw them; the client's events are for all."""
        touched = {*changes.edited, *changes.moved}
        files = (paths.join(each, name) for each in self.workspaces for name in settings.FILES)
        concerned = [each.changed(changes) for each in self.workspaces.values() if root in (None, each.root)]
        if changes.anything or changes.unheard or not touched.isdisjoint(files):
            self.configure()
        elif any(concerned):
            self._announce()

    def configure(self) -> None:
        """Make the workspaces match the folders and the settings."""
        roots = list(dict.fromkeys([*self._folders, *sorted(self._adopted)]))
        before, self.workspaces, problems = self.workspaces, {}, set()
        for root in roots:
            section = self._sections.get(root) or self._sections.get(None)
            loaded = settings.load(root, **{"initializationOptions": self.options, "editor settings": section})
            problems.update(loaded.problems)
            old = before.get(root)
            if old and old.bounds == bounds(root, roots) and old.settings.exclude == loaded.settings.exclude:
                old.settings = loaded.settings
                self.workspaces[root] = before.pop(root)
            else:
                self.workspaces[root] = self._started(Workspace(root, loaded.settings, self._listener(root), roots))
        for workspace in before.values():
            workspace.index.close()
        for problem in sorted(problems - self._problems):
            self._warn(problem)
        self._problems = problems
        self._announce()

    def _started(self, workspace: Workspace) -> Workspace:
        for path, buffer in self.buffers.items():
            if workspace.files.inside(path):
                workspace.files.open(path, buffer.string)
        workspace.index.start()
        return workspace

    def _announce(self) -> None:
        for hook in self.on_change:
            hook()

    def _share(self, path: str) -> None:
        for workspace in self.workspaces.values():
            if workspace.files.inside(path):
                workspace.files.open(path, self.buffers[path].string)
        for hook in self.on_edit:
            hook(path)

    def _applied(self, string: str, change: types.TextDocumentContentChangeEvent) -> str:
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return normalize(change.text)
        text, ends = Text(string), (change.range.start, change.range.end)
        start, end = sorted(text.offset(each.line, each.character, self.units) for each in ends)
        return string[:start] + normalize(change.text) + string[end:]
