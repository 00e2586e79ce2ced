"""One source file, read only as far as each question needs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from importlib import import_module
from operator import attrgetter

from kwlsp.base.text import Span, whole_words
from kwlsp.source import c_text, docs, syntax
from kwlsp.source.chains import type_names
from kwlsp.source.declarations import CALLABLES, Parts, declared
from kwlsp.source.imports import imported
from kwlsp.source.languages import Language
from kwlsp.source.model import TYPES, Declaration, Form, Import, Kind, Use
from kwlsp.source.syntax import Tree, to_ascii
from kwlsp.source.uses import Context, Reading

_CONTAINERS = CALLABLES | TYPES - {Kind.ALIAS} | {Kind.NAMESPACE}
_DEFINE = re.compile(r"define\b")
_USING_NAMESPACE = re.compile(r"using\s++namespace\s++(?:::)?(\w++(?:::\w++)*+)\s*+;")


class Source:
    def __init__(self, string: str, language: Language) -> None:
        self.string = string
        self.language = language

    @cached_property
    def declarations(self) -> list[Declaration]:
        """In file order."""
        return sorted(self._outline[0], key=attrgetter("span"))

    def named(self, name: str) -> list[Declaration]:
        """An operator is the same with or without spaces."""
        return self._by_name.get(name) or self._by_name.get(name.replace(" ", ""), [])

    @cached_property
    def imports(self) -> list[Import]:
        return c_text.includes(self.string) if self.language.family == "c" else self._outline[1]

    @cached_property
    def opened(self) -> list[tuple[str, ...]]:
        """The namespaces that `using namespace` names."""
        if self.language.family != "c" or "using namespace" not in self.string:
            return []
        paths = _USING_NAMESPACE.findall(c_text.without_prose(self.string))
        return [tuple(path.split("::")) for path in dict.fromkeys(paths)]

    def uses(self, name: str) -> Iterator[Use]:
        """Every whole-word occurrence, in file order."""
        return map(self.use_at, whole_words(self.string, name))

    def use_at(self, span: Span) -> Use:
        around = self._around(span.start)
        scope = (*around[0].scope, around[0].name) if around else ()
        owner = next(filter(None, map(_owner, around)), ())
        context = Context(owner, self._name_spans.__contains__, partial(self._written_type, owner))
        role, qualifier = self._reading.meaning(span, context)
        return Use(span, role, scope, qualifier)

    def signature(self, declaration: Declaration) -> str:
        """The head, without body or comments."""
        return docs.signature(self.string, self.parts(declaration).head, declaration, self.language)

    def doc(self, declaration: Declaration) -> str:
        """The whole doc comment or docstring, without its markers."""
        return docs.doc(self.string, self.parts(declaration).head, self.language)

    @cached_property
    def summary(self) -> str:
        """The file's own doc comment."""
        first = min((declaration.extent.start for declaration in self.declarations), default=0)
        return docs.summary(self.string, self.language, first)

    def bases(self, declaration: Declaration) -> list[tuple[str, ...]]:
        """The base types as written, without template arguments."""
        written = self.parts(declaration).bases
        return type_names(written.of(self.string)) if written else []

    def parts(self, declaration: Declaration) -> Parts:
        return self._outline[0].get(declaration) or Parts(declaration.extent)

    def _written_type(self, owner: tuple[str, ...], name: str) -> str:
        for declaration in self.named(name):
            in_reach = declaration.scope == owner if declaration.kind is Kind.FIELD else not declaration.scope
            if in_reach and (written := self.parts(declaration).type):
                return written.of(self.string) + "*" * ("*" in self.string[written.end : declaration.span.start])
        return ""

    def _around(self, offset: int) -> list[Declaration]:
        """The namespaces, types and functions that `offset` is in, past their names. Innermost first."""
        containers, parents = self._containers
        at = bisect_right(containers, offset, key=lambda container: container.span.end) - 1
        found = []
        while at >= 0:
            if offset < containers[at].extent.end:
                found.append(containers[at])
            at = parents[at]
        return found

    @cached_property
    def _containers(self) -> tuple[list[Declaration], list[int]]:
        """Those in file order, and for each the index of the one around it."""
        containers = [one for one in self.declarations if one.kind in _CONTAINERS and one.form is not Form.FORWARD]
        parents: list[int] = []
        for index, container in enumerate(containers):
            parent = index - 1
            while parent >= 0 and containers[parent].extent.end <= container.extent.start:
                parent = parents[parent]
            parents.append(parent)
        return containers, parents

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
    def _outline(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        """The declarations and imports. The tree is not kept: it is many times the size of the text."""
        string, language = self.string, self.language
        if len(string) > syntax.MAX_CHARACTERS:
            return {}, []
        whole = to_ascii(string)
        code = import_module(f"kwlsp.source.{language.outline}").outline(whole) if language.outline else whole
        matches = Tree(code, language).matches("declarations")
        found = dict(declared(matches, string, code, language))
        if language.family == "c" and _DEFINE.search(whole):
            found |= {macro: Parts(macro.extent) for macro, _ in c_text.macros(c_text.without_prose(whole), string)}
        return found, imported(matches, string, language)

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.string, to_ascii(self.string), self.language)


def _owner(container: Declaration) -> tuple[str, ...]:
    """The scope of the type that `self` means inside a declaration."""
    if container.kind in TYPES:
        return (*container.scope, container.name)
    return () if container.kind in (Kind.NAMESPACE, Kind.FUNCTION) else container.scope
