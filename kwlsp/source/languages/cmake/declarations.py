"""The targets, variables, options, functions and macros of a CMake file."""

import re
from collections.abc import Iterator
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.languages.cmake.commands import CMakeCommand, commands
from kwlsp.source.model import Declaration, Import, Kind, Parts
from kwlsp.source.scanning import Scanned, ScanningReader

_KINDS = {
    "function": Kind.FUNCTION,
    "macro": Kind.MACRO,
    "set": Kind.VARIABLE,
    "option": Kind.OPTION,
    "cmake_dependent_option": Kind.OPTION,
    "project": Kind.MODULE,
    "add_custom_target": Kind.TARGET,
    "add_executable": Kind.TARGET,
    "add_library": Kind.TARGET,
}
_COMPUTED = re.compile(r"[${@]")


class CMakeReader(ScanningReader):
    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        """What a function declares is global, so nothing has a scope."""
        declarations, imports = super().read()
        return {declaration._replace(scope=()): parts for declaration, parts in declarations.items()}, imports

    def scan(self) -> Iterator[Scanned]:
        open_blocks: list[Scanned] = []
        locals_: list[tuple[Scanned, Scanned]] = []  # each with its function
        for command in self._commands:
            if command.name in ("endfunction", "endmacro") and open_blocks:
                block = open_blocks.pop()
                yield block._replace(extent=Span(block.extent.start, command.extent.end), head_end=block.extent.end)
            elif command.name in _KINDS and command.arguments:
                name = command.arguments[0]
                found = Scanned(name.of(self.string), self._kind(command), name, command.extent)
                if found.kind in (Kind.FUNCTION, Kind.MACRO):
                    open_blocks.append(found)
                elif _COMPUTED.search(found.name):
                    continue
                elif self._sets_local(command, open_blocks):
                    locals_.append((found, open_blocks[-1]))
                else:
                    yield found
        yield from open_blocks
        # A function whose end is not understood holds only the lines that are indented.
        unclosed = set(open_blocks)
        for local, function in locals_:
            if function in unclosed and self.string[local.extent.start - 1] == "\n":
                yield local

    def scan_imports(self) -> Iterator[Import]:
        for name, arguments, _ in self._commands:
            if name in ("include", "add_subdirectory") and arguments and arguments[0].of(self.string):
                yield Import(arguments[0].of(self.string), "*" if name == "include" else "", "", arguments[0])

    def _kind(self, command: CMakeCommand) -> Kind:
        """A cache variable is a setting of the whole build, as an option is."""
        is_cached = command.name == "set" and any(each.of(self.string) == "CACHE" for each in command.arguments)
        return Kind.OPTION if is_cached else _KINDS[command.name]

    def _sets_local(self, command: CMakeCommand, open_blocks: list[Scanned]) -> bool:
        if command.name != "set" or not open_blocks or open_blocks[-1].kind is Kind.MACRO:
            return False
        return not any(argument.of(self.string) in ("CACHE", "PARENT_SCOPE") for argument in command.arguments)

    @cached_property
    def _commands(self) -> list[CMakeCommand]:
        return list(commands(self.string))
