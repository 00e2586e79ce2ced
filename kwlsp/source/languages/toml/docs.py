"""What a hover shows of a TOML key or table."""

from kwlsp.source.verbatim import VerbatimDocReader


class TomlDocReader(VerbatimDocReader):
    """A key is shown with the start of its value."""
