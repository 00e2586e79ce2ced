"""The words that generators use in headings and labels, such as "Functions" or "File".

None of them rules a name out. They only make it doubtful, and then its neighbours on the page decide.
"""

import re
from enum import Enum
from functools import lru_cache

from kwlsp.base.regexes import lazy_regex

_KINDS = frozenset(
    """alias annotation api argument attribute class command component concept config configuration const constant
    constructor decorator definition dependency directive enum enumeration event exception export field filename func
    function global header heading hook identifier import include interface key keyword library literal macro member
    method misc module name namespace option other package parameter property struct structure symbol tag target term
    test trait type typedef union var variable word""".split()  # noqa: SIM905
)
_LABELS = frozenset(
    """anchor appears category context count date defined definition description details directory doc docs
    documentation example extension file filename files folder found frequency generated keyword keywords kind language
    line lines link links location locations meaning name note notes occurrences path reference references related
    repository scope section see signature size source sources status subject summary total type updated usage used
    version 文件 类型 描述 路径 文档""".split()  # noqa: SIM905
)
_PHRASE_LABEL = lazy_regex(
    r"(?:total|unique|number|last|original|source|file|keywords?|generated|defined|found|appears|used|see|back|related"
    r"|documentation|folder|global|parent|full|view|line|first|no) ",
    re.IGNORECASE,
)
_LETTER = lazy_regex(r"(?:letter )?(?:.|[a-z0] ?[-–] ?[a-z9]|others?|symbols|numbers|digits|special)")
_SECTION_MAP = lazy_regex(r"keywords?\b.{0,20}\bsection map")
_ASIDE = lazy_regex(
    r"\b(?:information|info|metadata|statistics|stats|summary|navigation|links?|related|see also|cross.references?"
    r"|notes?|usage|how to|about|overview|search|mapping|contents|legend|file path|keyword (?:files|categories)"
    r"|quick|jump|subfolders|subdirectories)\b|^(?:files?|source(?: file)?|path|documentation|references|description)$"
)
_LIST = lazy_regex(r"\b(?:key ?words?|index|glossary|a.{1,4}z|alphabetical|extracted|entries)\b|关键[词字]")
_QUALIFIED = lazy_regex(r"(?!all|extracted|key|unique|top|main|merged|aggregated)\w+ keywords?$")  # "CUDA Keywords"
_COUNT = lazy_regex(r"[(\[]\d[^()]*[)\]]$")
_DECORATION = lazy_regex(r"^[\W\d]+ |[*`:：]+")
_JOINER = lazy_regex(r" ?[/,&] ?| and ")
_PLACEHOLDER = lazy_regex(r"[\W_]*(?:none(?: found)?|n/a|no .*|nothing .*)[\W_]*|\W+empty\W+", re.IGNORECASE)


class HeadingRole(Enum):
    """What a heading announces."""

    LETTER = "letter"  # "A", "0-9"
    KIND = "kind"  # "Functions"
    LIST = "list"  # "Extracted Keywords"
    ASIDE = "aside"  # "File Information", "Statistics"
    SECTION_MAP = "section map"
    OTHER = "other"  # an entry, or a group with a name of its own


GROUP_ROLES = (HeadingRole.LETTER, HeadingRole.KIND, HeadingRole.LIST)


@lru_cache(maxsize=1024)
def role(title: str) -> HeadingRole:
    """Return what a heading with this title announces."""
    if len(title) > 1 and title.isascii() and title.isidentifier() and ("_" in title or not title.isalpha()):
        return HeadingRole.OTHER
    words = _words(title)
    if _LETTER.fullmatch(words or title):
        return HeadingRole.LETTER
    if _SECTION_MAP.match(words):
        return HeadingRole.SECTION_MAP
    # An index may have 100,000 one-word titles, and a word can only match at its start.
    is_one_word = words.isascii() and words.isalpha()
    if (_ASIDE.match if is_one_word else _ASIDE.search)(words):
        return HeadingRole.ASIDE
    if (_LIST.match if is_one_word else _LIST.search)(words) and not (kind(words) and _QUALIFIED.match(words)):
        return HeadingRole.LIST
    return HeadingRole.KIND if kind(words) else HeadingRole.OTHER


@lru_cache(maxsize=1024)
def kind(text: str) -> str | None:
    """Turn `Class/Structs` into "class/struct". Return None unless every part ends in a word for a kind."""
    parts = []
    for part in _JOINER.split(_words(text)):
        *qualifiers, last = part.split() or [""]
        singular = _singular_kind(last)
        if not singular or len(qualifiers) > 2:
            return None
        parts.append(" ".join([*qualifiers, singular]))
    return "/".join(parts)


def _singular_kind(word: str) -> str | None:
    forms = (word, word[:-1], word[:-2], f"{word[:-3]}y") if word.endswith("s") else (word,)
    return next((form for form in forms if form in _KINDS), None)


def is_label(name: str) -> bool:
    """Whether `name: ...` may be a field."""
    return bool(_PHRASE_LABEL.match(name)) if " " in name else name.lower() in _LABELS


def names_group(name: str) -> bool:
    """Whether `name: a, b` may be a group of entries."""
    return role(name) in GROUP_ROLES and (len(name) == 1 or name[-1] in "sS词字")


def introduces_name(name: str) -> bool:
    """Whether `name: a` may be the entry `a`."""
    return name.lower() in _KINDS or name == "关键词"


def is_placeholder(text: str) -> bool:
    """Whether the text is a placeholder, such as "None" or "No functions found"."""
    return len(text) < 200 and bool(_PLACEHOLDER.fullmatch(text))


def _words(title: str) -> str:
    """Return a title in lower case, without its emoji, number, markup or count."""
    if title.isalpha():
        return title.lower()
    return _DECORATION.sub("", _COUNT.sub("", title[:200].lower().rstrip("*: "))).strip()
