"""Shortens a doc comment to what fits in a hover. The summary and the parameters come before all else."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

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
    text_of,
)
from kwlsp.source.markups.writer import comment_blocks

_WIDTH = 100  # of a line in a hover, in characters
_MOST_PARAMETERS = 20
_MOST_OUTCOMES = 3
_MOST_BODY_LINES = 16
_MOST_LINES_BEFORE_PARAMETERS = 5  # VS Code shows only some 12 lines of a hover before it scrolls.
_MOST_EXAMPLE_LINES = 8
_FENCE_LINES = 3  # two for the fence, and the blank line after it
_MORE = Run("…")


def excerpt(doc: DocComment, lines: int) -> DocComment:
    """Shorten a comment to about the given number of lines. It takes more only if the parameters need them."""
    brief = _essentials(doc, field_lines=3)
    for field_lines in (2, 1):
        if height(comment_blocks(brief)) > lines - (_MOST_EXAMPLE_LINES if doc.examples else 0):
            brief = _essentials(doc, field_lines)
    room = lines - height(comment_blocks(brief))
    # The example's label takes two lines. A summary that ends in a colon needs the body more than an example.
    reserved = 5 if doc.body and text_of(doc.summary).endswith(":") else 0
    first_code = next((at for at, block in enumerate(doc.examples) if isinstance(block, CodeBlock)), 0)
    example = doc.examples[first_code : first_code + 1]
    brief.examples = _start(example, min(room - reserved - 2, _MOST_EXAMPLE_LINES + _FENCE_LINES))
    most = _MOST_LINES_BEFORE_PARAMETERS if doc.parameters else _MOST_BODY_LINES
    brief.body = _start(doc.body, min(lines - height(comment_blocks(brief)), most))
    return brief


def height(blocks: Iterable[DocBlock]) -> int:
    """How many lines the blocks take, with the blank ones between them."""
    total = 0
    for block in blocks:
        if isinstance(block, CodeBlock):
            total += block.code.count("\n") + 1 + _FENCE_LINES
        else:
            total += math.ceil(len(text_of(block.prose)) / _WIDTH) + (not isinstance(block, ListItem))
    return total


def shortened_prose(prose: Prose, most: int) -> Prose:
    """Cut after the last sentence that fits, else between two words."""
    text = text_of(prose)
    if len(text) <= most:
        return prose
    sentence_end = text.rfind(". ", most // 3, most) + 1
    is_sentence = sentence_end > 0 and not text.endswith(("e.g.", "i.e."), 0, sentence_end)
    left = sentence_end if is_sentence else max(text.rfind(" ", 0, most), most // 2)
    kept = []
    for run in prose:
        if left > 0:
            kept.append(run if len(run.text) <= left else Run(run.text[:left], run.face))
        left -= len(run.text)
    return tuple(kept) if is_sentence else (*kept, _MORE)


def _essentials(doc: DocComment, field_lines: int) -> DocComment:
    return DocComment(
        summary=shortened_prose(doc.summary, 5 * _WIDTH),
        deprecation=doc.deprecation and _one_paragraph(doc.deprecation, 2 * _WIDTH),
        parameters=_fields(doc.parameters, _MOST_PARAMETERS, field_lines),
        attributes=[] if doc.parameters else _fields(doc.attributes, _MOST_PARAMETERS // 2, field_lines),
        results=_fields(doc.results, _MOST_OUTCOMES, max(2, field_lines)),
        errors=_fields(doc.errors, _MOST_OUTCOMES, field_lines),
    )


def _fields(fields: list[Field], most: int, lines: int) -> list[Field]:
    kept = []
    for name, written_type, description in fields[:most]:
        short_type = written_type if len(written_type) <= _WIDTH // 2 or not name else ""  # The signature has it too.
        room = max(_WIDTH * 2 // 3, lines * _WIDTH - len(name) - len(short_type) - len(" (): "))
        kept.append(Field(name[:_WIDTH], short_type[:_WIDTH], _one_paragraph(description, room)))
    if len(fields) > most:
        kept.append(Field("", "", [Paragraph((Run(f"and {len(fields) - most:,} more"),))]))
    return kept


def _one_paragraph(blocks: list[DocBlock], most: int) -> list[DocBlock]:
    runs: list[Run] = []
    for block in blocks[:10]:
        prose = (Run(" ".join(block.code.split()), Face.CODE),) if isinstance(block, CodeBlock) else block.prose
        if runs:
            is_closed = runs[-1].text.endswith(tuple(".,:;"))
            runs.append(Run("; " if isinstance(block, ListItem) and not is_closed else " "))
        runs += prose
    return [Paragraph(shortened_prose(tuple(runs), most))] if runs else []


def _start(blocks: Sequence[DocBlock], lines: int) -> list[DocBlock]:
    """The first blocks that fit. The last may be cut, and is never a heading or a lead-in that ends in a colon."""
    kept: list[DocBlock] = []
    for block in blocks:
        room = lines - height(kept)
        if height([block]) <= room:
            kept.append(_narrowed(block) if isinstance(block, CodeBlock) else block)
            continue
        if isinstance(block, CodeBlock) and block.is_source and room > _FENCE_LINES + 2:
            start = "\n".join(block.code.split("\n")[: room - _FENCE_LINES - 1]).rstrip()
            kept.append(_narrowed(replace(block, code=f"{start}\n…")))
        elif isinstance(block, Paragraph) and room > 2:
            kept.append(Paragraph(shortened_prose(block.prose, (room - 1) * _WIDTH)))
        elif isinstance(block, ListItem) and kept and isinstance(kept[-1], ListItem):
            kept.append(replace(block, prose=(_MORE,)))
        while kept and _announces(kept[-1]):
            kept.pop()
        break
    return kept


def _narrowed(block: CodeBlock) -> CodeBlock:
    lines = (line if len(line) <= 2 * _WIDTH else f"{line[:_WIDTH]}…" for line in block.code.split("\n"))
    return replace(block, code="\n".join(lines))


def _announces(block: DocBlock) -> bool:
    return isinstance(block, DocHeading) or (not isinstance(block, CodeBlock) and text_of(block.prose).endswith(":"))
