"""The words that generators use about keywords, as against the keywords themselves.

None of them rules a name out. They only make it doubtful, and then its neighbours on the page decide.
"""

import re
from enum import Enum
from functools import lru_cache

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
_PHRASE_LABEL = re.compile(
    r"(?:total|unique|number|last|original|source|file|keywords?|generated|defined|found|appears|used|see|back|related"
    r"|documentation|folder|global|parent|full|view|line|first|no) ",
    re.IGNORECASE,
)
_LETTER = re.compile(r"(?:letter )?(?:.|[a-z0] ?[-–] ?[a-z9]|others?|symbols|numbers|digits|special)")
_SECTION_MAP = re.compile(r"keywords?\b.{0,20}\bsection map")
_ASIDE = re.compile(
    r"\b(?:information|info|metadata|statistics|stats|summary|navigation|links?|related|see also|cross.references?"
    r"|notes?|usage|how to|about|overview|search|mapping|contents|legend|file path|keyword (?:files|categories)"
    r"|quick|jump|subfolders|subdirectories)\b|^(?:files?|source(?: file)?|path|documentation|references|description)$"
)
_LIST = re.compile(r"\b(?:key ?words?|index|glossary|a.{1,4}z|alphabetical|extracted|entries)\b|关键[词字]")
_QUALIFIED = re.compile(r"(?!all|extracted|key|unique|top|main|merged|aggregated)\w+ keywords?$")  # "CUDA Keywords"
_COUNT = re.compile(r"[(\[]\d[^()]*[)\]]$")
_DECORATION = re.compile(r"^[\W\d]+ |[*`:：]+")
_JOINER = re.compile(r" ?[/,&] ?| and ")
_NOTHING = re.compile(r"[\W_]*(?:none(?: found)?|n/a|no .*|nothing .*)[\W_]*|\W+empty\W+", re.IGNORECASE)


class Role(Enum):
    """What a heading announces."""

    LETTER = "letter"
    KIND = "kind"
    LIST = "list"  # "Extracted Keywords"
    ASIDE = "aside"  # "File Information", "Statistics"
    SECTION_MAP = "section map"
    OTHER = "other"  # an entry, or a group with a name of its own


GROUPS = (Role.LETTER, Role.KIND, Role.LIST)


@lru_cache(maxsize=1024)
def role(title: str) -> Role:
    if len(title) > 1 and title.isascii() and title.isidentifier() and ("_" in title or not title.isalpha()):
        return Role.OTHER
    words = _words(title)
    if _LETTER.fullmatch(words or title):
        return Role.LETTER
    if _SECTION_MAP.match(words):
        return Role.SECTION_MAP
    # Most titles are one word, and an index may have a hundred thousand.
    find = re.Pattern.match if words.isascii() and words.isalpha() else re.Pattern.search
    if find(_ASIDE, words):
        return Role.ASIDE
    if find(_LIST, words) and not (kind(words) and _QUALIFIED.match(words)):
        return Role.LIST
    return Role.KIND if kind(words) else Role.OTHER


@lru_cache(maxsize=1024)
def kind(text: str) -> str | None:
    """`Class/Structs` is "class/struct". None unless every part ends in a word for a kind."""
    parts = []
    for part in _JOINER.split(_words(text)):
        *qualifiers, last = part.split() or [""]
        singular = next((word for word in (last, last[:-1], last[:-2], f"{last[:-3]}y") if word in _KINDS), None)
        if not singular or len(qualifiers) > 2 or (singular != last and not last.endswith("s")):
            return None
        parts.append(" ".join([*qualifiers, singular]))
    return "/".join(parts)


def is_label(name: str) -> bool:
    """Whether `name: ...` may be a field."""
    return bool(_PHRASE_LABEL.match(name)) if " " in name else name.lower() in _LABELS


def names_group(name: str) -> bool:
    """Whether `name: a, b` may be a group of entries."""
    return role(name) in GROUPS and (len(name) == 1 or name[-1] in "sS词字")


def introduces_name(name: str) -> bool:
    """Whether `name: a` may be the entry `a`."""
    return name.lower() in _KINDS or name == "关键词"


def says_nothing(text: str) -> bool:
    return len(text) < 200 and bool(_NOTHING.fullmatch(text))


def _words(title: str) -> str:
    if title.isalpha():
        return title.lower()
    return _DECORATION.sub("", _COUNT.sub("", title[:200].lower().rstrip("*: "))).strip()
