"""Each case gives a comment, and the Markdown that is written from its model."""

import textwrap

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwlsp.markdown.document import parse
from kwlsp.markdown.markup import MARKDOWN, PLAIN
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.source.markups import plain
from kwlsp.source.markups.doxygen import DOXYGEN
from kwlsp.source.markups.excerpt import excerpt
from kwlsp.source.markups.formulas import formula
from kwlsp.source.markups.markdown import MARKDOWN as GO_DOC
from kwlsp.source.markups.markdown import RUSTDOC
from kwlsp.source.markups.rest import REST
from kwlsp.source.markups.tags import JAVADOC, JSDOC, KDOC
from kwlsp.source.markups.writer import DocWriter
from kwlsp.source.markups.xml import XML_DOC

MARKUPS = (REST, DOXYGEN, JAVADOC, JSDOC, KDOC, XML_DOC, GO_DOC, RUSTDOC, plain.PLAIN)


def written(markup, comment, style=MARKDOWN):
    return "\n\n".join(DocWriter(style, "x").comment(markup.read(textwrap.dedent(comment).strip())))


@pytest.mark.parametrize(
    ("markup", "comment", "expected"),
    [
        (REST, "Undoes :meth:`~kiln.Kiln.fire` for a :py:class:`Pot`.", "Undoes `fire` for a `Pot`."),
        (REST, "See :ref:`the guide <firing>` and `this <https://a.example>`_.", "See the guide and this."),
        (REST, r"It is :math:`\frac{a + b}{2}` in ``Pot``\ s [1]_.", r"It is `(a + b)/2` in `Pot`s \[1\]."),
        (REST, "Calls __init__ with *args and **kwargs.", "Calls `__init__` with `*args` and `**kwargs`."),
        (REST, "It is *not* **safe**.", "It is *not* **safe**."),
        (REST, "Run it::\n\n    fire(pot)\n\nDone.", "Run it:\n\n```x\nfire(pot)\n```\n\nDone."),
        (
            REST,
            "Fires.\n\n.. note:: It is\n   hot.\n\n.. _label:\n\n.. image:: a.png",
            "Fires.\n\n**Note:** It is hot.",
        ),
        (REST, "Fires.\n\n.. deprecated:: 2.1\n   Use ``bake``.", "Fires.\n\n**Deprecated:** Since 2.1. Use `bake`."),
        (DOXYGEN, r"\brief Gives \c nullptr if @p pot is \b wet.", "Gives `nullptr` if `pot` is **wet**."),
        (DOXYGEN, "@class Kiln\nHolds a vector<T> of pots.", "Holds a `vector<T>` of pots."),
        (DOXYGEN, "Fires.\n@code{.cpp}\nfire();\n@endcode", "Fires.\n\n```x\nfire();\n```"),
        (DOXYGEN, "Steps:\n- dry\n  - slowly\n- fire", "Steps:\n\n- dry\n  - slowly\n- fire"),
        (DOXYGEN, "Layout:\n\n+---+\n| a |\n+---+", "Layout:\n\n```text\n+---+\n| a |\n+---+\n```"),
        (JAVADOC, "A {@code Map<K, {V}>} of {@link Kiln#fire(int) firings}.", "A `Map<K, {V}>` of firings."),
        (JAVADOC, "Skips {@code <p>}.<p>Uses <code>a &lt; b</code>.", "Skips `<p>`.\n\nUses `a < b`."),
        (JAVADOC, "Does:<ul><li>dry</li><li>fire</li></ul>", "Does:\n\n- dry\n- fire"),
        (JAVADOC, "So:<pre>{@code\nif (a) { b(); }\n}</pre>", "So:\n\n```x\nif (a) { b(); }\n```"),
        (JAVADOC, "Fires.\n@see #cool()\n@see Pot\n@author Nobody", "Fires.\n\n**See also:** `cool()`, `Pot`"),
        (
            JSDOC,
            "Fires.\n@example\nfire()\n\ncool()\n@private",
            "Fires.\n\n**Example:**\n\n```x\nfire()\n\ncool()\n```",
        ),
        (GO_DOC, "Wraps [io.Reader], a[i] and [a page](https://a.example).", "Wraps `io.Reader`, `a[i]` and a page."),
        (GO_DOC, "See [`Pot`] and [the guide].\n\n[the guide]: https://a.example", "See `Pot` and the guide."),
        (
            RUSTDOC,
            "Fires.\n\n# Examples\n\n```\n# use a;\nfire();\n```",
            "Fires.\n\n**Example:**\n\n```x\nfire();\n```",
        ),
        (RUSTDOC, "Fires.\n\n# Panics\n\nIf wet.", "Fires.\n\n**Panics**\n\nIf wet."),
    ],
)
def test_markup_is_rendered(markup, comment, expected):
    assert written(markup, comment) == expected


@pytest.mark.parametrize(
    ("markup", "comment"),
    [
        (REST, "Fires.\n\nArgs:\n    heat (int): How\n        hot.\nReturns:\n    A pot.\nRaises:\n    Crack: If wet."),
        (
            REST,
            "Fires.\nParameters\n---\nheat : int\n    How hot.\nReturns\n---\nA pot.\nRaises\n---\nCrack\n  If wet.",
        ),
        (REST, "Fires.\n\n:param heat: How\n    hot.\n:type heat: int\n:returns: A pot.\n:raises Crack: If wet."),
        (DOXYGEN, "@brief Fires.\n\\param[in] heat How\n  hot.\n@return A pot.\n@throws Crack If wet."),
        (JAVADOC, "Fires. @param heat How hot.\n@return A pot.\n@throws Crack If wet."),
        (JAVADOC, "Fires.\n@param int $heat How hot.\n@return A pot.\n@throws Crack If wet."),
        (JSDOC, "Fires.\n@param {int} [heat=1] - How hot.\n@returns A pot.\n@throws {Crack} If wet."),
        (RUSTDOC, "Fires.\n# Arguments\n* `heat` - How hot.\n# Returns\nA pot.\n\n# Errors\n\n* `Crack`: If wet."),
        (GO_DOC, "Fires.\n- Parameter heat: How hot.\n- Returns: A pot.\n- Throws: Crack: If wet."),
        (
            XML_DOC,
            '<summary>\nFires.\n</summary>\n<param name="heat">How hot.</param>\n<returns>A pot.</returns>\n'
            '<exception cref="Crack">If wet.</exception>',
        ),
    ],
)
def test_every_notation_gives_the_same_model(markup, comment):
    shown = written(markup, comment, PLAIN).replace(" (int)", "").replace("$", "")
    assert shown == "Fires.\n\nParameters:\n\n- heat: How hot.\n\nReturns: A pot.\n\nErrors: Crack: If wet."


@pytest.mark.parametrize(
    ("markup", "comment", "names"),
    [
        (REST, ":func:`~a.b` :class:`the pot <c.Pot>` :ref:`d` ``e``", ["a.b", "c.Pot"]),
        (JAVADOC, "{@link Kiln#fire(int, int)} {@link #cool} {@link https://a.example}", ["Kiln.fire", "cool"]),
        (RUSTDOC, "[`Pot<T>`] [it](crate::a::b) [`m!`] [struct@Kiln]", ["Pot", "crate::a::b", "m", "Kiln"]),
        (DOXYGEN, r"\ref a::B.", ["a::B"]),
    ],
)
def test_references_keep_their_target(markup, comment, names):
    assert [run.reference for run in markup.read(comment).summary if run.reference] == names


def test_a_formula():
    assert formula(r"\text{n\_out} = \left\lfloor \sqrt{x_{i} + \alpha} \right\rfloor") == "n_out = ⌊ √(x_i + α) ⌋"


@pytest.mark.parametrize(
    "comment", ["Fires a pot. It is\nhot.", "Fires a :class:`pot`.\n\nMore.", ".. _a:\n\nFires a pot."]
)
def test_the_first_sentence(comment):
    assert DocReader.of(language_of("a.py")).first_sentence(comment) == "Fires a pot."


def test_an_excerpt_keeps_every_parameter_and_the_start_of_the_example():
    arguments = "".join(f"    p{number}: Number {number}. {'It goes on and on. ' * 20}\n" for number in range(12))
    comment = f"Fires.\n\n{'More words. ' * 300}\n\nArgs:\n{arguments}\nExample:\n" + "    >>> fire()\n" * 50
    lines = "\n\n".join(DocWriter(PLAIN, "").comment(excerpt(REST.read(comment), 30))).split("\n")
    assert sum(1 + len(line) // 101 for line in lines) <= 30
    assert all(any(line.startswith(f"- p{number}: Number {number}.") for line in lines) for number in range(12))
    assert lines[-2:] == [">>> fire()", "…"]


PIECES = [
    *"`\\[]()<>!#*_-=|~:{}@& \na1.", "```", "[a](b)", "![a](http://b)", "<a href=b>", "<img src=b>", "\n\n", "    ",
    "# a", "[a]: b", "http", "://a.example", "www", "&lt;", "<b>", "</b>", "<code>", "</code>", "<pre>", "</pre>",
    "{@link ", "{@code ", "@param ", "Args:\n", ":math:", ":ref:", "\n- ", "\n---\n", ".. note::", "**",
]  # fmt: skip


@pytest.mark.parametrize("markup", MARKUPS)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_a_comment_adds_no_link_image_heading_or_html(markup, pieces):
    doc = markup.read("".join(pieces))
    for shown in doc, excerpt(doc, 8):
        page = "\n\n".join([*DocWriter(MARKDOWN, "x").comment(shown), "## End"])
        document = parse(page)
        assert (document.links, [heading.text for heading in document.headings]) == ([], ["End"])
        assert not any(tag in pyromark.html(page) for tag in ("<a", "<img", "<b>", "<hr", "<blockquote"))


@pytest.mark.parametrize(
    ("markup", "comment", "expected"),
    [
        (
            JAVADOC,
            'Use it:\n{@snippet lang="java" :\n  if (a) {\n    fire(); // @highlight regex="f"\n  }\n}\nDone.',
            "Use it:\n\n```x\nif (a) {\n  fire();\n}\n```\n\nDone.",
        ),
        (JAVADOC, 'Fires. {@snippet file="Kiln.java" region="a:b"}', "Fires."),
        (JSDOC, "Needs [a hot kiln]{@link Kiln}.", "Needs a hot kiln."),
        (
            JSDOC,
            "@example <caption>With one pot</caption>\nfire(pot)\n@returns ash",
            "**Returns:** ash\n\n**Example:** With one pot\n\n```x\nfire(pot)\n```",
        ),
        (KDOC, "Fires a [Pot] in [the kiln][Kiln], as `a[i]`.", "Fires a `Pot` in the kiln, as `a[i]`."),
        (KDOC, "@param[pot] a [Pot]", "**Parameters:**\n\n- `pot`: a `Pot`"),
        (XML_DOC, "<summary>A <c><![CDATA[List<Pot>]]></c>.</summary>", "A `List<Pot>`."),
        (XML_DOC, "<code><![CDATA[\nif (a < b && c)\n  Go();\n]]></code>", "```x\nif (a < b && c)\n  Go();\n```"),
        (DOXYGEN, r"Fires.\n Then cools.", "Fires.\n\nThen cools."),
        (DOXYGEN, r"Ends with `\n` or \c \n here.", r"Ends with `\n` or `\n` here."),
        (DOXYGEN, r"A %Kiln is 5\% full, as %d or %lld says.", "A Kiln is 5% full, as %d or %lld says."),
        (REST, r"Takes Pot\ s.", "Takes Pots."),
        (REST, "Returns\n-------\nlist of str\n    The glazes.", "**Returns:** `list of str`: The glazes."),
    ],
)
def test_rarer_markup_is_not_shown_raw(markup, comment, expected):
    assert written(markup, comment) == expected
