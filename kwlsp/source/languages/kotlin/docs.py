"""KDoc."""

from kwlsp.source.docs import DocReader


class KotlinDocReader(DocReader):
    attribute = rf"{DocReader.attribute}|context\(\)"
