"""JSON, with or without comments."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="JSON",
        folder="json",
        fence="json",
        suffixes=(".json", ".jsonc", ".avsc", ".webmanifest"),
        line_comment="//",
        has_block_comments=True,
        borrows=("verbatim.VerbatimDocReader",),
        tokens=r'(?P<string>"(?:[^"\\\n]++|\\.)*+"?)|(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))',
        words_are_text=True,
        is_data=True,
    ),
)
