import pytest
from lsprotocol import types

from kwlsp.features.completion import completion
from tests.features.asking import at_cursor

BOOK = """
--- shape.py
def area():
    def inner(): ...
class Shape:
    def scale(self): ...
--- book shape.py: Shape
--- docs/my notes.md
# Args
# Args
# Café {#id}
<a id="html"></a>
--- docs/sub/a.md
"""


def offered(make, name, line):
    """The text that is replaced, and the choices for it, with `line` typed at the end of a page."""
    fixture = make(BOOK)
    before, _, after = (fixture.texts.get(name, "# Here\n") + "\n" + line).partition("$0")
    fixture.write(name, before + after)
    fixture.cursor = name, len(before)
    found = at_cursor(fixture, completion)
    if found is None:
        return None
    typed = before.rpartition("\n")[2][found.replaced.start.column :]
    return typed, [each.text or each.label for each in found.choices]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[a](my$0)", ("my", ["my%20notes.md"])),
        ("[a](<./my n$0", ("my n", ["my notes.md"])),
        ("![a](sub/$0", ("", ["a.md"])),
        ("[a](/$0", ("", ["docs", "shape.py"])),
        ("[a](../../$0", None),
        ("[r]: ../sh$0", ("sh", ["shape.py"])),
        ('<a href="su$0', ("su", ["sub"])),
        ("[a](my%20notes.md#$0)", ("", ["args", "args-1", "id", "html"])),
        ("[a](#h$0", ("h", ["here"])),
        ("[a](../shape.py#$0", None),
        ("[a](https://$0", None),
        ("[a][r$0]\n\n[ref]: x.md", ("r", ["ref"])),
        ("`x` [a](su$0", ("su", ["sub"])),
        ("`f[0](su$0", None),
        ("```\n[a](su$0\n```", None),
        ("plain (su$0", None),
    ],
)
def test_in_a_link(make, line, expected):
    assert offered(make, "docs/page.md", line) == expected


@pytest.mark.parametrize(
    ("page", "line", "expected"),
    [
        ("docs", "See `$0`", ("", ["Shape", "area", "scale"])),
        ("docs", "See `a$0", ("a", ["area", "Shape", "scale"])),
        ("docs", "See `Shape.$0`", ("", ["scale"])),
        ("docs", "See `x`$0", None),
        ("docs", "- a$0", None),
        ("docs", "```$0", None),
        ("kw", "- **`$0", ("", ["area", "scale", "Shape"])),
        ("kw", "- sc$0", ("sc", ["scale"])),
    ],
)
def test_the_origins_declarations(make, page, line, expected):
    assert offered(make, f"docs/shape.py_{page}.md", line) == expected


def test_a_long_list_is_cut_and_says_so(make):
    headings = "".join(f"# h{n}\n" for n in range(400))
    found = at_cursor(make(f"--- a.md\n{headings}[a](#$0"), completion)
    assert (len(found.choices), found.complete) == (300, False)
    found = at_cursor(make(f"--- a.md\n{headings}[a](#h399$0"), completion)
    assert (len(found.choices), found.complete) == (1, True)


async def test_the_selected_choice_gets_its_documentation(start):
    editor = await start('--- a.py\ndef area(r):\n    """Of a :class:`Disc`."""\n--- book a.py: area')
    page = "docs/a.py_kw.md"
    asked = types.CompletionParams(editor.document(page), types.Position(12, 7))
    (item,) = (await editor.client.text_document_completion_async(asked)).items
    resolved = await editor.client.completion_item_resolve_async(item)
    assert resolved.documentation.value == "function `a.area`\n\n```python\ndef area(r)\n```\n\nOf a `Disc`."
