"""PHP, alone or inside HTML."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="PHP",
        folder="php",
        fence="php",
        grammar="tree_sitter_php.language_php",
        suffixes=(".php", ".phtml"),
        interpreters=("php",),
        separator="\\",
        member_separator="::",
        line_comment="//",
        has_block_comments=True,
        self_names=("$this", "self", "static"),
        constructor="__construct",
        has_global_names=True,
        markup="tags.JSDOC",
        name_pattern=r"\w+",  # A name has no `$`, and each part of `A\B` is a namespace.
        separates_methods=True,
        self_types=("self", "static"),
        super_name="parent",
        mixin_keywords="use",
        type_comes_first=True,
        iteration="current",
        narrows=True,
    ),
)
