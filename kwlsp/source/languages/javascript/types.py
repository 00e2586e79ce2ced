"""Written types in TypeScript and Flow."""

import re
from typing import ClassVar

from kwlsp.source.types import TypeReader


class JavaScriptTypeReader(TypeReader):
    result_marks = (":",)
    has_overloads = True
    self_types = ("this",)
    wrappers = re.compile(r"Promise|Awaited|Partial|Required|Readonly|NonNullable|Omit|Pick|PropsWithChildren")
    containers = re.compile(r"(?:Readonly)?(?:Array|Set)|Iterable")
    mappings = re.compile(r"Record|(?:Readonly|Weak)?Map")
    accessors: ClassVar = dict.fromkeys(("get", "find", "at", "pop", "shift"), True) | dict.fromkeys(
        ("filter", "slice", "sort", "concat", "reverse", "values"), False
    )
