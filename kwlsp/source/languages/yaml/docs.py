"""What a hover shows of a YAML key."""

from kwlsp.source.verbatim import VerbatimDocReader


class YamlDocReader(VerbatimDocReader):
    """A key is shown with the start of its value."""
