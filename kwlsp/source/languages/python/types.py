"""Python's older generics, in which a type parameter is a variable that the head merely mentions."""

import re
from functools import cached_property

from kwlsp.base.text import Span
from kwlsp.source.model import Kind
from kwlsp.source.types import Signature, TypeParameter, TypeReader
from kwlsp.source.written_types import WrittenType

_TYPE_VARIABLE = re.compile(r"(\w++) = (?:\w++\.)?TypeVar\((?:[^()]*?\bbound=([^\n)]++))?")
_USUAL_NAME = re.compile(r"_?[KV]?T\d?(?:_co|_contra)?")  # An imported type variable is known only by its name.
_LISTED = re.compile(r"\b(?:Generic|Protocol)\[(.*?)\]", re.DOTALL)
_WITHOUT_MEMBERS = ("Generic", "Protocol", "ABC")


class PythonTypeReader(TypeReader):
    def read_signature(self, kind: Kind, name: Span, head: Span) -> Signature:
        signature = super().read_signature(kind, name, head)
        if kind in (Kind.CLASS, Kind.ENUM):  # Its parentheses hold its bases.
            signature = signature._replace(parameters=None)
        if signature.type_parameters or kind not in (Kind.CLASS, Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR):
            return signature
        text = self.string[name.end : head.end]
        listed = _LISTED.search(text) if kind is Kind.CLASS else None
        words = dict.fromkeys(re.findall(r"\w+", listed[1] if listed else text))
        variables = [word for word in words if listed or word in self._bounds or _USUAL_NAME.fullmatch(word)]
        parameters = (TypeParameter(each, self._bounds.get(each), is_implicit=True) for each in variables)
        return signature._replace(type_parameters=tuple(parameters))

    def bases(self, name: Span, head: Span, written: str) -> list[WrittenType]:
        bases = super().bases(name, head, written)
        return [base for base in bases if not base.name or base.name[-1] not in _WITHOUT_MEMBERS]

    @cached_property
    def _bounds(self) -> dict[str, WrittenType | None]:
        """The bound of each type variable that the file makes."""
        starts = (self.string.rfind("\n", 0, call.start()) + 1 for call in re.finditer(r"TypeVar\(", self.string))
        matches = filter(None, (_TYPE_VARIABLE.search(self.string, start, start + 300) for start in starts))
        return {each[1]: self.parser.leading(Span(*each.span(2))) if each[2] else None for each in matches}
