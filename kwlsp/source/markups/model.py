"""What a doc comment says, in whichever markup it was written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex

_SENTENCE_END = lazy_regex(r"(?<=[\w)\]]{2}[.!?]) (?=[A-Z])|(?<=。)")


class Face(Enum):
    TEXT = auto()
    EMPHASIS = auto()
    STRONG = auto()
    CODE = auto()


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    face: Face = Face.TEXT
    reference: str = ""  # the name of the declaration that it refers to


Prose = tuple[Run, ...]


@dataclass(frozen=True)
class Paragraph:
    prose: Prose


@dataclass(frozen=True)
class ListItem:
    prose: Prose
    marker: str = "-"  # or a number, as in `2.`
    depth: int = 0


@dataclass(frozen=True)
class DocHeading:
    prose: Prose


@dataclass(frozen=True)
class CodeBlock:
    code: str
    is_source: bool = True  # False for a table, a drawing or a formula, which must not be highlighted


DocBlock = Paragraph | ListItem | DocHeading | CodeBlock


class Field(NamedTuple):
    """A parameter, an attribute, a result or an error. The name and the type may be empty."""

    name: str
    type: str
    description: list[DocBlock]


@dataclass
class DocComment:
    summary: Prose = ()  # the first paragraph
    body: list[DocBlock] = field(default_factory=list)
    parameters: list[Field] = field(default_factory=list)
    attributes: list[Field] = field(default_factory=list)
    results: list[Field] = field(default_factory=list)
    errors: list[Field] = field(default_factory=list)
    deprecation: list[DocBlock] | None = None  # It is empty if no reason is given.
    examples: list[DocBlock] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.deprecation is not None or any(vars(self).values())

    @property
    def first_sentence(self) -> str:
        return first_sentence(text_of(self.summary))


def labelled(label: str, blocks: Sequence[DocBlock]) -> list[DocBlock]:
    """Put a bold label before the blocks, on the line of the first if that is a paragraph."""
    title = Run(f"{label}:" if blocks else label, Face.STRONG)
    if blocks and isinstance(blocks[0], Paragraph):
        return [Paragraph((title, Run(" "), *blocks[0].prose)), *blocks[1:]]
    return [Paragraph((title,)), *blocks]


def text_of(prose: Iterable[Run]) -> str:
    return "".join(run.text for run in prose)


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, 1)[0]
