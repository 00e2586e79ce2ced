import json
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import given, settings

from kwlsp.markdown.document import Dialect, LinkKind, parse
from kwlsp.markdown.slugs import Slugger
from tests.markdown.strategies import pages
from tests.reference import reference


def links(page):
    return [
        (link.kind, link.target, link.span.of(page), link.text.of(page), link.destination.of(page))
        for link in parse(page).links
    ]


class Targets(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found += [unquote(value) for name, value in attributes if name in ("href", "src")]


def test_links_agree_with_every_commonmark_example():
    examples = json.loads(reference("oracles/commonmark-0.31.2-spec.json").read_text("utf-8"))
    wrong = []
    for example in examples:
        shown = [link for link in parse(example["markdown"]).links if link.kind.name not in ("DEFINITION", "UNDEFINED")]
        if [unquote(link.target) for link in shown] != Targets(example["html"]).found:
            wrong.append(example["example"])
    assert len(examples) > 600
    assert wrong == []


def test_slugs_agree_with_github():
    fixtures = json.loads(reference("oracles/github-slugger-fixtures.json").read_text("utf-8"))
    slugger = Slugger()
    assert len(fixtures) == 78
    assert [each["name"] for each in fixtures if slugger.slug(each["input"]) != each["expected"]] == []


@pytest.mark.parametrize(
    ("written", "kind", "target", "text", "destination"),
    [
        ("[a](b.md)", LinkKind.INLINE, "b.md", "a", "b.md"),
        ("[]()", LinkKind.INLINE, "", "", ""),
        ('[`x]` *é*]( <my op.md> "t)" )', LinkKind.INLINE, "my op.md", "`x]` *é*", "my op.md"),
        (r"[a\]](f\_(1)&amp;%20.md#x)", LinkKind.INLINE, "f_(1)&%20.md#x", r"a\]", r"f\_(1)&amp;%20.md#x"),
        ("[a [b] c](\nd.md)", LinkKind.INLINE, "d.md", "a [b] c", "d.md"),
        ("![😀](i.png 'x')", LinkKind.IMAGE, "i.png", "😀", "i.png"),
        ("<a@example.org>", LinkKind.AUTOLINK, "mailto:a@example.org", "a@example.org", "a@example.org"),
        ("<IMG alt='src=no' SRC=\"a&amp;b\">", LinkKind.HTML, "a&b", "a&amp;b", "a&amp;b"),
    ],
)
def test_a_link_and_its_parts(written, kind, target, text, destination):
    assert links(f"前 {written} after") == [(kind, target, written, text, destination)]


def test_references_definitions_and_undefined_labels():
    assert links("[a][Ref] [ref][] [b][gone] w[i] [c][d](e)\n\n> [ref]:\n> <x y.md>\n") == [
        (LinkKind.REFERENCE, "x y.md", "[a][Ref]", "a", "Ref"),
        (LinkKind.REFERENCE, "x y.md", "[ref][]", "ref", "ref"),
        (LinkKind.UNDEFINED, "gone", "[b][gone]", "b", "gone"),
        (LinkKind.INLINE, "e", "[d](e)", "d", "e"),
        (LinkKind.DEFINITION, "x y.md", "[ref]:\n> <x y.md>", "ref", "x y.md"),
    ]


@pytest.mark.parametrize(
    "page",
    [
        "<!-- [a](gone.md) <a href='x'> -->",
        "```\nfns[i](x)\n```",
        "`[a](b)`",
        "- [x] port",
        "grid[i][j]",
        "---\ntags: [gpu](x)\n---\n",
        "+++\nsee = '[a](b)'\n+++\n",
        "note[^1]\n\n[^1]: word",
        "[" * 50_000,
    ],
    ids=lambda page: page[:20],
)
def test_what_is_no_link(page):
    assert links(page) == []


def test_text_between_two_rules_is_content():
    assert [link[1] for link in links("---\n[a](b)\n\n---\nkey: [c](d)\n---\n")] == ["b", "d"]


def test_headings():
    page = "---\na: b\n---\n## Args\n> ### `__init__` *x* ##\n\nArgs\n====\n# K {#key}\n## ⚙️ 設定\n# set {a}\n#\n"
    assert [(h.level, h.text, h.slug, h.title.of(page)) for h in parse(page).headings] == [
        (2, "Args", "args", "Args"),
        (3, "__init__ x", "__init__-x", "`__init__` *x*"),
        (1, "Args", "args-1", "Args"),
        (1, "K", "key", "K"),
        (2, "⚙️ 設定", "\ufe0f-設定", "⚙️ 設定"),
        (1, "set {a}", "set-a", "set {a}"),
        (1, "", "", ""),
    ]


def test_anchors():
    page = '# K {#key}\n\n<a name="n"></a> `<a id="no">`\n\n<div\n id=d>\n<!-- <a id="nor"> -->\n'
    anchors = {anchor: span.of(page) for anchor, span in parse(page).anchors.items()}
    heading = "# K {#key}"
    assert anchors == {"key": heading, "k": heading, "k-key": heading, "n": '<a name="n">', "d": "<div\n id=d>"}


def test_code_and_comments():
    page = "é `a` `` `b` `` <!-- c --> `<!-- no -->`\n\n```py x\n1\n\n```\n\n<!--\nd\n-->\n\n~~~\n~~~\n````\nopen"
    document = parse(page)
    assert [span.of(page) for span in document.code_spans] == ["a", "`b`", "<!-- no -->"]
    assert [span.of(page) for span in document.comments] == ["<!-- c -->", "<!--\nd\n-->"]
    assert [(f.info, f.content.of(page)) for f in document.fences] == [("py x", "1\n\n"), ("", ""), ("", "open")]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(pages)
def test_every_part_lies_within_its_whole(page):
    document = parse(page)
    nested = [(link.span, part) for link in document.links for part in (link.text, link.destination)]
    nested += [(heading.span, heading.title) for heading in document.headings]
    nested += [(fence.span, fence.content) for fence in document.fences]
    nested += [(span, span) for span in (*document.code_spans, *document.comments, *document.anchors.values())]
    for whole, part in nested:
        assert 0 <= whole.start <= part.start <= part.end <= whole.end <= len(page)
    for link in document.links:
        written = link.destination.of(page)
        if link.kind in (LinkKind.INLINE, LinkKind.IMAGE, LinkKind.DEFINITION) and not set(written) & set("\\&\0"):
            assert written == link.target


def test_indented_code_is_told_from_a_fence():
    page = "Text\n\n    one\n    two\n\n```\nthree\n```\n"
    assert [span.of(page) for span in parse(page).indented_code] == ["one\n    two\n"]


@pytest.mark.parametrize(
    ("page", "headings"),
    [
        ("<H2 class=x>Tea &amp; <i>cake</i></H2>", [(2, "tea--cake", "Tea &amp; <i>cake</i>")]),
        ("<h1>\n<img src=a>\n  Tea\n</h1>", [(1, "--tea", "Tea")]),
        ("<h3>\n\nTea\n\n</h3>", [(3, "tea", "Tea")]),
        ("Drink <h2>*hot* tea</h2>", [(2, "hot-tea", "*hot* tea")]),
        ("# Tea\n<h2>Tea</h2>\n\n# Tea", [(1, "tea", "Tea"), (2, "tea-1", "Tea"), (1, "tea-2", "Tea")]),
        ("<h2>Never closed\n\n# Tea\n\n</h2>", [(1, "tea", "Tea")]),
        ("# A <h2>B</h2>", [(1, "a-b", "A <h2>B</h2>")]),
        ("<!-- <h2>A</h2> -->\n\n`<h2>B</h2>`", []),
    ],
)
def test_html_headings(page, headings):
    assert [(each.level, each.slug, each.title.of(page)) for each in parse(page).headings] == headings


@pytest.mark.parametrize(
    ("value", "urls"),
    [
        ("a.png", ["a.png"]),
        (" a.png 1x,b.png 480w ,\n c.png, d.png,", ["a.png", "b.png", "c.png", "d.png"]),
        ("a,b.png 2x, data:image/png;base64,AA 3x", ["a,b.png", "data:image/png;base64,AA"]),
        (" , ", []),
    ],
)
def test_srcset(value, urls):
    assert [destination for *_, destination in links(f'<source srcset="{value}">')] == urls


@pytest.mark.parametrize(
    ("page", "is_link"),
    [
        ("$f[a](b)$", False),
        ("so ($f[a](b)$), and", False),
        ("so $$ f[a](b) $$ and", False),
        ("> $$\n> f[a](b) \\\\\n> $$", False),
        ("$5 for [a](b), or US$6", True),
        ("$ ls [a](b) $", True),
        ("\\$x [a](b) y$", True),
        ("` $x` [a](b) `y$`", True),
        ("$x$ [a](b) $y$", True),
        ("[$x$](b)", True),
        ("$$\n\n[a](b)\n\n$$", True),
        ("$$\nx\n$$\n[a](b)\n$$\ny\n$$", True),
    ],
)
def test_math(page, is_link):
    assert bool(links(page)) == is_link


@pytest.mark.parametrize("opening", ["!!! note", '!!! tip "See"', "??? note", "???+ note", '=== "Tab"'])
def test_admonitions(opening):
    inside = ["[a](é)", "    [b](code)", opening, "    [c](inner)", "```", "[d](fenced)", "```"]
    page = "\n\n    ".join([opening, *inside])
    assert [link.destination.of(page) for link in parse(page, Dialect.MKDOCS).links] == ["é", "inner"]
    assert parse(page).links == []
