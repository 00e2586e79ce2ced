from lsprotocol import types

from kwlsp.base.text import Span
from kwlsp.features.semantic_tokens import semantic_tokens
from tests.editor import eventually
from tests.features.asking import on_page
from tests.features.test_hints import BOOK, PAGE

WHOLE = Span(0, 10_000)


def kinds(fixture, page, span=WHOLE, *more):
    lines = fixture.texts[page].split("\n")
    tokens = on_page(fixture, semantic_tokens, page, span, *more)
    return {lines[start.line][start.column : end.column]: kind for (_, start, end), kind in tokens}


def test_real_names_have_a_kind_and_mere_words_have_none(make):
    assert kinds(make(BOOK), PAGE) == {
        "Base": "struct",
        "Gauge": "class",
        "read": "method",
        "base.h": "namespace",
        "Reads": None,
        "times": None,
        "Architecture": None,
    }


def test_a_range(make):
    fixture = make(BOOK)
    start = fixture.texts[PAGE].index("Gauge`**")
    assert kinds(fixture, PAGE, Span(start + 2, start + 20)) == {"Gauge": "class"}


def test_a_name_that_was_not_looked_up_in_time_is_not_dimmed(make):
    assert kinds(make(BOOK), PAGE, WHOLE, 0) == {"Gauge": "class"}


def test_of_prose_only_the_words_that_it_lacks_are_dimmed(make):
    fixture = make("--- notes.txt\nThe Boiler leaks.\n--- book notes.txt: Boiler Architecture")
    assert kinds(fixture, "docs/notes.txt_kw.md") == {"Architecture": None}


def test_nothing_is_said_without_an_origin(make):
    fixture = make("--- docs/gone.h_kw.md\n# Keywords: `gone.h`\n\n- **`Gauge`**: x\n")
    assert kinds(fixture, "docs/gone.h_kw.md") == {}


def test_other_markdown_is_left_alone(make):
    assert on_page(make(BOOK), semantic_tokens, "docs/lib/gauge.h_docs.md", WHOLE) is None


async def test_over_the_protocol(start):
    editor = await start("--- g.py\nclass Größe: ...\n--- book g.py: Größe Architecture")
    document = editor.document("docs/g.py_kw.md")

    async def whole():
        answer = await editor.client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))
        return answer and list(answer.data)

    length = 7 if editor.units == "utf-8" else 5
    assert await whole() == [12, 5, length, 1, 0, 1, 5, 12, 0, 0]
    second = types.SemanticTokensRangeParams(document, types.Range(types.Position(13, 0), types.Position(14, 0)))
    assert list((await editor.client.text_document_semantic_tokens_range_async(second)).data) == [13, 5, 12, 0, 0]
    editor.configure({"semanticTokens": False})
    await eventually(whole, [])
