"""Reduces a syntax tree to expressions, by the captures of the language's `uses.scm`.

It reads in two directions. `_expression` goes down, to what a node evaluates to. `_context` goes up, to the value that
the place of a node is given or expects. That types the names in a pattern, the keys of a literal and the parameters
of a callback alike. Both read one step and defer the rest, so only the evaluator recurses.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, whole_words
from kwlsp.source import expressions as e
from kwlsp.source.expressions import ANY_KIND, SCOPES, SELF, Expression, Usage
from kwlsp.source.model import Kind
from kwlsp.source.narrowing import tests_before
from kwlsp.source.syntax import QueryMatch, span_of
from kwlsp.source.types import TypeParameter, TypeReader
from kwlsp.source.uses import Binding, UseReader
from kwlsp.source.written_types import ARRAY, Shape, WrittenType, named

if TYPE_CHECKING:
    from tree_sitter import Node

_FORMS = ("call", "member", "path", "typed", "operator", "function", "record", "tuple", "list", "imported", "same")
_WORD = lazy_regex(r"[@#]*+[^\W\d][\w$]*+[?!]?|\$[\w$]*+")
_PRIMITIVE = lazy_regex(r"""(?P<string>["`])|(?P<char>')|(?P<bool>(?:[tT]rue|[fF]alse)\Z)|(?P<int>-?\d[\w.]*\Z)""")
_KINDS = {
    "any": ANY_KIND,
    "type": SCOPES | {Kind.ENUMERATOR},
    "field": frozenset({Kind.FIELD, Kind.PROPERTY}),
    "method": frozenset({Kind.METHOD}),
    "constant": frozenset({Kind.ENUMERATOR, Kind.FIELD, Kind.CONSTANT}),
}
_MAX_ARMS = 6  # A value that is assigned or returned in more places than this is read from the first ones.
_MAX_WRAPPERS = 8  # nodes around a name, as in `a::b::name<T>`


class ExpressionReader:
    """Reads one file. Where the tree says nothing, as in a macro's body, it follows chains of plain names."""

    def __init__(self, uses: UseReader, types: TypeReader) -> None:
        self.uses = uses
        self.types = types
        self.tree = uses.tree
        self.string = uses.string
        self.language = uses.language
        self._deferred: dict[tuple[str, int], e.Deferred] = {}

    def of_word(self, span: Span) -> Expression:
        """What a word refers to: a `Name`, `Local`, `Member` or `Keyword`, or `Either` of those."""
        node = self.tree.node_at(self.uses.whole_word(span))
        is_word = node and (span_of(node) == span or _WORD.fullmatch(self.text(node)))
        return self._reference(node) if node and is_word else self._chain(span, Usage())

    def value_of(self, name: Span) -> Expression:
        """The value that a declared name is given."""
        node = self.tree.node_at(self.uses.whole_word(name))
        if node and (member := self.tree.captured(node).get("name")) and "member" in member.nodes:
            node = member.nodes["member"]  # as in `self.size = 1`
        return node and e.Either((self.context(node), e.Deferred(partial(self._assigned, node))))

    def result_of(self, name: Span) -> Expression:
        """The value that the function declared at `name` returns."""
        for node in islice(self.tree.ancestors(self.tree.node_at(name)), 4):
            for each in (node, node.named_children[-1]) if node.named_child_count else ():
                if function := self.tree.captured(each).get("function"):
                    return self._returned(function)
        return None

    def self_type(self, place: Span) -> WrittenType | None:
        """The type of `self`, where that is not the declared type around a place."""
        for match in self.uses.matches(place):
            if (region := match.span("self_scope")) and region.holds(place.start):
                unknown = None if "declared" in match.settings else WrittenType(Shape.UNION)
                return self._type(match, "self_type") or unknown
        return None

    def implicit_scope(self, place: Span) -> tuple[str, ...]:
        """The types that a place is inside of, although no declaration around it says so."""
        return ()

    def type_parameters(self, place: Span) -> Iterator[TypeParameter]:
        """Those that are in scope at a place, innermost first."""
        for brackets, where in self.uses.generics_around(place):
            yield from self.types.type_parameters(brackets, list(self.types.parser.tokens(where)))

    def read(self, node: Node | None) -> Expression:
        return self._defer(self._expression, node)

    def context(self, node: Node | None) -> Expression:
        return self._defer(self._context, node)

    def text(self, node: Node) -> str:
        return span_of(node).of(self.string)

    def _defer(self, read: Callable[[Node], Expression], node: Node | None) -> Expression:
        """A node always gives the same object, by which the evaluator knows what it has already worked out."""
        return node and self._deferred.setdefault((read.__name__, node.id), e.Deferred(partial(read, node)))

    def _expression(self, node: Node) -> Expression:
        captured = self.tree.captured(node)
        forms = [form for form in _FORMS if form in captured]
        if forms:
            form = max(forms, key=lambda form: len(captured[form].nodes))
            match = captured[form]
            value = self._of_form(form, node, match)
            value = self._narrowed(value, node) if form == "member" else value
            return e.Wrapped(wrapper, value) if (wrapper := match.settings.get("wrap")) else value
        text = self.string[node.start_byte : min(node.end_byte, node.start_byte + 200)]
        if primitive := _PRIMITIVE.match(text):
            return e.Primitive(primitive.lastgroup or "")
        if node.named_child_count == 1 and span_of(node.named_children[0]) == span_of(node):
            return self.read(node.named_children[0])
        if not _WORD.fullmatch(text):
            return None
        return self._narrowed(self._word(span_of(node), self._usage(node, node)), node)

    def _of_form(self, form: str, node: Node, match: QueryMatch) -> Expression:
        nodes = match.nodes
        match form:
            case "call":
                call = self._call(match)
                is_super = "callee" in nodes and self.text(nodes["callee"]) == self.language.super_name
                return e.Super() if is_super else call
            case "member" | "path":
                return self._reference(self._last_name(node))
            case "typed":
                return e.Typed(self._type(match))
            case "operator":
                return e.Operator(self.read(nodes.get("object")), match.settings.get("methods") or "")
            case "function":
                listed = match.span("parameters")
                is_listed = listed and self.string.startswith(("(", "|"), listed.start)
                parameters = self.types.parameters(_inside(listed)) if listed and is_listed else ()
                return e.Lambda(tuple(each.type for each in parameters), e.Deferred(partial(self._returned, match)))
            case "record":
                return self._record(node)
            case "imported":
                return e.Imported(self.text(nodes["module"]))
            case "same":
                matches = (each.nodes for each in self.tree.rooted(node) if each.nodes.keys() == nodes.keys())
                operands = [
                    each[name] for each in islice(matches, _MAX_ARMS) for name in ("object", "other") if name in each
                ]
                return e.Either(tuple(map(self.read, operands or _parts(node)[-1:])))
        items = tuple(map(self.read, _parts(node)[: 2 * _MAX_ARMS]))
        return items[0] if len(items) == 1 and span_of(node) == span_of(_parts(node)[0]) else e.TupleLiteral(items)

    def _reference(self, word: Node) -> Expression:
        captured, name = self.tree.captured(word), self._spelling(self.text(word))
        if (keyword := captured.get("keyword")) and (argument := self._context(keyword.nodes["same"])):
            return e.Keyword(argument.call, name) if isinstance(argument, e.Expected) else None
        if field := captured.get("field_name"):  # The outline lacks the fields of a type that has no name.
            record = WrittenType(Shape.RECORD, body=span_of(field.nodes["field_declaration"]))
            return e.Member(e.Typed(record), name)
        if key := captured.get("key"):
            usage = Usage(_KINDS.get(key.settings.get("kinds") or "", ANY_KIND))
            plain = self._word(span_of(word), usage if "case" in key.settings else Usage())
            member = e.Member(self._entry_owner(key), name, usage, plain if "mapping" in key.settings else None)
            return e.Either((member, plain)) if key.nodes.get("keyed") == word or "case" in key.settings else member
        whole, member_match = word, None
        for _ in range(_MAX_WRAPPERS):
            match = self.tree.captured(whole).get("name")
            if member_match or not match:
                break
            whole = next(match.nodes[form] for form in _FORMS if form in match.nodes)
            member_match = match if "object" in match.nodes else None
        usage = self._usage(word, whole)
        if member_match is None or self._is_path(member_match.nodes["object"], word):
            return self._chain(span_of(word), usage)
        owner = member_match.nodes["object"]
        return self._member(self.read(owner), name, usage, self.string[owner.end_byte : word.start_byte])

    def _is_path(self, owner: Node, word: Node) -> bool:
        """Whether `a.b.word` may start with a module, so that it must be looked up as a whole."""
        accesses = self.uses.accesses(span_of(word)) if self.language.dot_follows_modules else []
        if not accesses or accesses[0].operand.start != owner.start_byte or "<" in self.text(owner):
            return False
        return isinstance(self._word(accesses[0].operand, Usage()), e.Name) and not self._narrowed(None, owner)

    def _chain(self, span: Span, usage: Usage) -> Expression:
        """Read the names before a word from the text."""
        accesses = self.uses.accesses(span)
        if not accesses:
            return self._word(span, usage)
        words = [self._spelling(each.of(self.string)) for each in (*(each.operand for each in accesses), span)]
        is_scoped = all(access.operator == "::" for access in accesses)
        if not words[0]:
            is_absolute = is_scoped and self.string[accesses[0].at - 2] not in ">)"
            return e.Name(tuple(words[1:]), usage._replace(is_absolute=True), span.start) if is_absolute else None
        is_scope = accesses[0].operator == "::" and self.language.has_scope_operator
        value = self._word(accesses[0].operand, Usage(SCOPES if is_scope else ANY_KIND))
        if isinstance(value, e.Name) and (is_scoped or self.language.dot_follows_modules):
            return e.Name((*value.parts, *words[1:]), usage, span.start)
        for access, word in zip(accesses, words[1:], strict=True):
            value = self._member(value, word, usage if access is accesses[-1] else Usage(), access.operator)
        return value

    def _member(self, owner: Expression, name: str, usage: Usage, operator: str) -> Expression:
        if name.isdecimal():
            return e.TupleElement(owner, int(name[:3]))
        is_arrow = self.language.arrow and "->" in operator
        return e.Member(e.Operator(owner, self.language.arrow) if is_arrow else owner, name, usage)

    def _word(self, span: Span, usage: Usage) -> Expression:
        word, language = span.of(self.string), self.language
        is_module = language.has_scope_operator and word.islower() and self.string.startswith("::", span.end)
        # Rust's `self::` starts a path, and a Python function outside any class may call a parameter `self`.
        is_parameter = (
            word in language.self_names
            and not self.uses.outline.owner_at(span.start)
            and self.uses.bindings(word, span)
        )
        if word in language.self_names and not is_module and not is_parameter:
            is_type = word in language.self_types and word != language.self_names[0]
            return e.Name((SELF,), usage) if is_type else e.Typed(named(SELF))
        if word == language.super_name:
            return e.Super()
        sees_locals = usage.kinds != _KINDS["type"] and (usage.arguments is None or language.calls_see_locals)
        if sees_locals and usage.kinds != SCOPES and (bindings := self.uses.bindings(word, span)):
            values = (e.Deferred(partial(self._of_binding, each, word)) for each in bindings[:_MAX_ARMS])
            return e.Local(Span(bindings[0].at, bindings[0].at + len(word)), e.Either(tuple(values)))
        if word in language.implicit_parameters and (
            function := self._function_around(self.tree.node_at(span), without="parameters")
        ):
            position = language.implicit_parameters.index(word)
            return e.Local(span, self._parameter(function, position))
        return e.Name((self._spelling(word),), usage, span.start)

    def _of_binding(self, binding: Binding, word: str) -> Expression:
        node = self.tree.node_at(Span(binding.at, binding.at + len(word)))
        is_given_later = node and not binding.type and not binding.value and "declared" in self.tree.captured(node)
        return self._assigned(node, binding.region) if node and is_given_later else self.context(node)

    def _assigned(self, target: Node, region: Span | None = None) -> Expression:
        """The values that later statements assign to a name or a path."""
        own = next(filter(None, map(self.tree.captured(target).get, ("local", "target"))), None)
        if own and "type" in own.nodes:
            return None
        spans = whole_words(self.string, self.text(target), target.end_byte, region.end if region else None)
        nodes = (self.tree.node_at(span) for span in spans if self.string.startswith((" = ", ": "), span.end))
        targets = (
            node for node in islice(nodes, _MAX_ARMS) if node and self.tree.captured(node).keys() & {"local", "target"}
        )
        is_shared = region or "member" in self.tree.captured(target)
        values = tuple(map(self.context, targets)) if is_shared else ()
        return e.Either(values) if values else None

    def _usage(self, word: Node, whole: Node) -> Usage:
        """How a name is used: as a callee, a type or a value. `whole` is the name with its operand or qualifier."""
        language, captured = self.language, self.tree.captured(whole)
        after = self.string[whole.end_byte : whole.end_byte + 3]
        if language.marks_macros and after.startswith("!") and not after.startswith("!="):
            return Usage(frozenset({Kind.MACRO}))
        if language.has_scope_operator and after.startswith("::") and after != "::<":
            return Usage(SCOPES | {Kind.MACRO} if language.has_includes else SCOPES)
        call = captured.get("callee") or (captured.get("call") if whole != word else None)
        arguments = self._arguments(call) if call else None
        marked = self.tree.captured(word).get("word") or captured.get("word")
        if marked:
            return Usage(_KINDS[marked.settings["kinds"] or ""], arguments)
        if not language.separates_methods:
            return Usage(arguments=arguments)
        if call:
            return Usage(ANY_KIND - {Kind.FIELD, Kind.NAMESPACE, Kind.MACRO}, arguments)
        return Usage(ANY_KIND - {Kind.METHOD}) if "member" in captured or not language.calls_see_locals else Usage()

    def _call(self, match: QueryMatch) -> e.Call:
        callee = match.nodes.get("callee")
        listed = match.span("type_arguments")
        for path in self._paths(callee) if callee else ():
            listed = listed or path.span("type_arguments")
        items = self.types.parser.items(_inside(listed)) if listed else []
        function = self.read(callee) if callee else self._defer(self._reference, self._last_name(match.nodes["name"]))
        return e.Call(function, self._arguments(match), tuple(map(self.types.parser.parse, items)))

    def _arguments(self, call: QueryMatch) -> tuple[e.Argument, ...]:
        arguments = []
        for node in _parts(call.nodes["arguments"]) if "arguments" in call.nodes else ():
            match = self.tree.captured(node).get("same") if node.named_child_count == 2 else None
            keyword = match.nodes.get("keyword") if match else None
            arguments.append(e.Argument(self.read(node), self.text(keyword) if keyword else ""))
        if trailing := call.nodes.get("trailing"):
            arguments.append(e.Argument(self.read(trailing), e.TRAILING))
        return tuple(arguments)

    def _record(self, literal: Node) -> e.RecordLiteral:
        fields, spread = {}, []
        for node in _parts(literal):
            captured = self.tree.captured(node)
            if entry := captured.get("entry"):
                key, value = entry.nodes["key"], entry.nodes.get("keyed")
                is_getter = value == node and self.string.startswith("get ", node.start_byte)
                fields[self.text(key).strip("'\"")] = (
                    span_of(key),
                    span_of(node),
                    e.Call(self.read(value)) if is_getter else self.read(value),
                )
            else:
                spread.append(self.read(node))
        return e.RecordLiteral(fields, tuple(reversed(spread)))

    def _returned(self, function: QueryMatch) -> Expression:
        if "result" in function.nodes:
            return e.Typed(self._type(function, "result"))
        body, whole = function.nodes.get("body"), function.nodes["function"]
        words = (self.tree.node_at(span) for span in whole_words(self.string, "return", *span_of(body or whole)))
        statements = (
            self.tree.captured(parent).get("return") for word in words if word and (parent := self.tree.parent(word))
        )
        own = (each for each in statements if each and self._function_around(each.nodes["return"]) == function)
        value = e.Either((self.read(body), *(self.read(each.nodes["object"]) for each in islice(own, _MAX_ARMS))))
        wrapper = self.language.async_type if self.string.startswith("async", whole.start_byte) else ""
        return e.Wrapped(wrapper, e.Operator(value, "__await?")) if wrapper else value

    def _narrowed(self, value: Expression, node: Node) -> Expression:
        region = (
            self.uses.outermost_region(span_of(node), self.uses.matches(span_of(node)))
            if self.language.narrows
            else None
        )
        if region is None or node.end_byte - node.start_byte > 80:
            return value
        start = value.binding.start if isinstance(value, e.Local) else region.start
        for test, has_passed in tests_before(self.tree, self.string, node, start):
            nodes = test.nodes
            field = (
                (self.text(nodes["field"]), self.text(nodes["constant"]))
                if nodes.keys() >= {"field", "constant"}
                else None
            )
            value = e.Narrowed(value, has_passed, self._type(test), self.read(nodes.get("guard")), field)
        return value

    def _context(self, node: Node) -> Expression:
        captured = self.tree.captured(node)
        if (binder := captured.get("local") or captured.get("target")) and (value := self._bound(binder)):
            return value
        if assignment := captured.get("value"):
            return self._expected_of(assignment)
        if entry := captured.get("keyed"):
            kinds = _KINDS.get(entry.settings.get("kinds") or "", ANY_KIND)
            return e.Member(self._entry_owner(entry), self.text(entry.nodes["key"]).strip("'\""), Usage(kinds))
        if call := captured.get("trailing"):
            return e.Expected(lowered := self._call(call), len(lowered.arguments) - 1)
        operation = captured.get("object") or captured.get("other")
        if operation and "typed" in operation.nodes:
            return e.Typed(self._type(operation))
        if operation and "same" in operation.nodes and "keyword" not in operation.nodes:
            return self._outer_context(operation)
        if function := captured.get("body") or (
            self._function_around(node) if operation and "return" in operation.nodes else None
        ):
            stated = e.Typed(self._type(function, "result")) if "result" in function.nodes else None
            return e.Operator(stated or e.Call(self.context(function.nodes["function"])), "__await?")
        return self._context_in_parent(node)

    def _expected_of(self, assignment: QueryMatch) -> Expression:
        """The type that an assignment's target is known to have."""
        target = assignment.nodes.get("local") or assignment.nodes.get("target")
        if "assigns" in assignment.settings:
            return self.read(target)
        if not target or not (written := self._type(assignment)):
            return None
        declarator = self.tree.captured(target).get("same")
        wrapper = declarator.settings.get("declares") if declarator else None
        return e.Typed(named(wrapper, written) if wrapper else written)

    def _context_in_parent(self, node: Node) -> Expression:
        parent = self.tree.parent(node)
        if parent is None:
            return None
        around, parts = self.tree.captured(parent), _parts(parent)
        if variant := around.get("variant"):
            parts = [part for part in parts if part.start_byte >= variant.nodes["type"].end_byte]
        position = parts.index(node) if node in parts and "list" not in around else 0
        if function := around.get("parameters"):
            return self._parameter(function, position)
        if function := self.tree.captured(node).get("parameters"):
            return self._parameter(function, 0)
        if call := around.get("arguments"):
            return e.Expected(self._call(call), position)
        if variant or "tuple" in around:
            return e.TupleElement(self._contents(parent), position)
        if "list" in around:
            return e.Operator(self.context(parent), self.language.iteration)
        if (same := around.get("same")) and ("object" not in same.nodes or "keyword" in same.nodes):
            return self._outer_context(same)
        return self.context(parent) if span_of(parent) == span_of(node) else None

    def _outer_context(self, same: QueryMatch) -> Expression:
        value, wrapper = self.context(same.nodes["same"]), same.settings.get("declares")
        return e.Wrapped(wrapper, value) if wrapper else value

    def _bound(self, binder: QueryMatch) -> Expression:
        """The value that a statement or a parameter gives to its pattern."""
        if written := self._type(binder):
            return e.Wrapped(ARRAY, e.Typed(written)) if "variadic" in binder.settings else e.Typed(written)
        if "type" in binder.nodes and not self.types.is_inferred(named(self.text(binder.nodes["type"]))):
            return e.Typed(None)
        value = self.read(binder.nodes.get("value") or binder.nodes.get("iterable"))
        methods = binder.settings.get("methods") or (self.language.iteration if "iterable" in binder.nodes else "")
        return e.Operator(value, methods) if methods else value

    def _parameter(self, function: QueryMatch, position: int) -> Expression:
        call = e.Call(self.context(function.nodes["function"]), (e.Argument(None),) * (position + 1))
        return e.Expected(call, position)

    def _entry_owner(self, entry: QueryMatch) -> Expression:
        if owner := entry.nodes.get("owner"):
            return self.read(owner)
        node = entry.nodes["entry"]
        if "implicit" in entry.settings:  # as in Swift's `.north`, which is a member of the type that is expected
            return self.context(node)
        around = islice(self.tree.ancestors(node), 1, None)
        container = next((each for each in around if span_of(each) != span_of(node)), None)
        return container and self._contents(container)

    def _contents(self, container: Node) -> Expression:
        """The value whose parts the children of a pattern or a literal stand for."""
        captured = self.tree.captured(container)
        if variant := captured.get("variant"):
            return e.Narrowed(self.context(container), True, self._type(variant))
        if element := captured.get("element"):
            component = self.read(element.nodes["component"])
            call = e.Call(component, (e.Argument(None),))
            return e.Either((e.Expected(call, 0), e.Member(component, element.settings.get("member") or "")))
        return self.context(container)

    def _function_around(self, node: Node | None, without: str = "") -> QueryMatch | None:
        functions = (self.tree.captured(each).get("function") for each in islice(self.tree.ancestors(node), 1, None))
        return next((each for each in functions if each and without not in each.nodes), None)

    def _last_name(self, node: Node) -> Node:
        return next((path.nodes["name"] for path in reversed(self._paths(node))), node)

    def _paths(self, node: Node) -> list[QueryMatch]:
        """The matches that lead from a member or a qualified name down to its last word."""
        paths: list[QueryMatch] = []
        for _ in range(_MAX_WRAPPERS):
            captured = self.tree.captured(node)
            if not (path := captured.get("member") or captured.get("path")):
                break
            paths.append(path)
            node = path.nodes["name"]
        return paths

    def _type(self, match: QueryMatch, capture: str = "type") -> WrittenType | None:
        span = match.span(capture)
        tokens = list(self.types.parser.tokens(span)) if span else []
        written = self.types.parser.parse(tokens[1:] if tokens and tokens[0].text in (":", "->") else tokens)
        return None if self.types.is_inferred(written) else written

    def _spelling(self, word: str) -> str:
        """A name as its declaration has it, which is without a sigil."""
        match = re.search(self.language.name_pattern, word) if self.language.name_pattern else None
        return match[0] if match else word


def _parts(node: Node) -> list[Node]:
    return [child for child in node.children if (child.is_named or child.type == "_") and not child.is_extra]


def _inside(brackets: Span) -> Span:
    return Span(brackets.start + 1, brackets.end - 1)
