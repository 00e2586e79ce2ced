"""Ranks the results of a symbol search. Every signal and every weight is in this file.

A result's score is its `quality`, which the index works out once, plus its `relevance` to the query. Both are in
points, and a point is about what it is worth to be used by three times as many files.
"""

from enum import IntEnum, auto
from functools import cache
from math import log2
from typing import NamedTuple

from kwlsp.source.model import MEMBERS, NOT_CODE, TYPES, Kind

# These are the kinds of result besides those of declarations. A word is listed by a page, but declared nowhere.
FILE = "file"
WORD = "word"


class Trait:
    """The yes-or-no signals of quality, as bits. An `IntFlag` would be too slow for 200,000 symbols."""

    DOCUMENTED = 1
    EXPORTED = 2  # A public package declares it or passes it on, or an included file has it in an outer namespace.
    PRIVATE = 4  # Its name, its scope or its visibility says so.
    INTERNAL = 8  # Its path says so, and no public package exports it.
    LOCAL = 16  # It is inside a function.
    FORWARD = 32  # It is only ever named, and never defined.
    DEPRECATED = 64
    TEST = 128
    VENDORED = 256
    GENERATED = 512
    TEMPLATE_WORD = 1024  # Pages list the word, but their origins do not have it.
    DECLARED_PRIVATE = 2048  # This stores `Declaration.is_private`. It has no weight of its own.


class Quality(NamedTuple):
    """What is known of a symbol, whatever the query."""

    kind: str
    traits: int = 0
    pages: int = 0  # the keyword files that list its name, whichever symbol they mean
    users: int = 0  # the files that import this very symbol, or write its qualified name
    type_users: int = 0  # the `users` of the type that it is a member of
    file_users: int = 0  # the files that import or include its file
    depth: int = 0  # the parts of its shortest qualifier


class Match(IntEnum):
    """How a name matches a query, best first."""

    EXACT = auto()  # in any letter case
    RESPELLED = auto()  # `data loader` for `DataLoader` or `data_loader`; a file's name without its suffix
    PREFIX = auto()
    INITIALS = auto()  # `bdp` for `BackendDataPtr`
    WORDS = auto()  # Each word of the query starts a word of the name, in any order.
    WORD_STARTS = auto()  # `fake_tm` for `FakeTensorMode`
    TYPO = auto()
    SUBSTRING = auto()
    SUBSEQUENCE = auto()
    DESCRIPTION = auto()  # The query's words are in the doc comment.


class QualifierMatch(IntEnum):
    """How a symbol's place fits the query's qualifiers, best first."""

    RESOLVED = auto()  # The language resolves the qualified name to it.
    ADJACENT = auto()  # Its container ends with the qualifiers, or the query has none.
    IN_CONTAINER = auto()  # They are parts of its container, with gaps.
    IN_PATH = auto()  # They are parts of its path and scope.
    ABBREVIATED = auto()  # They only start such parts.


class Relevance(NamedTuple):
    """How a symbol answers one query. The defaults are the best values."""

    match: Match
    coverage: float = 1.0  # the share of the name that the query accounts for
    is_other_case: bool = False
    is_guess: bool = False  # A separate word was taken for a qualifier, or a file's suffix for a name.
    qualifiers: QualifierMatch = QualifierMatch.ADJACENT
    is_other_separator: bool = False  # The query has `.`, `::` or `/` where the symbol is written with another.
    is_other_kind: bool = False  # The query says `class`, and it is a struct.


# People search for types and functions more often than for members.
_KINDS: dict[str, float] = {
    **dict.fromkeys(Kind, -1.0),
    **dict.fromkeys(TYPES, 0.0),
    **dict.fromkeys(MEMBERS, -3.5),
    **dict.fromkeys(NOT_CODE, -9.0),
    Kind.ALIAS: -1.0,
    Kind.FUNCTION: -0.25,
    Kind.VARIABLE: -3.0,
    Kind.METHOD: -2.5,
    Kind.PROPERTY: -2.5,
    Kind.NAMESPACE: -2.0,
    Kind.CONSTRUCTOR: -4.0,  # Its type has the same name.
    FILE: -2.0,  # What it declares often has the same name.
    WORD: -10.0,
}
_TRAITS = {
    Trait.DOCUMENTED: 1.0,
    Trait.EXPORTED: 1.5,
    Trait.PRIVATE: -1.5,
    Trait.INTERNAL: -1.0,
    Trait.LOCAL: -4.0,
    Trait.FORWARD: -4.0,
    Trait.DEPRECATED: -2.0,
    Trait.TEST: -2.5,
    Trait.VENDORED: -3.0,
    Trait.GENERATED: -0.75,  # Generated code may well be the public interface.
    Trait.TEMPLATE_WORD: -4.0,
}
# Each kind of match has its points, and more for covering the whole name. An exact match is so far ahead that only a
# symbol that the whole project uses can pass one that nobody does.
_MATCHES = {
    Match.EXACT: (16.0, 0.0),
    Match.RESPELLED: (13.0, 0.0),
    Match.PREFIX: (6.5, 2.0),
    Match.INITIALS: (7.0, 0.0),
    Match.WORDS: (5.0, 5.0),
    Match.WORD_STARTS: (4.5, 1.5),
    Match.TYPO: (2.0, 6.0),  # A short name is often one typo from the query by chance, and a long one seldom.
    Match.SUBSTRING: (2.5, 1.5),
    Match.SUBSEQUENCE: (0.5, 1.5),
    Match.DESCRIPTION: (-16.0, 16.0),  # Its coverage is how well the words fit, beside the description that fits best.
}
_QUALIFIER_POINTS = {
    QualifierMatch.RESOLVED: 20.0,
    QualifierMatch.ADJACENT: 0.0,
    QualifierMatch.IN_CONTAINER: -2.0,
    QualifierMatch.IN_PATH: -3.0,
    QualifierMatch.ABBREVIATED: -5.0,
}


def quality(signals: Quality) -> float:
    kind, traits, pages, users, type_users, file_users, depth = signals
    points = _KINDS[kind] + _traits_points(traits) + 0.7 * log2(1 + users)
    # These counts are shared with other symbols, so they get less weight.
    points += 0.2 * log2(1 + type_users) + 0.1 * log2(1 + file_users) + 0.15 * log2(1 + pages)
    return points - 0.25 * min(depth, 6)


def relevance(signals: Relevance) -> float:
    points, for_coverage = _MATCHES[signals.match]
    points += for_coverage * signals.coverage + _QUALIFIER_POINTS[signals.qualifiers]
    if signals.is_other_case:
        points -= 3.0 if signals.match is Match.EXACT else 1.0
    return points - 4.0 * signals.is_guess - 3.0 * signals.is_other_separator - 0.5 * signals.is_other_kind


@cache
def _traits_points(traits: int) -> float:
    return sum(weight for trait, weight in _TRAITS.items() if traits & trait)
