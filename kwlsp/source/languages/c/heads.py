"""The head of a C or C++ statement: which word is its name, which its type, and which are macros.

Macros are known by their shape and place, never by name. A declaration has one type, so the other words before its
name are macros. A call with no type before it is a macro too, unless it is a constructor.
"""

import re
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from kwlsp.base.text import Span

_NAME = r"(?:operator\b\s*+(?:\(\s*+\))?[^(]*+|~?[\w$]++(?:\s*+<\s*+>)?)"
_TOKEN = re.compile(
    rf"\s*+(((?:::)?{_NAME}(?:::\s*+(?:template\s++)?{_NAME})*+(?:::\*)?)(\s*+\([\s0]*+\))?|\"\s*+\"|\S)"
)
_MACRO_SHAPE = re.compile(r"[A-Z0-9_]{3,}$|__|alignas$|\w*?(?:[A-Z0-9]{2}_|_[A-Z]{3})")
_UPPER_CASE = re.compile(r"[A-Z0-9_]+$|[A-Z0-9]+_(?:DECLARE|DEFINE)_")
_SPECIAL_MEMBER = re.compile(
    r"(?:.*::\s*)?(?:~|operator\s+(?!new|delete)[\w:])|(?:.*::)?(\w+)(?:\s*<\s*>)?::\s*\1$", re.DOTALL
)

_CLASS_KEYS = frozenset({"class", "struct", "union", "enum", "namespace"})
_BUILT_IN = frozenset({"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"})
_SPECIFIERS = frozenset({
    "static", "inline", "const", "constexpr", "consteval", "constinit", "volatile", "extern", "virtual", "explicit",
    "friend", "typedef", "mutable", "using", "thread_local", "template<", "concept",
})  # fmt: skip
_IGNORED_KEYWORDS = frozenset({
    "typename", "final", "override", "noexcept", "throw", "requires", "register", "export", "asm", "static_assert",
})  # fmt: skip
# Without its `<>`, `template` only instantiates.
_NO_DECLARATION = frozenset({"template", "if", "else", "for", "while", "switch", "return", "catch"})
_KEYWORDS = _CLASS_KEYS | _SPECIFIERS | _IGNORED_KEYWORDS
_TYPE_OPERATORS = frozenset({"decltype", "typeof", "__typeof__", "__typeof", "_Atomic"})


class HeadShape(Enum):
    NOTHING = auto()  # declares nothing
    CONTAINER = auto()
    ENUM = auto()
    FUNCTION = auto()
    VALUE = auto()  # a variable, an alias or a forward declaration


class _Likeness(IntEnum):
    """How much a word looks like a macro."""

    PLAIN = 0
    EITHER = 1  # `__wur` or `SSL_new`
    MACRO = 2  # `API`


class Head(NamedTuple):
    shape: HeadShape
    name: str = ""  # of a container
    end: int = 0  # where the name ends, with its parameter list
    macros: Sequence[Span] = ()  # The parser is never shown these.
    extras: Sequence[Span] = ()  # These are valid code, but the outline leaves them out.
    stand_in: Span | None = None  # A type that is written as a call gets a plain name in the outline.


class _HeadWord(NamedTuple):
    text: str
    span: Span
    called: bool  # Parentheses follow it.
    has_literal: bool  # They start with a literal, so they hold no parameters.


def read_head(head: str, owner: str, braced: bool) -> Head:
    """Read a head whose brackets have been emptied.

    `owner` is the name of the type that it is in, and `braced` says whether a `{` follows it.
    """
    all_words, punctuation, stop = _words(head)
    texts = {word.text for word in all_words}
    words = [word for word in all_words if word.text not in _KEYWORDS]
    ignored = [word.span for word in all_words if word.text in _IGNORED_KEYWORDS]
    keys = [word for word in all_words if word.text in _CLASS_KEYS]
    if texts & _NO_DECLARATION or ("friend" in texts and not braced):
        return Head(HeadShape.NOTHING)
    name = _function(words, owner)
    key = keys[0] if keys else None
    if key and not name and (braced or not (punctuation or texts & {"typedef", "using", "extern"})):
        type_head = _type([word for word in words if word.span > key.span], key, braced)
        if type_head:
            macros = [word.span for word in words if word.span.end != type_head.end]
            return type_head._replace(macros=macros, extras=ignored + punctuation)
    name = name or _last_name(words)
    if name is None or "using" in texts or "concept" in texts:
        macros = [word.span for word in words if word is not name]
        return Head(HeadShape.VALUE, "", name.span.end, macros) if name and stop == "=" else Head(HeadShape.NOTHING)
    is_special_member = name.called and _is_special_member(name, owner)
    types = [] if is_special_member else _types([word for word in words if word.span < name.span])
    if not (is_special_member or (types and not _is_invocation(name, types[0]))):
        return Head(HeadShape.NOTHING, macros=[word.span for word in words])
    others = [word for word in words if word is not name and word not in types]
    macros = [word.span for word in others if word.span < name.span or _macro_likeness(word.text)]
    extras = ignored + [word.span for word in keys]
    extras += [mark for mark in punctuation if mark < (types or [name])[0].span]
    stand_in = types[0].span if types and types[0].called else None
    return Head(HeadShape.FUNCTION if name.called else HeadShape.VALUE, "", name.span.end, macros, extras, stand_in)


def _words(head: str) -> tuple[list[_HeadWord], list[Span], str]:
    """The words up to a value or a base clause, the punctuation between them, and the character that ends them."""
    words: list[_HeadWord] = []
    punctuation: list[Span] = []
    at = 0
    while token := _TOKEN.match(head, at):
        at = token.end()
        whole, text, call = token.groups()
        if text:
            text = "template<" if text.startswith(("template<", "template <")) else text
            words.append(_HeadWord(text, Span._make(token.span(1)), bool(call), "0" in (call or "")))
        elif whole in "=:,[(-":
            return words, punctuation, whole
        elif whole[0] != '"':
            punctuation.append(Span(at - 1, at))
    return words, punctuation, ""


def _function(words: list[_HeadWord], owner: str) -> _HeadWord | None:
    """A function's name is the first call after a type. One that may be a macro counts if no plain word follows."""
    best = None
    for index, word in enumerate(words):
        likeness = _macro_likeness(word.text)
        if word.has_literal and words[-1].called and word is not words[-1]:  # as in `void printflike(1, 2) say(...)`
            continue
        if word.called and word.text not in _TYPE_OPERATORS:
            if _is_special_member(word, owner) or (index and not likeness):
                return word
            best = best or (word if index and likeness is _Likeness.EITHER else None)
        elif not likeness:
            best = None
    return best


def _type(words: list[_HeadWord], key: _HeadWord, braced: bool) -> Head | None:
    """The type that `class API Name FINAL` declares, or None for a variable such as `struct stat status`."""
    names = [word for word in words if not word.called]
    shape = HeadShape.VALUE
    if braced:
        shape = HeadShape.ENUM if key.text == "enum" else HeadShape.CONTAINER
    if not names:
        return Head(shape, "", key.span.end) if braced else None
    name = min(reversed(names), key=lambda word: _macro_likeness(word.text))
    if len(names) > 1 and key.text in ("struct", "union", "enum"):
        before, last = names[-2].text, names[-1].text
        if braced:
            is_variable = not _macro_likeness(before) and not _macro_likeness(last)
        else:
            is_variable = not (_macro_likeness(before) and last[0].isupper())
        if is_variable:
            return None
    return Head(shape, name.text.rpartition(":")[2].partition("<")[0].strip(), name.span.end)


def _last_name(words: list[_HeadWord]) -> _HeadWord | None:
    """The last word, but for annotations as in `int count GUARDED_BY(lock)`."""
    for index in reversed(range(len(words))):
        word, before = words[index], words[index - 1]
        is_annotation = _macro_likeness(word.text) and (word.called or before.called or word.text.startswith("__"))
        follows_name = (
            index > 1 and before.text not in _BUILT_IN and _macro_likeness(words[index - 2].text) < _Likeness.MACRO
        )
        if not (is_annotation and follows_name):
            return None if word.text in _BUILT_IN else word
    return None


def _types(words: list[_HeadWord]) -> list[_HeadWord]:
    """Which of the words before a name are its type: the built-in ones, else the last that is least like a macro."""
    if len(words) < 2:
        return words
    if built_in := [word for word in words if word.text in _BUILT_IN]:
        return built_in
    return [min(reversed(words), key=_unlikeliness_as_type)]


def _unlikeliness_as_type(word: _HeadWord) -> int:
    is_call = word.called and word.text != "decltype"
    return _macro_likeness(word.text) + is_call


def _is_invocation(name: _HeadWord, written_type: _HeadWord) -> bool:
    """Whether both are macros, as in `EXPORT DECLARE_STUB(f)`."""
    return name.called and _macro_likeness(written_type.text) > _Likeness.PLAIN and bool(_UPPER_CASE.match(name.text))


def _is_special_member(word: _HeadWord, owner: str) -> bool:
    """Whether a word names a constructor, a destructor or a conversion, which have no type before them."""
    text = word.text
    return text.partition("<")[0] == owner or (not text.isidentifier() and bool(_SPECIAL_MEMBER.match(text)))


@lru_cache(maxsize=4096)
def _macro_likeness(word: str) -> _Likeness:
    if not (word.isidentifier() and _MACRO_SHAPE.match(word)):
        return _Likeness.PLAIN
    return _Likeness.MACRO if word.isupper() or word == "alignas" else _Likeness.EITHER
