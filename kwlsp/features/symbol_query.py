"""Reads what was typed into a symbol search. One text may have several readings, and all of them are searched."""

import re
from typing import NamedTuple

from kwlsp.base.text import normalize
from kwlsp.index.ranking import Match, QualifierMatch
from kwlsp.index.words import search_terms
from kwlsp.source.languages import language_of
from kwlsp.source.model import Kind
from kwlsp.workspace.names import NameQuery, segments_of, split_qualified

_LONGEST = 300  # Characters beyond these are ignored.
_MOST_WORDS = 12  # of a description

NAME_MATCHES = tuple(match for match in Match if match is not Match.DESCRIPTION)
_WHOLE_MATCHES = Match.EXACT, Match.RESPELLED
_LITERAL_MATCHES = Match.EXACT, Match.PREFIX, Match.SUBSTRING
_CLOSE_MATCHES = Match.EXACT, Match.PREFIX, Match.WORD_STARTS

_FUNCTIONS = Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY
# The first kind is the one that the word names. Few people remember whether a type is a class or a struct.
_KIND_WORDS: dict[str, tuple[str, ...]] = {
    "class": (Kind.CLASS, Kind.STRUCT),
    "struct": (Kind.STRUCT, Kind.CLASS),
    "interface": (Kind.INTERFACE,),
    "enum": (Kind.ENUM,),
    **dict.fromkeys(("def", "function", "func", "fn"), _FUNCTIONS),
}
_STOP_WORDS = frozenset({
    "a", "an", "and", "are", "as", "at", "be", "by", "do", "does", "for", "from", "how", "i", "in", "into", "is", "it",
    "its", "of", "on", "or", "that", "the", "this", "to", "what", "where", "which", "with",
})  # fmt: skip


class Reading(NamedTuple):
    query: NameQuery
    matches: tuple[Match, ...] = NAME_MATCHES
    kinds: tuple[str, ...] = ()  # It is empty where any kind will do.
    is_guess: bool = False  # as in `Relevance`


class SymbolQuery(NamedTuple):
    text: str  # without the word for a kind
    kinds: tuple[str, ...]
    readings: list[Reading]
    last_resort: Reading | None  # It is searched if nothing else finds anything.
    description: list[str]  # the words to look for in doc comments


def parse_query(typed: str) -> SymbolQuery:
    words = normalize(typed[:_LONGEST]).replace("\0", "\ufffd").split()
    readings = []
    kinds = _KIND_WORDS.get(words[0], ()) if len(words) > 1 else ()
    if kinds:
        readings.append(Reading(NameQuery(" ".join(words)), _WHOLE_MATCHES))  # `function schema` may be a name too.
        del words[0]
    text = " ".join(words)
    whole = Reading(NameQuery(text), kinds=kinds)
    if len(words) > 1:
        readings += [whole, *(Reading(query, _CLOSE_MATCHES, kinds, is_guess=True) for query in _guesses(words))]
    elif qualified := _qualified_readings(text):
        readings.append(whole._replace(matches=_LITERAL_MATCHES))
        for query in qualified:
            is_suffix = query.separators[-1:] == (".",) and language_of(text) is not None
            readings.append(whole._replace(query=query, is_guess=is_suffix))
        return SymbolQuery(text, kinds, readings, whole, [])
    else:
        readings.append(whole)
    description = [word for word in dict.fromkeys(search_terms(text.lower())) if word not in _STOP_WORDS]
    return SymbolQuery(text, kinds, readings, None, description[:_MOST_WORDS])


class Qualifiers:
    """Tells how a place fits a query's qualifiers. A place is written in lower case, with a `/` before each part."""

    def __init__(self, qualifiers: tuple[str, ...]) -> None:
        self._ending = "".join(f"/{qualifier}" for qualifier in qualifiers)
        escaped = list(map(re.escape, qualifiers))
        # The groups are atomic, so that many qualifiers take no exponential time.
        self._whole = re.compile("".join(f"(?>.*?/{qualifier}(?![^/]))" for qualifier in escaped))
        self._started = re.compile("".join(f"(?>.*?/{qualifier})" for qualifier in escaped))

    def fit(self, container: str, path: str) -> QualifierMatch | None:
        """`path` has the parts of the file's path, and then those of the scope."""
        if container.endswith(self._ending):
            return QualifierMatch.ADJACENT
        if not self._started.match(path):
            return None
        if self._whole.match(container):
            return QualifierMatch.IN_CONTAINER
        return QualifierMatch.IN_PATH if self._whole.match(path) else QualifierMatch.ABBREVIATED


def _qualified_readings(text: str) -> list[NameQuery]:
    """In `shop/cart.py` the name may be `cart.py` as well as `py`."""
    text = re.sub(r"(?<=\w)\\", "/", text)
    query = split_qualified(text)
    if query.name == text:
        return []
    folder, slash, name = text.rpartition("/")
    if not slash or name == query.name:
        return [query]
    return [split_qualified(folder + slash)._replace(name=name), query]


def _guesses(words: list[str]) -> list[NameQuery]:
    """Either the first or the last word may be the name, with the others for qualifiers."""
    first, last = split_qualified(words[0]), split_qualified(words[-1])
    return [
        NameQuery(first.name, (*_as_qualifiers(words[1:]), *first.qualifiers)),
        NameQuery(last.name, (*_as_qualifiers(words[:-1]), *last.qualifiers)),
    ]


def _as_qualifiers(words: list[str]) -> list[str]:
    return [part.lower() for word in words for part in segments_of(word) if part]
