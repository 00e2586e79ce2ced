"""Doc comments in Java."""

from kwlsp.source.docs import DocReader


class JavaDocReader(DocReader):
    markup = "tags.JAVADOC"
