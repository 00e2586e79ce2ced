"""Writes a doc comment as Markdown or plain text. Whatever it says, it adds no link, image, heading or HTML."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from kwlsp.base.text import Location
from kwlsp.markdown.markup import Style
from kwlsp.source.markups.inline import reference
from kwlsp.source.markups.model import (
    CodeBlock,
    DocBlock,
    DocComment,
    DocHeading,
    Face,
    Field,
    ListItem,
    Paragraph,
    Prose,
    Run,
    labelled,
    text_of,
)


class DocWriter:
    """`fence` names the language of examples. `locate` says where a name that the comment refers to is declared."""

    def __init__(self, style: Style, fence: str, locate: Callable[[str], Location | None] = lambda _: None) -> None:
        self._style = style
        self._fence = fence
        self._locate = cache(locate)

    def comment(self, doc: DocComment) -> list[str]:
        """The blocks of the whole comment, which blank lines are to separate."""
        return self.blocks(comment_blocks(doc))

    def blocks(self, blocks: Iterable[DocBlock]) -> list[str]:
        written: list[str] = []
        for is_list, run in groupby(blocks, key=lambda block: isinstance(block, ListItem)):
            if is_list:
                written.append("\n".join(self._items([item for item in run if isinstance(item, ListItem)])))
            else:
                written += map(self._block, run)
        return list(filter(None, written))

    def prose(self, prose: Prose) -> str:
        style, written = self._style, ""
        for run in _joined(tuple(self._displayable(prose))):
            if run.face is Face.CODE:
                piece = style.code(run.text)
            elif written:  # What is escaped only at the start of a line needs no escape after other text.
                piece = style.text(f"({run.text}")[1:]
            else:
                piece = style.text(run.text)
            if run.reference and (location := self._locate(run.reference)):
                piece = style.link_around(piece, location)
            elif run.face in (Face.EMPHASIS, Face.STRONG):
                piece = style.strong(piece) if run.face is Face.STRONG else style.emphasis(piece)
            if written.endswith("`") and piece.startswith("`"):
                written += " "  # Two code spans that touch would read as one.
            written += piece
        return written

    def _displayable(self, prose: Prose) -> Iterator[Run]:
        """Turn into text a reference that leads nowhere, and emphasis that touches a word, which Markdown ignores."""
        around = [Run(" "), *prose, Run(" ")]
        for before, run, after in zip(around, prose, around[2:], strict=False):
            is_apart = before.text.endswith((" ", "(")) and after.text.startswith(tuple(" .,;:)"))
            if run.face in (Face.EMPHASIS, Face.STRONG) and not (is_apart and run.text == run.text.strip()):
                run = run._replace(face=Face.TEXT)
            yield run._replace(reference="") if run.reference and not self._locate(run.reference) else run

    def _block(self, block: DocBlock) -> str:
        if isinstance(block, CodeBlock):
            return self._style.block(block.code, self._fence if block.is_source else "text")
        if isinstance(block, DocHeading):
            return self.prose((Run(text_of(block.prose), Face.STRONG),))
        return self.prose(block.prose)

    def _items(self, items: list[ListItem]) -> Iterator[str]:
        markers: list[str] = []  # of the items that this one is nested in
        for item in filter(lambda item: item.prose, items):
            del markers[item.depth :]
            yield f"{' ' * sum(len(marker) + 1 for marker in markers)}{item.marker} {self.prose(item.prose)}"
            markers.append(item.marker)


def comment_blocks(doc: DocComment) -> Iterator[DocBlock]:
    if doc.summary:
        yield Paragraph(doc.summary)
    if doc.deprecation is not None:
        yield from labelled("Deprecated", doc.deprecation)
    yield from doc.body
    yield from _fields("Parameters", doc.parameters)
    yield from _fields("Attributes", doc.attributes)
    yield from _outcomes("Returns", doc.results)
    yield from _outcomes("Errors", doc.errors, names_refer=True)
    if doc.examples:
        yield from labelled("Example", doc.examples)


def _fields(label: str, fields: list[Field], names_refer: bool = False) -> list[DocBlock]:
    blocks: list[DocBlock] = []
    for field in fields:
        first, rest = _described(field, names_refer)
        blocks.append(ListItem(first))
        for block in rest:
            if isinstance(block, ListItem):
                blocks.append(replace(block, depth=block.depth + 1))
            else:
                blocks.append(block if isinstance(block, CodeBlock) else ListItem(block.prose, depth=1))
    return labelled(label, blocks) if blocks else []


def _outcomes(label: str, fields: list[Field], names_refer: bool = False) -> list[DocBlock]:
    """A single result or error needs no list."""
    if len(fields) != 1:
        return _fields(label, fields, names_refer)
    first, rest = _described(fields[0], names_refer)
    return labelled(label, [Paragraph(first), *rest] if first else rest)


def _described(field: Field, name_refers: bool) -> tuple[Prose, list[DocBlock]]:
    """A field's name, type and first paragraph, and the rest of its description."""
    name = field.name or field.type
    runs = [reference(name) if name_refers else Run(name, Face.CODE)] if name else []
    if field.name and field.type:
        is_words = not re.search(r"[\[<|*]", field.type)  # as in `int or tuple, optional`
        runs += [Run(" ("), Run(field.type, Face.TEXT if is_words else Face.CODE), Run(")")]
    if field.description and isinstance(first := field.description[0], Paragraph):
        return (*runs, Run(": " if runs else ""), *first.prose), field.description[1:]
    return tuple(runs), field.description


def _joined(prose: Prose) -> list[Run]:
    """Text is escaped in one piece, since two harmless halves may make markup together."""
    runs: list[Run] = []
    for run in filter(lambda run: run.text, prose):
        if runs and _is_text(run) and _is_text(runs[-1]):
            runs[-1] = Run(runs[-1].text + run.text)
        else:
            runs.append(run)
    return runs


def _is_text(run: Run) -> bool:
    return run.face is Face.TEXT and not run.reference
