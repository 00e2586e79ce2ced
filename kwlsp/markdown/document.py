"""The links, headings, anchors and code of a page, as GitHub reads it."""

import html
import re
from bisect import bisect_left
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import pyromark

from kwlsp.base.text import Span, offsets_of
from kwlsp.markdown.slugs import Slugger, slug

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
# pyromark's own front matter and heading attributes take too much: a block between two rules, any `{...}`.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*+[\w\"'][\w\"' .-]*+[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_HEADING_ID = re.compile(r"\{:? ?#([^\s{}]++)[^{}]*+\}\Z")
_DESTINATION = re.compile(r"[ \t]*(?:\n[ \t>]*)?(?:<((?:[^\\>]|\\.)*+)>|([^ \t\n]*))")
_LABEL = re.compile(r"\[((?:[^\\\]]|\\.)*+)\]", re.DOTALL)
_COMMENT_OR_TAG = re.compile(
    r"""(?P<comment><!--(?:-?>|.*?(?:-->|\Z)))|<(?P<tag>[A-Za-z][\w-]*+)(?:"[^"<]*"|'[^'<]*'|[^<>"'])*+>""", re.DOTALL
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")


class LinkKind(Enum):
    INLINE = "inline"
    IMAGE = "image"
    REFERENCE = "reference"  # an image too, if it is written with a label
    DEFINITION = "definition"
    HTML = "html"
    AUTOLINK = "autolink"
    UNDEFINED = "undefined"  # `[text][label]` with no such label, on a page that defines others


class Link(NamedTuple):
    target: str  # escapes and entities resolved, but not percent-decoded
    span: Span
    text: Span
    destination: Span  # where the target, or the label that stands for it, is written
    kind: LinkKind

    def moved(self, by: int) -> "Link":
        return self._replace(span=self.span.moved(by), text=self.text.moved(by), destination=self.destination.moved(by))


class Heading(NamedTuple):
    level: int
    text: str
    slug: str  # its `{#id}`, if it has one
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
    comments: list[Span] = field(default_factory=list)


def parse(string: str) -> Document:
    return _Reader(string).read()


def is_table(string: str) -> bool:
    return pyromark.html(string, options=_OPTIONS).startswith("<table>")


def content_start(string: str) -> int:
    """Where the page begins, after any front matter."""
    match = _FRONT_MATTER.match(string)
    return match.end() if match else 0


class _Reader:
    def __init__(self, string: str) -> None:
        self.string = string
        self.start = content_start(string)
        self.body = string[self.start :]
        self.offset = offsets_of(self.body.encode())
        self.document = Document()
        self.slugger = Slugger()
        self.undefined: set[Span] = set()
        self.aliases: dict[str, Span] = {}
        self.images = 0  # how many are open: their text is not shown
        self.words: list[str] | None = None  # of the open heading

    def read(self) -> Document:
        self._definitions()
        callback = self._undefined if self.document.links else None
        opened: list[Any] = []
        last = 0  # the byte where the previous event ended
        events: Any = pyromark.events_with_range(self.body, options=_OPTIONS, broken_link_callback=callback)
        for event, where in events:
            if type(event) is str:
                event = {"Text": "\n" if event.endswith("Break") else ""}
            if "Start" in event:
                opened.append(event["Start"])
                last = where["start"]
                if type(event["Start"]) is dict:
                    self._open(event["Start"])
                continue
            if "End" in event:
                tag = opened.pop()
                if type(tag) is dict:
                    self._close(tag, where, last)
                elif tag == "HtmlBlock":
                    self._html(self._span(where))
            elif "Text" not in event or self.words is not None:
                self._leaf(event, where)
            last = where["end"]
        self._undefined_links()
        self.document.links.sort(key=lambda link: link.span)
        self.document.anchors = self.aliases | self.document.anchors
        return self.document

    def _span(self, where: Any) -> Span:
        return Span(self.start + self.offset(where["start"]), self.start + self.offset(where["end"]))

    def _open(self, tag: dict[str, Any]) -> None:
        if "Heading" in tag:
            self.words = []
        elif "Image" in tag:
            self.images += 1

    def _close(self, tag: dict[str, Any], where: Any, last: int) -> None:
        if "Link" in tag:
            self._link(tag["Link"], self._span(where), self.start + self.offset(last), LinkKind.INLINE)
        elif "Image" in tag:
            self.images -= 1
            self._link(tag["Image"], self._span(where), self.start + self.offset(last), LinkKind.IMAGE)
        elif "Heading" in tag:
            self._heading(int(tag["Heading"]["level"][1]), self._span(where), self.start + self.offset(last))
        elif type(tag.get("CodeBlock")) is dict:
            span = self._span(where)
            start = self.string.find("\n", *span) + 1 or span.end
            content = Span(start, max(start, self.start + self.offset(last)))
            self.document.fences.append(Fence(span, content, tag["CodeBlock"]["Fenced"]))

    def _leaf(self, event: dict[str, Any], where: Any) -> None:
        if self.words is not None and not self.images:
            self.words.append(event.get("Text") or event.get("Code", ""))
        if "Code" in event:
            span = self._span(where)
            written = span.of(self.string)
            content = written.strip("`")
            margin = (len(written) - len(content)) // 2
            margin += content[0] in " \n" and content[-1] in " \n" and not content.isspace()
            self.document.code_spans.append(Span(span.start + margin, span.end - margin))
        elif "InlineHtml" in event:
            self._html(self._span(where))

    def _link(self, tag: dict[str, str], span: Span, last: int, kind: LinkKind) -> None:
        if self.images:
            return
        target, form = tag["dest_url"], tag["link_type"]
        if form in ("Autolink", "Email"):
            inner = Span(span.start + 1, span.end - 1)
            target = f"mailto:{target}" if form == "Email" else target
            self.document.links.append(Link(target, span, inner, inner, LinkKind.AUTOLINK))
            return
        start = span.start + (2 if kind is LinkKind.IMAGE else 1)
        text = Span(start, max(start, self.string.find("]", max(start, last), span.end)))
        if form == "Inline":
            destination = self._destination(text.end + 2, span.end - 1)
        else:
            kind = LinkKind.REFERENCE
            destination = Span(text.end + 2, span.end - 1) if form == "Reference" else text
            if form == "Collapsed":
                span = Span(span.start, text.end + len("][]"))
        self.document.links.append(Link(target, span, text, destination, kind))

    def _destination(self, start: int, end: int) -> Span:
        match = _DESTINATION.match(self.string, start, end)
        return Span(*match.span(match.lastindex or 0)) if match else Span(end, end)

    def _definitions(self) -> None:
        if "]:" not in self.body:
            return
        for definition in pyromark.reference_definitions(self.body, options=_OPTIONS).values():
            span = self._span(definition["span"])
            if label := _LABEL.search(self.string, *span):
                destination = self._destination(label.end() + 1, span.end)
                link = Link(definition["dest"], span, Span(*label.span(1)), destination, LinkKind.DEFINITION)
                self.document.links.append(link)

    def _undefined(self, broken: Any) -> None:
        if broken["link_type"] == "Reference":
            self.undefined.add(self._span(broken["span"]))

    def _undefined_links(self) -> None:
        starts = sorted(link.span.start for link in self.document.links) if self.undefined else []
        for span in self.undefined:
            middle = self.string.rfind("][", *span)
            # In `[a][b](c)` the label turns out to be a link of its own.
            if middle > 0 and bisect_left(starts, middle) == bisect_left(starts, span.end):
                text = Span(self.string.index("[", span.start) + 1, middle)
                label = Span(middle + 2, span.end - 1)
                self.document.links.append(Link(label.of(self.string), span, text, label, LinkKind.UNDEFINED))

    def _heading(self, level: int, span: Span, last: int) -> None:
        shown, self.words = "".join(self.words or ()), None
        written = span.of(self.string).rstrip("\n")
        span = Span(span.start, span.start + len(written))
        start = span.start if "\n" in written else span.end - len(written.lstrip(" \t").lstrip("#").lstrip(" \t"))
        title = self.string[start:last].rstrip(" \t")
        anchor = self.slugger.slug(shown)
        self.document.anchors.setdefault(anchor, span)
        if (own := _HEADING_ID.search(title)) and "{" in shown:
            title, shown, anchor = title[: own.start()].rstrip(), shown.rpartition("{")[0].rstrip(), own[1]
            self.document.anchors.setdefault(anchor, span)
            self.aliases.setdefault(slug(shown), span)
        heading = Heading(level, " ".join(shown.split()), anchor, span, Span(start, start + len(title)))
        self.document.headings.append(heading)

    def _html(self, span: Span) -> None:
        for match in _COMMENT_OR_TAG.finditer(self.string, *span):
            whole = Span(*match.span())
            if match["comment"]:
                self.document.comments.append(whole)
                continue
            for attribute in _ATTRIBUTE.finditer(self.string, match.end("tag"), whole.end):
                if attribute.lastindex in (None, 1):
                    continue
                value = Span(*attribute.span(attribute.lastindex or 0))
                name, text = attribute[1].lower(), html.unescape(value.of(self.string))
                if name in ("href", "src"):
                    self.document.links.append(Link(text.strip(), whole, value, value, LinkKind.HTML))
                elif name in ("id", "name"):
                    self.document.anchors.setdefault(text, whole)
