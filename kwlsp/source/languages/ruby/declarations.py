"""Declarations in Ruby."""

import re

from kwlsp.source.declarations import CapturedName, DeclarationReader
from kwlsp.source.model import Form, Kind


class RubyDeclarationReader(DeclarationReader):
    methods_are_assignable = True  # `@size` yields to the method or attribute `size`.
    name_pattern = re.compile(r"[^\s:@$]+")  # A name has no sigil, and may be `empty?`, `size=` or `<=>`.

    def form(self, candidate: CapturedName, kind: Kind) -> Form:
        """A method without a body is an empty one. An attribute has none that could hold other declarations."""
        return Form.PROTOTYPE if kind is Kind.PROPERTY else Form.BODY
