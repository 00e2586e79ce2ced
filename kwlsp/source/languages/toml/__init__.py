"""TOML."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="TOML",
        folder="toml",
        fence="toml",
        grammar="tree_sitter_toml.language",
        file_names=("pipfile",),
        suffixes=(".toml",),
        line_comment="#",
        borrows=("verbatim.VerbatimDocReader",),
        tokens=r"""(?P<string>("{3}|'{3})(?s:.*?)(?:\2|\Z)|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)|(?P<comment>#.*)""",
        words_are_text=True,
        is_data=True,
    ),
)
