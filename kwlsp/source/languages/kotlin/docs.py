"""KDoc, which is Markdown with the tags of Javadoc."""

from kwlsp.source.docs import DocReader


class KotlinDocReader(DocReader):
    markup = "tags.JSDOC"
