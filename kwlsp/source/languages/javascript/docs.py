"""Doc comments in JavaScript and TypeScript."""

from kwlsp.source.docs import DocReader


class JavaScriptDocReader(DocReader):
    markup = "tags.JSDOC"
