"""Takes out of a source's text what must not be quoted. All that stays is at its old offset."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.keys import KeyReader
from kwlsp.source.language import Language
from kwlsp.source.secrets import Suspicion, blank_except, masked, secret_spans, suspicion, with_masks
from kwlsp.source.source import Source
from kwlsp.source.syntax import Syntax

_SEPARATOR = re.compile(r"""["']?\s*+[:=]\s*+""")
_TRAILING_COMMENT = re.compile(r"(?:[ \t,]*+(?:#|//).*)?")


class Redactor:
    def __init__(self, language: Language) -> None:
        self.language = language

    def redacted(self, string: str) -> str:
        """The text with its secrets masked."""
        spans = list(secret_spans(string, self.language.has_bare_strings))
        return with_masks(string, [*spans, *self._secret_values(string)] if self.language.is_data else spans)

    def copy(self, redacted: str) -> str:
        """What a docs page embeds."""
        return redacted

    def names_only(self, string: str) -> str:
        """The declared names, with spaces for all else."""
        declarations = Source(string, self.language).declarations
        return masked(blank_except(string, (each.span for each in declarations)))

    def _secret_values(self, string: str) -> Iterator[Span]:
        """Yield the values at and below each key such as `password`, in whatever form they are written."""
        language = self.language
        reader = language.implementation(DeclarationReader)(language.implementation(Syntax)(string, language))
        keys = list(reader.keys()) if isinstance(reader, KeyReader) else []
        parents = {key.path[:-1] for key in keys}
        suspect = {name for name in {name for key in keys for name in key.path} if suspicion(name) > Suspicion.KEY}
        label = ""  # A list of variables gives each as a `name` and a `value`.
        for key in sorted(keys, key=lambda key: key.span):
            separator = _SEPARATOR.match(string, key.span.end, key.extent.end)
            if not separator or key.path in parents:
                continue
            is_labelled = key.path[-1].lower() == "value" and suspicion(label) > Suspicion.KEY
            if is_labelled or not suspect.isdisjoint(key.path):
                comment = _TRAILING_COMMENT.match(string, key.extent.end)
                yield Span(separator.end(), comment.end() if comment else key.extent.end)
            label = string[separator.end() : key.extent.end][:200]


def redactor(language: Language) -> Redactor:
    return language.implementation(Redactor)(language)
