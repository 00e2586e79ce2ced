"""Reads a doc comment by the rules of one notation."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from kwlsp.source.markups.blocks import FENCE, code_block, read_blocks
from kwlsp.source.markups.fields import split_fields
from kwlsp.source.markups.formulas import formula_lines
from kwlsp.source.markups.inline import BARE_CODE, InlineRule, read_inline
from kwlsp.source.markups.model import (
    CodeBlock,
    DocBlock,
    DocComment,
    DocHeading,
    Field,
    Paragraph,
    Prose,
    labelled,
    text_of,
)
from kwlsp.source.markups.sections import DocSection, Extent, SectionRule, read_sections
from kwlsp.source.markups.titles import Topic, label_of, topic_of

_MAX_COMMENT = 100_000  # characters
_MAX_NESTING = 6
_OPTIONS = re.compile(r"\A(?:\s*+:[\w-]++:(?: .*)?$)++", re.MULTILINE)  # of a reST directive
_LEADING_DASH = re.compile(r"\A[-:–—] ++")


@dataclass(frozen=True)
class Markup:
    """A notation for doc comments. `dataclasses.replace` makes a dialect of one."""

    sections: tuple[SectionRule, ...]
    inline: tuple[InlineRule, ...]
    rewrites: tuple[Callable[[str], str], ...] = ()  # They run first, and turn blocks into Markdown's.

    def read(self, comment: str) -> DocComment:
        """`comment` is without its comment markers."""
        text = comment[:_MAX_COMMENT].expandtabs(4)
        for rewrite in self.rewrites:
            text = rewrite(text)
        reader = _CommentReader(self)
        reader.read("\n".join(line.rstrip() for line in text.split("\n")))
        return reader.finished()


class _CommentReader:
    def __init__(self, markup: Markup) -> None:
        self._markup = markup
        self._inline_rules = markup.inline + BARE_CODE
        self._doc = DocComment()
        self._types: dict[str, str] = {}  # from `:type x:` by name, and from `:rtype:` under the empty name

    def read(self, text: str, depth: int = 0) -> None:
        for section in read_sections(text, self._markup.sections):
            if section.title or section.text.strip():
                self._add(section, depth)

    def finished(self) -> DocComment:
        doc = self._doc
        start = 1 if doc.body and isinstance(doc.body[0], CodeBlock) else 0  # A comment may open with a signature.
        if not doc.summary and doc.body[start:] and isinstance(first := doc.body[start], Paragraph | DocHeading):
            doc.summary = first.prose
            del doc.body[start]
        if "" in self._types and not doc.results:
            doc.results.append(Field("", "", []))
        for fields in doc.parameters, doc.attributes, doc.results:
            fields[:] = [field._replace(type=field.type or self._types.get(field.name, "")) for field in fields]
        return doc

    def _add(self, section: DocSection, depth: int) -> None:
        doc = self._doc
        match topic_of(section.title):
            case Topic.PARAMETERS:
                doc.parameters += self._fields(section)
            case Topic.ATTRIBUTES:
                doc.attributes += self._fields(section)
            case Topic.RESULT:
                doc.results += self._outcomes(section, is_named=section.has_heading)
            case Topic.ERRORS:
                doc.errors += self._outcomes(section, is_named=True)
            case Topic.PARAMETER_TYPE if not section.has_heading:
                if section.name:  # JSDoc's `@type` has none, and is about the declaration itself.
                    self._types[section.name] = self._plain(section.text)
            case Topic.RESULT_TYPE:
                self._types[""] = self._plain(section.text)
            case Topic.DEPRECATION:
                since = re.sub(r"\A(\d[\w.]*+)\n", r"Since \1.\n", section.text)
                doc.deprecation = self._blocks(since)
            case Topic.EXAMPLE:
                doc.examples += self._example(section)
            case Topic.SUMMARY:
                doc.body[:0] = self._blocks(section.text)
            case _ if section.has_heading and depth < _MAX_NESTING:
                # Tags or labels may follow the last heading, and they are about the whole declaration.
                doc.body += self._heading(section.title)
                self.read(section.text, depth + 1)
            case _:
                doc.body += self._section_blocks(section, 0)

    def _fields(self, section: DocSection) -> list[Field]:
        if section.name is not None:
            return [self._field(section.name, section.type, section.text)]
        before, written = split_fields(section.text, is_numpy=section.has_heading)
        if not written:
            self._doc.body += self._section_blocks(section, 0)
            return []
        self._doc.body += self._blocks(before)
        return [self._field(*field) for field in written]

    def _outcomes(self, section: DocSection, is_named: bool) -> list[Field]:
        """A result or an error may be described in prose, with no name."""
        if section.name is None and is_named:
            before, written = split_fields(section.text, is_numpy=section.has_heading)
            if written and not before.strip():
                return [self._field(*field) for field in written]
        field = self._field(section.name or "", section.type, section.text)
        return [field] if any(field) else []

    def _field(self, name: str, written_type: str, text: str) -> Field:
        name = self._plain(name).strip("[]").partition("=")[0]
        return Field(name, self._plain(written_type), self._blocks(_LEADING_DASH.sub("", text)))

    def _example(self, section: DocSection) -> list[DocBlock]:
        """An example that marks no code as such is all code, unless it reads as a sentence."""
        blocks = self._blocks(section.text)
        lines = section.text.split("\n")
        is_marked = any(FENCE.match(line) or re.match(r"\s*+(?:>>>|\.\. )|.*::$", line) for line in lines)
        is_sentence = re.match(r"\s*+(?:\w++,? ){4}", section.text) and any(isinstance(it, Paragraph) for it in blocks)
        has_code_after_prose = len(blocks) > 1 and isinstance(blocks[1], CodeBlock) and lines[0].endswith(":")
        return blocks if is_marked or is_sentence or has_code_after_prose else code_block(lines)

    def _blocks(self, text: str, depth: int = 0) -> list[DocBlock]:
        text = textwrap.dedent(text)
        if depth > _MAX_NESTING:
            return list(read_blocks(text, self._prose))
        sections = read_sections(text, self._markup.sections)
        return [block for section in sections for block in self._section_blocks(section, depth + 1)]

    def _section_blocks(self, section: DocSection, depth: int) -> list[DocBlock]:
        if not section.title:
            return list(read_blocks(section.text, self._prose))
        match topic_of(section.title):
            case Topic.HIDDEN if not section.has_heading:
                return []
            case Topic.CODE | Topic.TABLE as topic if section.extent is Extent.INDENTED:
                return code_block(_OPTIONS.sub("", section.text).split("\n"), is_source=topic is Topic.CODE)
            case Topic.FORMULA if section.extent is Extent.INDENTED:
                return code_block(formula_lines(_OPTIONS.sub("", section.text)), is_source=False)
            case Topic.PROSE | Topic.SUMMARY:
                return self._blocks(_OPTIONS.sub("", section.text), depth)
        blocks = self._blocks(" ".join(filter(None, (section.name, section.text))), depth)
        if section.has_heading:
            return [*self._heading(section.title), *blocks]
        return labelled(label_of(section.title), blocks)

    def _heading(self, title: str) -> list[DocBlock]:
        return [DocHeading(prose)] if (prose := self._prose(title)) else []

    def _prose(self, text: str) -> Prose:
        return read_inline(text, self._inline_rules)

    def _plain(self, text: str) -> str:
        return text_of(self._prose(text))
