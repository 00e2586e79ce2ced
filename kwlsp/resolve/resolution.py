"""The result of resolving a name or a link."""

from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import NamedTuple

from kwlsp.base.text import Location
from kwlsp.workspace.outlines import LocatedDeclaration


class ResolutionRule(IntEnum):
    """Why a resolution leads where it does."""

    DECLARED = 1  # The origin declares the name.
    IMPORTED = 2  # The origin imports it.
    USED = 3  # The origin uses it, and another file declares it.
    OCCURS = 4  # Nothing declares it, so it leads to its first occurrence.
    LISTED = 5  # It leads to an entry, or where the entry links.
    LINKED = 6  # It is no name, but a link or other text that stands for a place.


class WordKind(Enum):
    """Why a name leads to no declaration."""

    TEMPLATE = "template"  # The generator wrote it on the page, and the origin does not have it.
    COMMENT = "comment"
    STRING = "string"
    KEYWORD = "keyword"
    LOCAL = "local"
    MEMBER = "member"  # It is a member of something whose type is not known.
    OUTSIDE = "outside"  # It is imported from outside the workspace.
    UNRESOLVED = "unresolved"  # The code uses it, and no visible file declares it.
    TEXT = "text"  # It is in prose or data, or in an origin of no known language.
    PAGE = "page"  # It is on a page whose origin is missing.
    ABSENT = "absent"  # It is listed, and was found nowhere else.


class Resolution(NamedTuple):
    """What a name or a link refers to. Definition, hover and the other features all answer from this."""

    name: str
    rule: ResolutionRule
    locations: Sequence[Location]
    declarations: Sequence[LocatedDeclaration] = ()
    word_kind: WordKind | None = None  # It is set only if the name leads to no declaration or file.
    occurrence: Location | None = None  # This is where such a name first occurs.
