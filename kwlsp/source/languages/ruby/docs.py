"""Doc comments in Ruby, as RDoc and YARD write them."""

import re

from kwlsp.source.docs import DocReader
from kwlsp.source.markups.model import DocComment

_MAGIC_COMMENT = re.compile(r"^(?:frozen_string_literal|typed|rubocop|:nodoc):.*\n?", re.MULTILINE)
_MONOSPACED = re.compile(r"(?<![\w+])\+([\w:@.#?!/-]++)\+(?![\w+])")


class RubyDocReader(DocReader):
    def read(self, comment: str) -> DocComment:
        """RDoc writes code as `+name+`."""
        return super().read(_MONOSPACED.sub(r"`\1`", comment))

    def summary(self, string: str, first_declaration: int) -> str:
        return _MAGIC_COMMENT.sub("", super().summary(string, first_declaration)).strip()
