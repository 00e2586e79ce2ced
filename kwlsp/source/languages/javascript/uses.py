"""Uses in JavaScript and TypeScript."""

from kwlsp.source.uses import UseReader


class JavaScriptUseReader(UseReader):
    hoists_locals = True
