"""The headings and link targets of a Markdown file."""

from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.markdown.document import Document, LinkKind, parse
from kwlsp.source.headings import SectionTitle, sections
from kwlsp.source.model import Kind, Visibility
from kwlsp.source.scanning import Scanned, ScanningReader


class MarkdownReader(ScanningReader):
    def scan(self) -> Iterator[Scanned]:
        document = parse(self.string)
        yield from sections(titles(document), len(self.string))
        for link in document.links:
            if link.kind is LinkKind.DEFINITION:
                yield Scanned(link.text.of(self.string), Kind.LABEL, link.text, link.span, visibility=Visibility.FILE)
        yield from self._written_anchors(document)

    def _written_anchors(self, document: Document) -> Iterator[Scanned]:
        """The `id` and `name` attributes of HTML tags. The other anchors are made from the headings."""
        of_headings = {span for heading in document.headings for span in (heading.span, heading.title)}
        for anchor, place in document.anchors.items():
            start = -1 if place in of_headings else self.string.rfind(anchor, *place)
            if start >= 0:
                span = Span(start, start + len(anchor))
                yield Scanned(anchor, Kind.LABEL, span, place, visibility=Visibility.FILE)


def titles(document: Document) -> list[SectionTitle]:
    return [SectionTitle(heading.level, heading.text, heading.title, heading.span) for heading in document.headings]
