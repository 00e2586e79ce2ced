"""What a hover shows of a JSON key."""

from kwlsp.source.verbatim import VerbatimDocReader


class JsonDocReader(VerbatimDocReader):
    """A key is shown with the start of its value."""
