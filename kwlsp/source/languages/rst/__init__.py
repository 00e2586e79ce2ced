"""reStructuredText."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="reStructuredText",
        folder="rst",
        fence="rst",
        suffixes=(".rst", ".rest"),
        separator=" > ",
    ),
)
