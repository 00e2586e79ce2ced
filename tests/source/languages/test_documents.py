import pytest

from kwlsp.source.languages import language_of
from tests.source.reading import declared, shown, source

MARKDOWN = """
    # The *harbour*

    ![badge](b.svg)

    Boats rest here.

    ## Using `moor()`
    Tie up first.
    ```
    # no heading
    ```
    <a name="knots"></a>

    Fees
    ----
    [chart]: https://example.org
"""
RST = """
    .. _top:

    =======
    Harbour
    =======

    Boats rest here.

    Using :func:`moor`
    ------------------

    Tie up first::

        Not
        ---

    ----

    Fees
    ----
    .. _`the chart`: https://example.org
"""


def test_markdown_declares_headings_and_link_targets():
    assert declared("md", MARKDOWN) == [
        "heading The harbour file",
        "heading The harbour.Using moor() file",
        "label The harbour.Using moor().knots file",
        "heading The harbour.Fees file",
        "label The harbour.Fees.chart file",
    ]


def test_rst_declares_titles_and_link_targets():
    assert declared("rst", RST) == [
        "label top",
        "heading Harbour file",
        "heading Harbour.Using moor file",
        "heading Harbour.Fees file",
        "label Harbour.Fees.the chart file",
    ]


def test_a_heading_is_documented_by_its_own_first_paragraph():
    assert shown("md", MARKDOWN, "Using moor()") == ("## Using `moor()`", "Tie up first.")
    assert shown("md", "# A\n\n## B\n\nOf B.", "A") == ("# A", "")
    assert shown("rst", RST, "Harbour") == ("=======\nHarbour\n=======", "Boats rest here.")


def test_a_document_is_summed_up_by_its_first_paragraph():
    assert source("md", MARKDOWN).summary == source("rst", RST).summary == "Boats rest here."
    assert source("md", "# A\nRight below.").summary == "Right below."


@pytest.mark.parametrize("name", ["a.py_kw.md", "README.md_docs.md"])
def test_a_page_is_in_no_language(name):
    assert language_of(f"/w/docs/{name}") is None
