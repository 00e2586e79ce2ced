"""The section titles and link targets of a reStructuredText file."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.headings import SectionTitle, sections
from kwlsp.source.model import Kind
from kwlsp.source.scanning import Scanned, ScanningReader

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_TITLE = re.compile(
    rf"^(?:(?P<overline>(?P<over>{_PUNCTUATION})(?P=over)*+) *+\n *+)?"
    rf"(?!(?P<rule>{_PUNCTUATION})(?P=rule)*+ *+\n|\.\. )(?P<title>\S.*)\n"
    rf"(?P<underline>(?P<under>{_PUNCTUATION})(?P=under)*+) *+$",
    re.MULTILINE,
)
_TARGET = re.compile(
    r"^ *+\.\. ++_(?!_:)(?:`(?P<quoted>[^`\n]++)`|(?P<plain>(?:[^:\\\n]|\\.|:(?=\S))++)):.*", re.MULTILINE
)
_INLINE_MARKUP = re.compile(r"(?:(?::[\w-]++)++:)?(?P<mark>``|`|\*\*|\*)(?P<text>\S.*?)(?: <[^<>]*+>)?(?P=mark)_{0,2}")
_SHORTEST_UNDERLINE = 4  # Docutils takes one of this length even if the title is longer.
_MAX_TITLE = 500  # characters


class RstReader(ScanningReader):
    def scan(self) -> Iterator[Scanned]:
        yield from sections(list(self._titles()), len(self.string))
        for target in _TARGET.finditer(self.string):
            span = Span(*target.span("quoted" if target["quoted"] else "plain"))
            yield Scanned(span.of(self.string), Kind.LABEL, span, Span(*target.span()))

    def _titles(self) -> Iterator[SectionTitle]:
        """A style of underline has the level at which it first appears."""
        levels: dict[tuple[str, bool], int] = {}
        for match in _TITLE.finditer(self.string):
            written = match["title"].rstrip()
            if len(match["underline"]) < min(len(written), _SHORTEST_UNDERLINE) or len(written) > _MAX_TITLE:
                continue
            level = levels.setdefault((match["under"], bool(match["overline"])), len(levels))
            span = Span(match.start("title"), match.start("title") + len(written))
            yield SectionTitle(level, _INLINE_MARKUP.sub(r"\g<text>", written), span, Span(*match.span()))
