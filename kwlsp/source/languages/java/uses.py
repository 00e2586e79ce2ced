"""Uses in Java."""

from kwlsp.source.uses import UseReader


class JavaUseReader(UseReader):
    calls_see_locals = False
