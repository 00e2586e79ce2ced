"""What a C, C++ or CUDA file declares and includes."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from kwlsp.base.text import Span, line_start
from kwlsp.source.chains import chain_before
from kwlsp.source.declarations import MAX_NESTING, CapturedName, DeclarationReader, Enclosure
from kwlsp.source.languages.c import text
from kwlsp.source.model import TYPES, VALUES, Declaration, Form, Import, Kind, Parts, Visibility, has_private_name
from kwlsp.source.patterns import bound_names
from kwlsp.source.syntax import span_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CONSTANT = re.compile(r"\b(?:constexpr|const)\b[^*]*$")
_ACCESS = re.compile(r"(public|protected|private) ?:(?!:)")
_DELETED = re.compile(r"= ?delete\b")
_DEFINE = re.compile(r"define\b")
_USING_NAMESPACE = re.compile(r"using\s++namespace\s++(?:::)?(\w++(?:::\w++)*+)\s*+;")


class CDeclarationReader(DeclarationReader):
    aliases_have_members = False

    def imports(self) -> list[Import]:
        """Includes are read without a parser, since one lookup may need those of thousands of files."""
        return text.includes(self.string)

    def opened_namespaces(self) -> list[tuple[str, ...]]:
        if "using namespace" not in self.string:
            return []
        namespaces = _USING_NAMESPACE.findall(text.without_comments_and_strings(self.string))
        return [tuple(namespace.split("::")) for namespace in dict.fromkeys(namespaces)]

    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        declarations, imports = super().read()
        if _DEFINE.search(self.string):
            bare = text.without_comments_and_strings(self.syntax.code)
            for macro in text.macros(bare):
                declaration = Declaration(macro.name.of(self.string), Kind.MACRO, (), macro.name, macro.extent)
                declarations[declaration] = Parts(macro.extent)
        return declarations, imports

    def names(self, node: Node, code: str) -> Iterator[tuple[Span, str]]:
        if node.type == "nested_namespace_specifier":
            yield from ((span, "") for span in islice(_namespace_names(node), MAX_NESTING))
            return
        for name, wrapper in bound_names(node):
            span = span_of(name)
            if name.type == "operator_cast":  # This node includes the parameter list.
                span = Span(span.start, span.start + len(span.of(code).partition("(")[0].rstrip()))
            yield span, wrapper

    def spelling(self, written: str) -> str:
        """`operator ==` is spelt `operator==`, and `~ Box` is spelt `~Box`."""
        return re.sub(r"(?<=operator) (?=\W)|(?<=~) ", "", super().spelling(written))

    def declare(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Declaration | None:
        if candidate.wrapper == "function_declarator" and candidate.kind is Kind.VARIABLE:  # It is a prototype.
            candidate = candidate._replace(kind=Kind.FUNCTION)
        return super().declare(candidate, enclosures)

    def enclosure(self, candidate: CapturedName, enclosures: list[Enclosure]) -> Enclosure:
        """`friend`, `static` and a qualifier each change where a declaration belongs."""
        enclosure = enclosures[-1]
        words = candidate.prefix.split()
        if "friend" in words:
            enclosure = next(outer for outer in reversed(enclosures) if outer.kind not in TYPES)
        if words and words[-1].endswith("::") and "namespace" not in words:
            qualifier = self._qualifier(candidate)
            # Only convention tells `void detail::f()` from `void Widget::f()`.
            is_type = qualifier and (not qualifier[-1].islower() or candidate.name.lstrip("~") == qualifier[-1])
            return enclosure._replace(scope=enclosure.scope + qualifier, kind=Kind.CLASS if is_type else enclosure.kind)
        if "static" in words and enclosure.kind is Kind.NAMESPACE:
            return enclosure._replace(visibility=max(enclosure.visibility, Visibility.FILE))
        return enclosure

    def kind(self, candidate: CapturedName, enclosure: Enclosure) -> Kind:
        kind = super().kind(candidate, enclosure)
        if enclosure.scope[-1:] == (candidate.name,) and kind is Kind.METHOD:
            return Kind.CONSTRUCTOR
        if kind is Kind.VARIABLE and _CONSTANT.search(candidate.prefix):
            return Kind.CONSTANT
        return kind

    def form(self, candidate: CapturedName, kind: Kind) -> Form:
        is_extern = kind in VALUES and "extern" in candidate.prefix.split()
        if is_extern and candidate.match.nodes["name"].type != "init_declarator":
            return Form.PROTOTYPE
        return super().form(candidate, kind)

    def is_private(self, declaration: Declaration, prefix: str, enclosure: Enclosure) -> bool:
        """A member goes by the last label before it. A label that is indented further is a nested type's."""
        if enclosure.kind not in (Kind.CLASS, Kind.STRUCT):
            return has_private_name(declaration.name)
        start, end = declaration.extent
        column, labels = start - line_start(self.string, start), self._access_labels
        before = labels[bisect_left(labels, (enclosure.start,)) : bisect_left(labels, (start,))]
        is_open = next((is_open for _, at, is_open in reversed(before) if at <= column), enclosure.kind is Kind.STRUCT)
        is_deleted = _DELETED.search(self.string, declaration.span.end, end + len(" = delete"))
        return (
            not is_open or has_private_name(declaration.name) or bool(is_deleted and declaration.form is not Form.BODY)
        )

    @cached_property
    def _access_labels(self) -> list[tuple[int, int, bool]]:
        """The offset and the column of each label such as `private:`, and whether it is `public:`."""
        return [
            (label.start(), label.start() - line_start(self.string, label.start()), label[1] == "public")
            for label in _ACCESS.finditer(self.string)
        ]

    def _qualifier(self, candidate: CapturedName) -> tuple[str, ...]:
        prefix_start = candidate.span.start - len(candidate.prefix)
        accesses = chain_before(candidate.prefix, len(candidate.prefix))
        operands = (access.operand.moved(prefix_start).of(self.string) for access in accesses)
        return tuple(filter(None, operands))


def _namespace_names(specifier: Node) -> Iterator[Span]:
    """The parts of `a::b::c`."""
    stack = [specifier]
    while stack:
        node = stack.pop()
        stack += reversed(node.named_children)
        if node.type == "namespace_identifier":
            yield span_of(node)
