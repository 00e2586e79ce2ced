"""Kotlin."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Kotlin",
        folder="kotlin",
        fence="kotlin",
        grammar="tree_sitter_kotlin.language",
        suffixes=(".kt", ".kts"),
        line_comment="//",
        has_block_comments=True,
        has_angle_brackets=True,
        self_names=("this",),
        has_global_names=True,
        markup="tags.KDOC",
        name_pattern=r"(?<=`)[^`.\n]+(?=`)|\w+",  # Backticks allow spaces in a name.
        members_need_self=False,
        imports_name_files=False,
        super_name="super",
        implicit_parameters=("it",),
        not_types=r"@[\w.:]++",
        iteration="iterator next",
        narrows=True,
        has_overloads=True,
        has_extensions=True,
        sees_family="java",
    ),
)
