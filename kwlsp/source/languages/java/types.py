"""Written types in Java."""

import re
from typing import ClassVar

from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import WrittenType


class JavaTypeReader(TypeReader):
    value_marks = result_marks = self_types = ()
    type_comes_first = True
    has_overloads = True
    ignored = r"@[\w.]++(?:\((?:[^()]|\([^()]*+\))*+\))?"
    containers = re.compile(
        r"\w*(?:List|Set|Queue|Deque)|Collection|Iterable|Iterator|Optional|Stack|Supplier|ThreadLocal"
    )
    mappings = re.compile(r"\w*Map")
    accessors: ClassVar = dict.fromkeys(("get", "next", "peek", "poll", "pop", "orElse", "orElseThrow"), True) | {
        "iterator": False,
        "values": False,
    }

    @classmethod
    def wrapped(cls, written: WrittenType, through_arrow: bool) -> None:
        """No type passes the members of its argument on, not even `Optional`."""
