"""One source file, in any language. It is read only as far as each question needs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from kwlsp.base.text import Span, whole_words
from kwlsp.source.chains import type_names
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.docs import DocReader
from kwlsp.source.language import Language
from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.lowering import ExpressionReader
from kwlsp.source.model import CALLABLES, TYPES, Declaration, Extension, Form, Import, Kind, Parts, Role, Use
from kwlsp.source.syntax import Syntax
from kwlsp.source.types import TypeReader
from kwlsp.source.uses import UseReader, regions_around
from kwlsp.source.written_types import WrittenType

_CONTAINERS = (CALLABLES | TYPES | {Kind.NAMESPACE}) - {Kind.ALIAS}


class Source:
    def __init__(self, string: str, language: Language) -> None:
        self.string = string
        self.language = language
        self._syntax = language.implementation(Syntax)(string, language)
        self._declaration_reader = language.implementation(DeclarationReader)(self._syntax)

    @cached_property
    def declarations(self) -> list[Declaration]:
        """The declarations in file order."""
        return sorted(self._declaration_reader.declarations(), key=lambda declaration: declaration.span)

    def named(self, name: str) -> list[Declaration]:
        """The declarations of a name. An operator may be written with or without spaces."""
        return self._by_name.get(name) or self._by_name.get(name.replace(" ", ""), [])

    @cached_property
    def imports(self) -> list[Import]:
        return self._declaration_reader.imports()

    @cached_property
    def extensions(self) -> list[Extension]:
        return self._declaration_reader.extensions()

    @cached_property
    def opened_namespaces(self) -> list[tuple[str, ...]]:
        return self._declaration_reader.opened_namespaces()

    def uses(self, name: str) -> Iterator[Use]:
        """Every whole-word occurrence, in file order."""
        return map(self.use_at, whole_words(self._syntax.text, name))

    def use_at(self, span: Span) -> Use:
        role, qualifier = self._use_reader.classify(span)
        containers = self._containers_around(span.start) if role < Role.KEYWORD else []
        return Use(span, role, (*containers[0].scope, containers[0].name) if containers else (), qualifier)

    def is_declaration(self, name: Span) -> bool:
        return name in self._name_spans

    @cached_property
    def expressions(self) -> ExpressionReader:
        return self.language.implementation(ExpressionReader)(self._use_reader, self.types)

    @cached_property
    def types(self) -> TypeReader:
        return self.language.implementation(TypeReader)(self.string, self.language)

    def owner_at(self, offset: int) -> tuple[str, ...]:
        """The scope of the type that `self` means at an offset."""
        return next(filter(None, map(_owner, self._containers_around(offset))), ())

    def reach(self, name: Span, start: int) -> Span | None:
        """Where a name that a statement from `start` on declares or imports can be used. A key can be used nowhere."""
        uses = self._use_reader
        node = uses.tree.node_at(name)
        if node and uses.tree.captured(node).keys() & {"key", "name"} and self.language.hoists_locals:
            return None
        blocks = [block for block in regions_around(name, uses.matches(name), "block") if block.start < start]
        return max(blocks, default=Span(0, len(self.string)))

    def is_markup(self, word: Span) -> bool:
        """Whether a word is in the format that embeds the code, such as a component's template."""
        return bool(self.language.file_fence) and word.of(self._syntax.code).isspace()

    def is_key(self, word: Span) -> bool:
        """Whether a word is a key of a literal or a pattern."""
        node = self._use_reader.tree.node_at(word)
        return node is not None and "key" in self._use_reader.tree.captured(node)

    def gives_member(self, name: Span) -> bool:
        """Whether a declared name also gives a value to a member that may be declared elsewhere."""
        return self.string.endswith(".", 0, name.start) or self.is_key(name)

    def mixins(self, name: Span) -> list[WrittenType]:
        """The types that statements in the body of the type declared at `name` take members from."""
        if not self.language.mixin_keywords:
            return []
        owner = next((each for each in self._containers if each.span == name), None)
        pattern = re.compile(rf"(?:^|[{{;])[ \t]*+(?:{self.language.mixin_keywords}) ++([\w:\\, ]++)", re.MULTILINE)
        statements = pattern.finditer(self.string, *owner.extent) if owner else ()
        own = (each for each in statements if self._containers_around(each.start(1))[:1] == [owner])
        items = (item for each in own for item in self.types.parser.items(Span(*each.span(1))))
        return list(filter(None, map(self.types.parser.parse, items)))

    def signature(self, declaration: Declaration) -> str:
        """The head, without body or comments."""
        return DocReader.of(self.language).signature(self.string, self.parts(declaration).head, declaration.kind)

    def doc(self, declaration: Declaration) -> str:
        """The whole doc comment or docstring, without its markers."""
        return DocReader.of(self.language).doc(self.string, self.parts(declaration).head)

    @cached_property
    def summary(self) -> str:
        """The file's own doc comment."""
        first = min((declaration.extent.start for declaration in self.declarations), default=0)
        return DocReader.of(self.language).summary(self.string, first)

    def bases(self, declaration: Declaration) -> list[tuple[str, ...]]:
        """The base types as written, without template arguments."""
        written = self.parts(declaration).bases
        return type_names(written.of(self.string)) if written else []

    def parts(self, declaration: Declaration) -> Parts:
        return self._declaration_reader.declarations()[declaration]

    def _containers_around(self, offset: int) -> list[Declaration]:
        """The namespaces, types and functions that `offset` is in, past their names. The innermost is first."""
        index = bisect_right(self._containers, offset, key=lambda container: container.span.end) - 1
        around = []
        while index >= 0:
            if offset < self._containers[index].extent.end:
                around.append(self._containers[index])
            index = self._parents[index]
        return around

    @cached_property
    def _containers(self) -> list[Declaration]:
        return [
            declaration
            for declaration in self.declarations
            if declaration.kind in _CONTAINERS and declaration.form is not Form.FORWARD
        ]

    @cached_property
    def _parents(self) -> list[int]:
        """For each container, the index of the one around it, or -1."""
        parents: list[int] = []
        for index, container in enumerate(self._containers):
            parent = index - 1
            while parent >= 0 and self._containers[parent].extent.end <= container.extent.start:
                parent = parents[parent]
            parents.append(parent)
        return parents

    @cached_property
    def _by_name(self) -> dict[str, list[Declaration]]:
        by_name: dict[str, list[Declaration]] = {}
        for declaration in self.declarations:
            by_name.setdefault(declaration.name, []).append(declaration)
        return by_name

    @cached_property
    def _name_spans(self) -> frozenset[Span]:
        return frozenset(declaration.span for declaration in self.declarations)

    @cached_property
    def _use_reader(self) -> UseReader:
        default = UseReader if self.language.file("uses.scm") else LexicalUseReader
        own = self.language.implementation(UseReader)
        return (default if own is UseReader else own)(self._syntax, self)


def _owner(container: Declaration) -> tuple[str, ...]:
    """The scope of the type that `self` means inside a declaration."""
    if container.kind in TYPES:
        return (*container.scope, container.name)
    return () if container.kind in (Kind.NAMESPACE, Kind.FUNCTION) else container.scope
