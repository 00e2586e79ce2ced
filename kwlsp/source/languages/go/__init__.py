"""Go."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Go",
        folder="go",
        fence="go",
        grammar="tree_sitter_go.language",
        suffixes=(".go",),
        line_comment="//",
        has_block_comments=True,
        folder_is_package=True,
        manifests=("go.mod", "go.work"),
        folder_files=("doc",),
        markup="markdown.MARKDOWN",
        exports_capitals=True,
        special_types={"any": "unknown"},
        iteration="__index",
        narrows=True,
        has_implicit_interfaces=True,
        values_are_first_items=True,
    ),
)
