"""One source file, in any language. It is read only as far as each question needs."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from kwlsp.base.text import Span, whole_words
from kwlsp.source.chains import type_names
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.docs import DocReader
from kwlsp.source.expressions import Expression, ExpressionReader
from kwlsp.source.language import Language
from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import CALLABLES, TYPES, Declaration, Form, Import, Kind, Parts, Use
from kwlsp.source.syntax import Syntax
from kwlsp.source.types import TypeReader
from kwlsp.source.uses import Surroundings, UseReader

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
    def opened_namespaces(self) -> list[tuple[str, ...]]:
        return self._declaration_reader.opened_namespaces()

    def uses(self, name: str) -> Iterator[Use]:
        """Every whole-word occurrence, in file order."""
        return map(self.use_at, whole_words(self._syntax.text, name))

    def use_at(self, span: Span) -> Use:
        containers = self._containers_around(span.start)
        scope = (*containers[0].scope, containers[0].name) if containers else ()
        role, qualifier = self._use_reader.classify(span, self._surroundings(span))
        return Use(span, role, scope, qualifier)

    def expression(self, word: Span) -> Expression:
        """The steps that lead to a word, such as those of `a.b().word`."""
        return self._expression_reader(word).of_word(word)

    def value(self, name: Span) -> Expression:
        """The value that a declared name is given, or that it returns."""
        return self._expression_reader(name).value_of(name)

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

    def _surroundings(self, span: Span) -> Surroundings:
        owner = next(filter(None, map(_owner, self._containers_around(span.start))), ())
        return Surroundings(owner, self._name_spans.__contains__)

    def _expression_reader(self, span: Span) -> ExpressionReader:
        types = self.language.implementation(TypeReader)(self.string, self.language)
        return self.language.implementation(ExpressionReader)(self._use_reader, types, self._surroundings(span))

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
        return (default if own is UseReader else own)(self._syntax)


def _owner(container: Declaration) -> tuple[str, ...]:
    """The scope of the type that `self` means inside a declaration."""
    if container.kind in TYPES:
        return (*container.scope, container.name)
    return () if container.kind in (Kind.NAMESPACE, Kind.FUNCTION) else container.scope
