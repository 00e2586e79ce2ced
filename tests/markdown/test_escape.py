import html

import pyromark
import pytest
from hypothesis import given, settings

from kwlsp.markdown.document import parse
from kwlsp.markdown.escape import code, fenced, plain
from tests.markdown.strategies import texts

GITHUB = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("snake_case, a < b && c > d (C#) - 1.5!?", "snake_case, a < b && c > d (C#) - 1.5!?"),
        ("__init__", r"\_\_init\_\_"),
        ("![x](y) <b>", r"!\[x\](y) \<b>"),
        ("http://h www.h a@h", r"http\://h www\.h a\@h"),
        ("1. a\n    - b\n# c", "1\\. a\n\\- b\n\\# c"),
    ],
)
def test_plain_escapes_no_more_than_it_must(text, escaped):
    assert plain(text) == escaped


@settings(derandomize=True, max_examples=400, deadline=None)
@given(texts.filter(lambda text: "\0" not in text))
def test_plain_text_renders_as_itself(text):
    rendered = pyromark.html(plain(text), options=GITHUB).replace("<p>", "").replace("</p>", "")
    assert "<" not in rendered
    assert html.unescape(rendered).split() == text.split()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts.filter(lambda text: text.strip()))
def test_code_holds_any_text(text):
    span = f"a {code(text)}"
    assert [each.of(span) for each in parse(span).code_spans] == [text.replace("\n", " ")]
    block = fenced(text, "py`\nthon")
    assert [(fence.content.of(block), fence.info) for fence in parse(block).fences] == [(f"{text}\n", "py thon")]
