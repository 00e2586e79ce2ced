"""The grammar reads the arguments of a macro as mere tokens, so most calls are made to look like ordinary code."""

import re
from functools import cached_property

from kwlsp.source.syntax import Syntax

_CALL = re.compile(r"!(?<=\w!)(?=\()(?<!\bmatches!)")
_ITEMS = r"(?:pub(?:\([^)]*+\))?\s++)?(?:mod|use|impl|fn|async|unsafe|enum|trait|type|struct\s++\w++\s*+[^\s:])"
# A call such as `cfg_net! { pub mod net; }` only wraps items. It ends at the brace that has its indentation.
_WRAPPING_CALL = re.compile(
    rf"^(?P<name>([ \t]*+)\w++)! \{{(?=\n(?:\s++|//.*+|#!?\[.*+)*+{_ITEMS})(?P<items>(?:\n++\2[ \t].*+)++)\n++\2\}}",
    re.MULTILINE,
)
_MAX_WRAPPERS = 3  # one inside the other


class RustSyntax(Syntax):
    def for_declarations(self) -> str:
        return self._unwrapped

    def for_uses(self) -> str:
        return _CALL.sub(" ", self._unwrapped)

    @cached_property
    def _unwrapped(self) -> str:
        code = self.code
        for _ in range(_MAX_WRAPPERS):
            code = _WRAPPING_CALL.sub(_items_after_call, code) if "! {" in code else code
        return code


def _items_after_call(call: re.Match[str]) -> str:
    """`wrap! { items }` becomes `wrap!{} items`."""
    return f"{call['name']}!{{}}{call['items']}\n".ljust(len(call[0]))
