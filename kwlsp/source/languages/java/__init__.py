"""Java."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Java",
        folder="java",
        fence="java",
        grammar="tree_sitter_java.language",
        suffixes=(".java",),
        line_comment="//",
        has_block_comments=True,
        has_angle_brackets=True,
        self_names=("this",),
        folder_is_package=True,
        folder_files=("package-info",),
        markup="tags.JAVADOC",
        calls_see_locals=False,
        public_modifier="public",
        members_need_self=False,
    ),
)
