"""What a manifest says of its own package, as far as a book's front page needs it."""

from typing import NamedTuple


class EntryPoint(NamedTuple):
    command: str  # It is empty for the module that importing the package gives.
    places: list[str]  # best first: paths from the manifest's folder, or modules as a file beside it would import them


class Manifest(NamedTuple):
    name: str  # It is empty if the manifest only gathers a workspace's packages.
    description: str
    is_private: bool  # whether it is kept from registries
    entry_points: list[EntryPoint]
    dependencies: list[str]  # by name, without those that only its development needs
    hosts: tuple[str, ...] = ()  # the packages that its user must supply, such as npm's peer dependencies


class ManifestReader:
    file_name = ""  # It is empty if kwlsp reads no manifest of the language.

    def read(self, text: str) -> Manifest:
        """Raise a ValueError if the text cannot be parsed."""
        raise NotImplementedError

    def normalized(self, name: str) -> str:
        """Two names of a package are the same if this makes them equal."""
        return name
