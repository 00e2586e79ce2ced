"""What a hover shows of a rule or a variable."""

from kwlsp.source.verbatim import VerbatimDocReader


class MakeDocReader(VerbatimDocReader):
    """A target is shown with the start of its recipe."""
