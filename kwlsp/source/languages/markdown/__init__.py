"""Markdown that people wrote. A keyword file or a docs page is no source, and is followed to its origin."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Markdown",
        folder="markdown",
        fence="markdown",
        suffixes=(".md", ".markdown", ".mdx"),
        excluded_endings=("_kw.md", "_docs.md"),
        separator=" > ",
        markup="markdown.MARKDOWN",
        borrows=("verbatim.ProseDocReader",),
        words_are_text=True,
        has_bare_strings=True,
    ),
)
