"""Finds the blocks that add bases or members to a type from outside its declaration, such as Rust's `impl`."""

from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base.text import Span, whole_words
from kwlsp.pages.origin import Origin
from kwlsp.resolve.occurrences import meaning
from kwlsp.source.chains import type_names
from kwlsp.source.model import TYPES, Declaration, Extension, Kind, Parts
from kwlsp.workspace.outlines import LocatedDeclaration, located
from kwlsp.workspace.workspace import Workspace


class ExtensionBlock(NamedTuple):
    origin: Origin
    extension: Extension

    def extended(self, workspace: Workspace) -> list[LocatedDeclaration]:
        return self._types(workspace, self.extension.type)[:1]

    def bases(self, workspace: Workspace) -> list[LocatedDeclaration]:
        return self._types(workspace, self.extension.bases) if self.extension.bases else []

    def members(self, name: str) -> list[LocatedDeclaration]:
        source, extent = self.origin.source, self.extension.extent
        inside = [each for each in source.named(name) if extent.holds(each.span.start)] if source else []
        depth = min((len(each.scope) for each in inside), default=0)
        return [
            located(self.origin, each, source.parts(each)) for each in inside if source and len(each.scope) == depth
        ]

    @property
    def declaration(self) -> LocatedDeclaration:
        """The block as a declaration of the type that it names, which may be from outside the workspace."""
        origin, (extent, head, written, bases) = self.origin, self.extension
        name = next(self._names(written), written)
        declaration = Declaration(name.of(origin.string), Kind.STRUCT, (), name, extent)
        return located(origin, declaration, Parts(head, None, bases))

    def _types(self, workspace: Workspace, written: Span) -> list[LocatedDeclaration]:
        found = (meaning(workspace, self.origin, name).declarations for name in self._names(written))
        return [each for declarations in found for each in declarations[:1] if each.kind in TYPES]

    def _names(self, written: Span) -> Iterator[Span]:
        """The last part of each type's name. Its arguments are left out."""
        for path in type_names(written.of(self.origin.string)):
            if name := next(whole_words(self.origin.string, path[-1], *written), None):
                yield name


def blocks_with(workspace: Workspace, path: str, word: str) -> list[ExtensionBlock]:
    """Return the blocks of a file whose heads have a word."""
    origin = workspace.source_of(path)
    if not origin or not origin.source or not origin.source.language.has_extensions:
        return []
    extensions = origin.source.extensions
    return [ExtensionBlock(origin, each) for each in extensions if any(whole_words(origin.string, word, *each.head))]


def block_around(origin: Origin, offset: int) -> ExtensionBlock | None:
    extensions = origin.source.extensions if origin.source and origin.source.language.has_extensions else []
    return next((ExtensionBlock(origin, each) for each in reversed(extensions) if each.extent.holds(offset)), None)
