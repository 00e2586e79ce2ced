"""The code of a component is what its `<script>` elements hold."""

import re
from functools import cached_property

from kwlsp.source.scanning import blank
from kwlsp.source.syntax import Syntax

_COMMENT_OR_SCRIPT = re.compile(
    r"""<!--.*?(?:-->|\Z)|<script(?=[\s>])(?:"[^"]*+"|'[^']*+'|[^<>"'])*+(?<!/)>(?P<code>.*?)(?:</script\s*+>|\Z)""",
    re.DOTALL,
)


class VueSyntax(Syntax):
    @cached_property
    def code(self) -> str:
        whole = super().code
        pieces, end = [], 0
        for script in _COMMENT_OR_SCRIPT.finditer(whole):
            if script["code"]:
                pieces += [blank(whole[end : script.start("code")]), script["code"]]
                end = script.end("code")
        return "".join(pieces) + blank(whole[end:])
