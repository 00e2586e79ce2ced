"""A module's names are private unless it exports them. A script, which exports nothing, shares all of its own."""

import re
from functools import cached_property

from kwlsp.base.text import ascii_words
from kwlsp.source.model import Declaration
from kwlsp.source.privacy import Privacy

_EXPORT = re.compile(
    r"^[ \t]*+(?:export\b(?:\s++type)?|(?:module\.)?exports\b[.\w]*+)\s*+=?\s*+(\{[^{}]*+\}|[^{\n]*+)", re.M
)
_ONLY_NAMES = re.compile(r"[\w\s$,:;{}()]*+")


class JavaScriptPrivacy(Privacy):
    def is_private(self, declaration: Declaration) -> bool:
        if self._exported is None:
            return super().is_private(declaration)
        return "export" not in self.before_name(declaration) and declaration.name not in self._exported

    @cached_property
    def _exported(self) -> set[str] | None:
        """The names that are exported apart from their declaration, as in `export { a, b }`."""
        statements = _EXPORT.findall(self.string)
        lists = [text for text in statements if _ONLY_NAMES.fullmatch(text) and not text.endswith(" ")]
        return set(ascii_words(" ".join(lists))) if statements else None
