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
    ),
)
