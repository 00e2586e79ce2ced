"""Reads the keys of a data file as declarations, within limits that keep a large file from swelling the index."""

from collections.abc import Iterable
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.model import Declaration, Import, Kind, Parts, Visibility
from kwlsp.source.scanning import is_name
from kwlsp.source.secrets import masked

MAX_KEY_DEPTH = 8
MAX_KEYS = 1000


class Key(NamedTuple):
    path: tuple[str, ...]  # It ends with the key itself. A list adds nothing to it.
    span: Span
    extent: Span  # the key and its value


class KeyReader(DeclarationReader):
    """A path that the items of a list repeat is declared once. If there are too many keys, the deepest are left out."""

    def keys(self) -> Iterable[Key]:
        """Keys with the same path must come in file order."""
        raise NotImplementedError

    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        first_by_path: dict[tuple[str, ...], Key] = {}
        for key in self.keys():
            if len(key.path) <= MAX_KEY_DEPTH and key.path not in first_by_path and all(map(is_name, key.path)):
                first_by_path[key.path] = key
        kept = sorted(first_by_path.values(), key=lambda key: (len(key.path), key.span))[:MAX_KEYS]
        # Every answer gives names, so a key that is a secret, such as a token in a table of users, declares nothing.
        secrets = {key.path[-1] for key in kept if masked(key.path[-1]) != key.path[-1]}
        declarations = (
            Declaration(path[-1], Kind.KEY, path[:-1], span, extent, visibility=Visibility.FILE)
            for path, span, extent in kept
            if secrets.isdisjoint(path)
        )
        return {declaration: Parts(declaration.extent) for declaration in declarations}, []
