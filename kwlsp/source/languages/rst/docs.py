"""What a hover shows of a reStructuredText title."""

from kwlsp.source.verbatim import ProseDocReader


class RstDocReader(ProseDocReader):
    markup = "rest.REST"
