"""Include paths, from a `compile_commands.json`, in the order in which GCC and Clang search them."""

import re
import shlex
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.project import ProjectModel, json_with_comments, listed, strings, table

_DATABASES = "compile_commands.json", "build/compile_commands.json"
# Each group is one list of folders. The lists are searched in this order, and the first only for `"name"`.
_FLAG = re.compile(
    r"(?:(?P<quote>-iquote)|(?P<user>-I|/I(?!.*\.(?:c|cc|cpp|cxx)$)|--include-directory(?:=|$))"
    r"|(?P<system>-isystem=?|[-/]imsvc|[-/]external:I)|(?P<after>-idirafter|--include-directory-after=?))"
)
_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_MAX_RESPONSE_FILES = 16


class _IncludePath(NamedTuple):
    quote: list[str]  # These folders are searched only for `"name"`.
    angle: list[str]
    is_own: bool  # False if it is borrowed from another file's command


class CProjectModel(ProjectModel):
    def import_context(self, importer: str) -> str:
        """Without commands, an include means the same in a whole folder. One lookup may follow thousands."""
        return importer if self._database(importer) else paths.parent(importer)

    def targets(self, importer: str, module: str, conventional: list[Target]) -> Iterable[Target]:
        find = partial(self._include_path, importer)
        search = self.files.remember(("include path", importer), find) if self._database(importer) else None
        if search is None:
            return conventional
        beside, *guesses = conventional
        stated = [Target(paths.join(folder, module)) for folder in search.angle]
        if module in self.files.remember(("angle includes", importer), partial(self._angle_includes, importer)):
            return stated if search.is_own else stated + guesses
        return [beside, *(Target(paths.join(folder, module)) for folder in search.quote), *stated, *guesses]

    def _angle_includes(self, file: str) -> set[str]:
        return set(re.findall(r"^[ \t]*+#[ \t]*+\w++[ \t]*+<([^>\n]++)>", self.files.text(file), re.MULTILINE))

    def _database(self, file: str) -> list[str]:
        return self.files.remember(("database", paths.parent(file)), lambda: self.nearest(file, *_DATABASES)[:1])

    def _include_path(self, importer: str) -> _IncludePath | None:
        """A header has no command. As in clangd, it borrows that of a source with its name, else of the nearest."""
        database = self._database(importer)[0]
        commands = table(self.manifest(database, partial(_commands, paths.parent(database))))
        if not commands:
            return None
        file = importer if importer in commands else self._lender(importer, database, list(commands))
        directory, entry = commands[file]
        arguments = strings(entry, "arguments") or _split("".join(strings(entry, "command")), directory)
        lists: dict[str, list[str]] = {"quote": [], "user": [], "system": [], "after": []}
        expanded = self._with_response_files(arguments, directory, [])
        for argument in expanded:
            if (flag := _FLAG.match(argument)) and flag.lastgroup:
                folder = _resolved(directory, argument[flag.end() :] or next(expanded, ""))
                if paths.within(folder, self.files.top):
                    lists[flag.lastgroup].append(folder)
        system = lists["system"] + lists["after"]  # A folder that is in one of these lists ignores its `-I`.
        angle = [folder for folder in lists["user"] if folder not in system] + system
        return _IncludePath(lists["quote"], angle, file == importer)

    def _lender(self, header: str, database: str, compiled: list[str]) -> str:
        def by_stem() -> dict[str, list[str]]:
            files: dict[str, list[str]] = {}
            for file in compiled:
                files.setdefault(_stem(file), []).append(file)
            return files

        def nearest(files: list[str]) -> str:
            return min(files, key=lambda file: paths.distance(file, header))

        if namesakes := self.files.remember(("stems", database), by_stem).get(_stem(header)):
            return nearest(namesakes)
        return self.files.remember(("nearest compiled", paths.parent(header)), partial(nearest, compiled))

    def _with_response_files(self, arguments: list[str], directory: str, read: list[str]) -> Iterator[str]:
        """`@file`, and nvcc's `--options-file file`, stand for the arguments in that file."""
        for before, argument in zip(["", *arguments], arguments, strict=False):
            if not argument.startswith("@") and before != "--options-file":
                yield argument
            elif len(read) < _MAX_RESPONSE_FILES:
                read.append(_resolved(directory, argument.removeprefix("@")))
                yield from self._with_response_files(_split(self.files.text(read[-1]), directory), directory, read)


def _commands(own_folder: str, text: str) -> dict[str, tuple[str, object]]:
    """The working folder and the entry of each compiled file. The first entry for a file counts."""
    commands: dict[str, tuple[str, object]] = {}
    for entry in listed(json_with_comments(text)):
        directory = _resolved(own_folder, "".join(strings(entry, "directory")))
        for file in strings(entry, "file"):
            commands.setdefault(_resolved(directory, file), (directory, entry))
    return commands


def _split(command: str, directory: str) -> list[str]:
    """In a command that was written on Windows, a backslash is part of a path unless it escapes a quote."""
    if _DRIVE.match(directory):
        command = re.sub(r'\\(?!")', "/", command)
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def _stem(path: str) -> str:
    return paths.name(path).rpartition(".")[0]


def _resolved(directory: str, written: str) -> str:
    path = written.replace("\\", "/")
    if _DRIVE.match(path):
        return paths.join(path[:2].upper(), path[3:])
    return paths.join("/", path[1:]) if path.startswith("/") else paths.join(directory, path)
