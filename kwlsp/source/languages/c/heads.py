"""The head of a C or C++ statement: which word is its name, which its type, and which are macros.

Macros are known by their shape and place, never by name. A declaration has one type, so other words before its name
are macros; and a call with no type before it is one too, unless it is a constructor.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from kwlsp.base.text import Span

_NAME = r"(?:operator\b\s*+(?:\(\s*+\))?[^(]*+|~?[\w$]++(?:\s*+<\s*+>)?)"
_TOKEN = re.compile(
    rf"\s*+(((?:::)?{_NAME}(?:::\s*+(?:template\s++)?{_NAME})*+(?:::\*)?)(\s*+\([\s0]*+\))?|\"\s*+\"|\S)"
)
_MACRO_SHAPE = re.compile(r"[A-Z0-9_]{3,}$|__|alignas$|\w*?(?:[A-Z0-9]{2}_|_[A-Z]{3})")
_SHOUTED = re.compile(r"[A-Z0-9_]+$|[A-Z0-9]+_(?:DECLARE|DEFINE)_")
_STRUCTOR = re.compile(
    r"(?:.*::\s*)?(?:~|operator\s+(?!new|delete)[\w:])|(?:.*::)?(\w+)(?:\s*<\s*>)?::\s*\1$", re.DOTALL
)

_KEYS = frozenset({"class", "struct", "union", "enum", "namespace"})
_BUILT_IN = frozenset({"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"})
_SPECIFIERS = frozenset({
    "static", "inline", "const", "constexpr", "consteval", "constinit", "volatile", "extern", "virtual", "explicit",
    "friend", "typedef", "mutable", "using", "thread_local", "template<", "concept",
})  # fmt: skip
_NOISE = frozenset({
    "typename", "final", "override", "noexcept", "throw", "requires", "register", "export", "asm", "static_assert",
})  # fmt: skip
# Without its `<>`, `template` only instantiates.
_NO_DECLARATION = frozenset({"template", "if", "else", "for", "while", "switch", "return", "catch"})
_KEYWORDS = _KEYS | _SPECIFIERS | _NOISE
_TYPE_OPERATORS = frozenset({"decltype", "typeof", "__typeof__", "__typeof", "_Atomic"})


class Shape(Enum):
    NOTHING = auto()  # declares nothing
    CONTAINER = auto()
    ENUM = auto()
    FUNCTION = auto()
    VALUE = auto()  # a variable, an alias or a forward declaration


class Head(NamedTuple):
    shape: Shape
    name: str = ""  # of a container
    end: int = 0  # where the name ends, with its parameter list
    macros: Sequence[Span] = ()  # what no parser should see
    extras: Sequence[Span] = ()  # what is valid, but in the way of an outline
    stand_in: Span | None = None  # a type that is written as a call


class _Word(NamedTuple):
    text: str
    span: Span
    called: bool


def read_head(head: str, owner: str, braced: bool) -> Head:
    """`head` has empty brackets. `owner` is the type that it is in; `braced`, whether a `{` follows."""
    every, marks, stop = _words(head)
    texts = {word.text for word in every}
    words = every if texts.isdisjoint(_KEYWORDS) else [word for word in every if word.text not in _KEYWORDS]
    noise = [] if texts.isdisjoint(_NOISE) else [word.span for word in every if word.text in _NOISE]
    keys = [] if texts.isdisjoint(_KEYS) else [word for word in every if word.text in _KEYS]
    if texts & _NO_DECLARATION or ("friend" in texts and not braced):
        return Head(Shape.NOTHING)
    name = _function(words, owner)
    key = keys[0] if keys else None
    if key and not name and (braced or not (marks or texts & {"typedef", "using", "extern"})):
        found = _type([word for word in words if word.span > key.span], key, braced)
        if found:
            return found._replace(macros=[w.span for w in words if w.span.end != found.end], extras=noise + marks)
    name = name or _last_name(words)
    if name is None or "using" in texts or "concept" in texts:
        macros = [word.span for word in words if word is not name]
        return Head(Shape.VALUE, "", name.span.end, macros) if name and stop == "=" else Head(Shape.NOTHING)
    is_structor = name.called and _is_structor(name, owner)
    types = [] if is_structor else _types([word for word in words if word.span < name.span])
    if not (is_structor or (types and not _is_invocation(name, types[0]))):
        return Head(Shape.NOTHING, macros=[word.span for word in words])
    macros = [w.span for w in words if w is not name and w not in types and (w.span < name.span or _macro_look(w.text))]
    extras = noise + [word.span for word in keys]
    extras += [mark for mark in marks if mark < (types or [name])[0].span]
    stand_in = types[0].span if types and types[0].called else None
    return Head(Shape.FUNCTION if name.called else Shape.VALUE, "", name.span.end, macros, extras, stand_in)


def _words(head: str) -> tuple[list[_Word], list[Span], str]:
    """The words before a value, a base clause or the like; the marks between them; and what stops them."""
    words: list[_Word] = []
    marks: list[Span] = []
    at = 0
    while token := _TOKEN.match(head, at):
        at = token.end()
        whole, text, call = token.groups()
        if text:
            text = "template<" if text.startswith(("template<", "template <")) else text
            words.append(_Word(text, Span._make(token.span(1)), bool(call)))
        elif whole in "=:,[(-":
            return words, marks, whole
        elif whole[0] != '"':
            marks.append(Span(at - 1, at))
    return words, marks, ""


def _function(words: list[_Word], owner: str) -> _Word | None:
    """The first call after a type. One with a macro's look counts only if no plain word follows it."""
    best = None
    for index, word in enumerate(words):
        look = _macro_look(word.text)
        if word.called and word.text not in _TYPE_OPERATORS:
            if _is_structor(word, owner) or (index and not look):
                return word
            best = best or (word if index and look == 1 else None)
        elif not look:
            best = None
    return best


def _type(words: list[_Word], key: _Word, braced: bool) -> Head | None:
    """What follows the key in `class API Name FINAL`. None where that is a variable, as in `struct stat status`."""
    names = [word for word in words if not word.called]
    shape = Shape.VALUE if not braced else Shape.ENUM if key.text == "enum" else Shape.CONTAINER
    if not names:
        return Head(shape, "", key.span.end) if braced else None
    name = min(reversed(names), key=lambda word: _macro_look(word.text))
    if len(names) > 1 and key.text in ("struct", "union", "enum"):
        is_plain = not _macro_look(names[-2].text) and not _macro_look(names[-1].text)
        if is_plain if braced else not (_macro_look(names[-2].text) and names[-1].text[0].isupper()):
            return None
    return Head(shape, name.text.rpartition(":")[2].partition("<")[0].strip(), name.span.end)


def _last_name(words: list[_Word]) -> _Word | None:
    """The last word, but for annotations as in `int count GUARDED_BY(lock)`."""
    for index in reversed(range(len(words))):
        word, before = words[index], words[index - 1]
        is_annotation = _macro_look(word.text) and (word.called or before.called or word.text.startswith("__"))
        follows_name = index > 1 and before.text not in _BUILT_IN and _macro_look(words[index - 2].text) < 2
        if not (is_annotation and follows_name):
            return None if word.text in _BUILT_IN else word
    return None


def _types(words: list[_Word]) -> list[_Word]:
    if len(words) < 2:
        return words
    if built_in := [word for word in words if word.text in _BUILT_IN]:
        return built_in
    return sorted(words, key=lambda word: -_macro_look(word.text) - (word.called and word.text != "decltype"))[-1:]


def _is_invocation(name: _Word, written_type: _Word) -> bool:
    """Whether both are macros, as in `EXPORT DECLARE_STUB(f)`."""
    return name.called and _macro_look(written_type.text) > 0 and bool(_SHOUTED.match(name.text))


def _is_structor(word: _Word, owner: str) -> bool:
    """A constructor, destructor or conversion: a function with no type before it."""
    text = word.text
    return text.partition("<")[0] == owner or (not text.isidentifier() and bool(_STRUCTOR.match(text)))


@lru_cache(maxsize=4096)
def _macro_look(word: str) -> int:
    """2 for `API`, 1 for `__wur` or `SSL_new`, which may be either, 0 for a plain word."""
    if not (word.isidentifier() and _MACRO_SHAPE.match(word)):
        return 0
    return 2 if word.isupper() or word == "alignas" else 1
