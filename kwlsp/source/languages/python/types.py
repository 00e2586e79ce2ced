"""Annotations in Python."""

import re
from typing import ClassVar

from kwlsp.source.model import TYPES, Kind
from kwlsp.source.types import TypeReader
from kwlsp.source.written_types import TypeShape, WrittenType


class PythonTypeReader(TypeReader):
    result_marks = ("->",)
    type_kinds = TYPES | {Kind.VARIABLE, Kind.CONSTANT}  # An assignment may make an alias.
    ignored = r"\\\n"
    wrappers = re.compile(r"Optional|Final|ClassVar|Annotated|[tT]ype|Awaitable")
    containers = re.compile(
        r"[lL]ist|[sS]et|[fF]rozen[sS]et|[dD]eque|(?:Async)?(?:Itera\w+|Generator)|\w*Sequence|Collection"
    )
    mappings = re.compile(r"\w*[dD]ict|\w*Mapping")
    accessors: ClassVar = {"get": True, "pop": True, "values": False, "copy": False}

    @classmethod
    def wrapped(cls, written: WrittenType, through_arrow: bool) -> WrittenType | None:
        if written.name[-1] == "Union":
            return WrittenType(TypeShape.UNION, arguments=written.arguments)
        return super().wrapped(written, through_arrow)
