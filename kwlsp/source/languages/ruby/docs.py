"""Doc comments in Ruby, as RDoc and YARD write them."""

import re

from kwlsp.base.text import line_start
from kwlsp.source.docs import DocReader
from kwlsp.source.markups.model import DocComment
from kwlsp.source.model import Kind

_MONOSPACED = re.compile(r"(?<![\w+])\+([\w:@.#?!/-]++)\+(?![\w+])")
# Sorbet writes a method's types above it, in a block.
_SIG = re.compile(
    r"^([ \t]*+)sig(?:\(:\w++\))? ++(?:\{.*\}|(?:do|\{).*+(?:\n\1[ \t].*+)++\n\1(?:end|\})) *+\Z", re.MULTILINE
)
_MAX_SIG = 3000  # characters


class RubyDocReader(DocReader):
    not_documentation = r"#[:|] "  # a type, as RBS writes it

    def read(self, comment: str) -> DocComment:
        """RDoc writes code as `+name+`."""
        return super().read(_MONOSPACED.sub(r"`\1`", comment))

    def trimmed_head(self, text: str, kind: Kind) -> str:
        """A head without a body reaches to its `end`."""
        return re.sub(r"[;\n] *+end\Z", "", text)

    def attribute_start(self, string: str, end: int) -> int | None:
        start = line_start(string, max(0, end - _MAX_SIG))
        sig = _SIG.search(string, start, end) if string.find("sig", start, end) >= 0 else None
        return sig.start() if sig else None
