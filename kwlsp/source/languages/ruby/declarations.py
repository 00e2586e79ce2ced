"""Declarations in Ruby."""

from kwlsp.source.declarations import CapturedName, DeclarationReader, Enclosure
from kwlsp.source.model import Form, Kind


class RubyDeclarationReader(DeclarationReader):
    methods_are_assignable = True  # `@size` yields to the method or attribute `size`.

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        """A class method counts as a function, which tells it from an instance method of the same name."""
        definition = candidate.match.nodes.get("function")
        owner = definition.parent.parent if definition and definition.parent else None
        if (definition and definition.type == "singleton_method") or (owner and owner.type == "singleton_class"):
            return Kind.FUNCTION
        return super().kind(candidate, enclosure)

    def form(self, candidate: CapturedName, kind: Kind) -> Form:
        """A method without a body is an empty one. An attribute has none that could hold other declarations."""
        return Form.PROTOTYPE if kind is Kind.PROPERTY else Form.BODY
