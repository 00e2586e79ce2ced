"""reStructuredText."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="reStructuredText",
        folder="rst",
        fence="rst",
        suffixes=(".rst", ".rest"),
        separator=" > ",
        markup="rest.REST",
        borrows=("verbatim.ProseDocReader",),
        words_are_text=True,
        has_bare_strings=True,
    ),
)
