"""The links, headings, anchors and code of a page, as GitHub reads it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import pyromark

from kwlsp.base.cancellation import check_cancelled
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span, offsets_of
from kwlsp.markdown import mdx, tags
from kwlsp.markdown.admonitions import as_list_items
from kwlsp.markdown.formulas import formulas
from kwlsp.markdown.slugs import Slugger, slug

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
# pyromark's own front matter and heading attributes take too much: any block between two rules, and any `{...}`.
_FRONT_MATTER = lazy_regex(
    r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*+[\w\"'][\w\"' .-]*+[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_HEADING_ID = lazy_regex(r"\{:? ?#([^\s{}]++)[^{}]*+\}\Z")
_DESTINATION = lazy_regex(r"[ \t]*(?:\n[ \t>]*)?(?:<((?:[^\\>]|\\.)*+)>|([^ \t\n]*))")
_LABEL = lazy_regex(r"\[((?:[^\\\]]|\\.)*+)\]", re.DOTALL)
_HTML_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Dialect(Enum):
    GITHUB = "GitHub"
    MKDOCS = "MkDocs"  # The indented text of an admonition is not code.
    MDX = "MDX"


class LinkKind(Enum):
    INLINE = "inline"
    IMAGE = "image"
    REFERENCE = "reference"  # An image that is written with a label is one too.
    DEFINITION = "definition"
    HTML = "html"
    AUTOLINK = "autolink"
    UNDEFINED = "undefined"  # It is `[text][label]` with no such label, on a page that defines others.


class Link(NamedTuple):
    target: str  # Its escapes and entities are resolved, but it is not percent-decoded.
    span: Span
    text: Span
    destination: Span  # The target is written here, or the label that stands for it.
    kind: LinkKind

    def moved(self, by: int) -> "Link":
        return self._replace(span=self.span.moved(by), text=self.text.moved(by), destination=self.destination.moved(by))


class Heading(NamedTuple):
    level: int
    text: str
    slug: str  # It is the heading's `{#id}`, if it has one.
    span: Span
    title: Span


class Fence(NamedTuple):
    span: Span
    content: Span
    info: str


@dataclass
class Document:
    links: list[Link] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    anchors: dict[str, Span] = field(default_factory=dict)
    code_spans: list[Span] = field(default_factory=list)
    fences: list[Fence] = field(default_factory=list)
    indented_code: list[Span] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)


def parse(string: str, dialect: Dialect = Dialect.GITHUB) -> Document:
    if dialect is Dialect.MKDOCS:
        string = as_list_items(string)
    elif dialect is Dialect.MDX:
        string = mdx.as_commonmark(string)
    return _DocumentBuilder(string).build()


def is_table(string: str) -> bool:
    return pyromark.html(string, options=_OPTIONS).startswith("<table>")


def content_start(string: str) -> int:
    """Return where the page begins, after any front matter."""
    match = _FRONT_MATTER.match(string)
    return match.end() if match else 0


class _DocumentBuilder:
    """Builds a Document from pyromark's events. These count bytes, from the end of the front matter."""

    def __init__(self, string: str) -> None:
        self._string = string
        self._start = content_start(string)
        self._body = string[self._start :]
        self._characters = offsets_of(self._body.encode())
        self._document = Document()
        self._slugger = Slugger()
        self._undefined: set[Span] = set()
        self._plain_slugs: dict[str, Span] = {}  # A heading with an `{#id}` also answers to its text without the id.
        self._open_images = 0  # An image's text is not shown, so the links and words in it do not count.
        self._heading_words: list[str] | None = None  # It is None outside a heading.
        self._html_heading: tags.Tag | None = None  # This start tag is waiting for its end tag.

    def build(self) -> Document:
        self._add_definitions()
        on_undefined = self._note_undefined if self._document.links else None
        self._read(pyromark.events_with_range(self._body, options=_OPTIONS, broken_link_callback=on_undefined))
        self._add_undefined_links()
        self._drop_links_in_formulas()
        self._document.links.sort(key=lambda link: link.span)
        self._document.anchors = self._plain_slugs | self._document.anchors
        return self._document

    def _read(self, events: Any) -> None:
        open_tags: list[Any] = []
        previous_end = 0  # At an end tag, this is the byte where the element's content ends.
        for event, where in events:
            if type(event) is str:  # It is a line break or a rule.
                event = {"Text": "\n" if event.endswith("Break") else ""}
            if "Start" in event:
                open_tags.append(event["Start"])
                previous_end = where["start"]
                if type(event["Start"]) is dict:
                    self._open(event["Start"])
                continue
            if "End" in event:
                tag = open_tags.pop()
                if type(tag) is dict:
                    self._close(tag, where, previous_end)
                elif tag == "HtmlBlock":
                    self._add_html(self._span(where))
            elif "Text" not in event or self._heading_words is not None:
                self._leaf(event, where)
            previous_end = where["end"]

    def _offset(self, byte: int) -> int:
        return self._start + self._characters(byte)

    def _span(self, where: Any) -> Span:
        return Span(self._start + self._characters(where["start"]), self._start + self._characters(where["end"]))

    def _open(self, tag: dict[str, Any]) -> None:
        if "Heading" in tag:
            self._heading_words, self._html_heading = [], None
        elif "Image" in tag:
            self._open_images += 1

    def _close(self, tag: dict[str, Any], where: Any, content_end: int) -> None:
        check_cancelled()
        if "Link" in tag:
            self._add_link(tag["Link"], self._span(where), self._offset(content_end), LinkKind.INLINE)
        elif "Image" in tag:
            self._open_images -= 1
            self._add_link(tag["Image"], self._span(where), self._offset(content_end), LinkKind.IMAGE)
        elif "Heading" in tag:
            level = int(tag["Heading"]["level"].removeprefix("H"))
            self._add_heading(level, self._span(where), self._offset(content_end))
        elif type(tag.get("CodeBlock")) is dict:
            span = self._span(where)
            second_line = self._string.find("\n", *span) + 1 or span.end
            content = Span(second_line, max(second_line, self._offset(content_end)))
            self._document.fences.append(Fence(span, content, tag["CodeBlock"]["Fenced"]))
        elif "CodeBlock" in tag:
            self._document.indented_code.append(self._span(where))

    def _leaf(self, event: dict[str, Any], where: Any) -> None:
        if self._heading_words is not None and not self._open_images:
            self._heading_words.append(event.get("Text") or event.get("Code", ""))
        if "Code" in event:
            self._add_code_span(self._span(where))
        elif "InlineHtml" in event:
            self._add_html(self._span(where))

    def _add_code_span(self, span: Span) -> None:
        written = span.of(self._string)
        content = written.strip("`")
        margin = (len(written) - len(content)) // 2
        if content[0] in " \n" and content[-1] in " \n" and not content.isspace():
            margin += 1  # CommonMark drops one space of padding on each side.
        self._document.code_spans.append(Span(span.start + margin, span.end - margin))

    def _add_link(self, tag: dict[str, str], span: Span, content_end: int, kind: LinkKind) -> None:
        if self._open_images:
            return
        target, form = tag["dest_url"], tag["link_type"]
        if form in ("Autolink", "Email"):
            inner = Span(span.start + 1, span.end - 1)
            target = f"mailto:{target}" if form == "Email" else target
            self._document.links.append(Link(target, span, inner, inner, LinkKind.AUTOLINK))
            return
        start = span.start + len("![" if kind is LinkKind.IMAGE else "[")
        closing_bracket = self._string.find("]", max(start, content_end), span.end)
        text = Span(start, max(start, closing_bracket))
        if form == "Inline":
            destination = self._destination(text.end + len("]("), span.end - 1)
        else:
            kind = LinkKind.REFERENCE
            destination = Span(text.end + len("]["), span.end - 1) if form == "Reference" else text
            if form == "Collapsed":
                span = Span(span.start, text.end + len("][]"))
        self._document.links.append(Link(target, span, text, destination, kind))

    def _destination(self, start: int, end: int) -> Span:
        match = _DESTINATION.match(self._string, start, end)
        return Span(*match.span(match.lastindex or 0)) if match else Span(end, end)

    def _add_definitions(self) -> None:
        if "]:" not in self._body:
            return
        for definition in pyromark.reference_definitions(self._body, options=_OPTIONS).values():
            span = self._span(definition["span"])
            if label := _LABEL.search(self._string, *span):
                destination = self._destination(label.end() + 1, span.end)
                link = Link(definition["dest"], span, Span(*label.span(1)), destination, LinkKind.DEFINITION)
                self._document.links.append(link)

    def _note_undefined(self, broken: Any) -> None:
        if broken["link_type"] == "Reference":
            self._undefined.add(self._span(broken["span"]))

    def _add_undefined_links(self) -> None:
        if not self._undefined:
            return
        starts = sorted(link.span.start for link in self._document.links)
        for span in self._undefined:
            middle = self._string.rfind("][", *span)
            # In `[a][b](c)` the label turns out to be a link of its own.
            label_is_link = bisect_left(starts, middle) != bisect_left(starts, span.end)
            if middle > 0 and not label_is_link:
                text = Span(self._string.index("[", span.start) + 1, middle)
                label = Span(middle + len("]["), span.end - 1)
                self._document.links.append(Link(label.of(self._string), span, text, label, LinkKind.UNDEFINED))

    def _add_heading(self, level: int, span: Span, content_end: int) -> None:
        shown = "".join(self._heading_words or ())
        self._heading_words = None
        written = span.of(self._string).rstrip("\n")
        span = Span(span.start, span.start + len(written))
        is_underlined = "\n" in written
        start = span.start if is_underlined else span.end - len(written.lstrip(" \t").lstrip("#").lstrip(" \t"))
        title = self._string[start:content_end].rstrip(" \t")
        anchor = self._slugger.slug(shown)
        self._document.anchors.setdefault(anchor, span)
        if "{" in shown and (explicit := _HEADING_ID.search(title)):
            title = title[: explicit.start()].rstrip()
            shown = shown.rpartition("{")[0].rstrip()
            anchor = explicit[1]
            self._document.anchors.setdefault(anchor, span)
            self._plain_slugs.setdefault(slug(shown), span)
        heading = Heading(level, " ".join(shown.split()), anchor, span, Span(start, start + len(title)))
        self._document.headings.append(heading)

    def _add_html(self, span: Span) -> None:
        text_start = span.start
        for tag in tags.tags(self._string, span):
            self._add_html_text(Span(text_start, tag.span.start))
            text_start = tag.span.end
            if tag.name == tags.COMMENT:
                self._document.comments.append(tag.span)
            elif not tag.name.startswith("/"):
                self._open_element(tag)
            elif self._html_heading and tag.name[1:] in _HTML_HEADINGS:
                self._add_html_heading(self._html_heading, tag)
        self._add_html_text(Span(text_start, span.end))

    def _add_html_text(self, span: Span) -> None:
        if self._heading_words is not None:
            self._heading_words.append(tags.text_of(self._string, span))

    def _open_element(self, tag: tags.Tag) -> None:
        is_in_markdown_heading = self._heading_words is not None and not self._html_heading
        if tag.name in _HTML_HEADINGS and not is_in_markdown_heading:
            self._heading_words, self._html_heading = [], tag
        for name, value in tags.attributes(self._string, tag):
            if name in ("href", "src"):
                self._add_html_link(tag.span, value)
            elif name == "srcset":
                for url in tags.srcset_urls(self._string, value):
                    self._add_html_link(url, url)
            elif name in ("id", "name"):
                self._document.anchors.setdefault(tags.text_of(self._string, value), tag.span)

    def _add_html_link(self, span: Span, value: Span) -> None:
        self._document.links.append(Link(tags.text_of(self._string, value).strip(), span, value, value, LinkKind.HTML))

    def _add_html_heading(self, opening: tags.Tag, closing: tags.Tag) -> None:
        """GitHub adds its anchors to the rendered page, so both kinds of heading are numbered together."""
        shown = "".join(self._heading_words or ())
        self._heading_words = self._html_heading = None
        span = Span(opening.span.start, closing.span.end)
        title = tags.lines_with_text(self._string, Span(opening.span.end, closing.span.start))
        anchor = self._slugger.slug(shown)
        self._document.anchors.setdefault(anchor, span)
        self._document.headings.append(Heading(int(opening.name[1]), " ".join(shown.split()), anchor, span, title))

    def _drop_links_in_formulas(self) -> None:
        document = self._document
        if not document.links or "$" not in self._body:
            return
        blocks = [*document.indented_code, *document.comments, *(fence.span for fence in document.fences)]
        found = formulas(self._string, [*document.code_spans, *blocks])

        def is_in_formula(link: Link) -> bool:
            following = bisect_left(found, link.span.start, key=lambda formula: formula.start)
            return following > 0 and link.span.end <= found[following - 1].end

        document.links = [link for link in document.links if not is_in_formula(link)]
