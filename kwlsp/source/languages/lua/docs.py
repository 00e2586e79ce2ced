"""Doc comments in Lua, as LDoc and the Lua language server write them."""

import re

from kwlsp.base.text import Span
from kwlsp.source.docs import DocReader
from kwlsp.source.markups.model import DocComment

_THIRD_DASH = re.compile(r"^- ?", re.MULTILINE)
# LDoc writes a parameter's type after `@tparam`, or as the tag itself.
_TYPED_PARAMETER = re.compile(
    r"^ *+@(?:tparam(?:\[.*?\])? ++(\S++)|(string|number|int|bool|func|tab|thread|array)(?:\[.*?\])?) ", re.MULTILINE
)
_TYPED_RESULT = re.compile(r"^ *+@treturn ++(\S++)", re.MULTILINE)


class LuaDocReader(DocReader):
    def read(self, comment: str) -> DocComment:
        with_parameters = _TYPED_PARAMETER.sub(r"@param {\1\2} ", comment)
        return super().read(_TYPED_RESULT.sub(r"@return {\1}", with_parameters))

    def doc(self, string: str, head: Span) -> str:
        return _without_third_dash(super().doc(string, head))

    def summary(self, string: str, first_declaration: int) -> str:
        return _without_third_dash(super().summary(string, first_declaration))


def _without_third_dash(text: str) -> str:
    """A doc comment starts with `---`. Its other lines have two dashes, or all have three."""
    if not text.startswith("-"):
        return text
    first, *others = text.split("\n")
    if all(line.startswith("-") for line in others):
        return _THIRD_DASH.sub("", text).strip()
    return "\n".join([first[1:].strip(), *(line.removeprefix(" ") for line in others)]).strip()
