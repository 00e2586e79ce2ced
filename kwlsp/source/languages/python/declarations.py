"""What Python says with decorators, base classes and annotations where other languages have keywords."""

import re

from kwlsp.source.chains import chain_before, type_names
from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import CALLABLES, Declaration, Form, Kind

_PROPERTY = re.compile(r"@[\w.]*(?:property|\.setter|\.deleter)\b")
_OVERLOAD = re.compile(r"@[\w.]*overload\b")


class PythonDeclarationReader(DeclarationReader):
    methods_are_assignable = True

    def declare(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        if candidate.wrapper != "attribute":
            return super().declare(candidate, enclosures)
        accesses = chain_before(candidate.prefix, len(candidate.prefix))
        is_on_self = len(accesses) == 1 and accesses[0].operand.of(candidate.prefix) in self.language.self_names
        return self.owned_field(candidate, enclosures) if is_on_self else None

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        kind = super().kind(candidate, enclosure)
        annotation, bases = candidate.match.span("type"), candidate.match.span("bases")
        if kind is Kind.METHOD and _PROPERTY.search(candidate.prefix):
            return Kind.PROPERTY
        if enclosure.kind is Kind.ENUM and kind is Kind.FIELD and not annotation and candidate.name[0] != "_":
            return Kind.ENUMERATOR
        if annotation and kind is not Kind.FIELD and annotation.of(self.string).endswith("TypeAlias"):
            return Kind.ALIAS
        if bases and any(base[-1].endswith(("Enum", "Flag")) for base in type_names(bases.of(self.string))):
            return Kind.ENUM
        return kind

    def form(self, candidate: CapturedName, kind: Kind) -> Form:
        if kind in CALLABLES and _OVERLOAD.search(candidate.prefix):
            return Form.PROTOTYPE
        return super().form(candidate, kind)
