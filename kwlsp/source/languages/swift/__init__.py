"""Swift."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Swift",
        folder="swift",
        fence="swift",
        grammar="tree_sitter_swift.language",
        suffixes=(".swift",),
        line_comment="//",
        has_block_comments=True,
        has_angle_brackets=True,
        self_names=("self", "Self"),
        has_global_names=True,
        markup="markdown.MARKDOWN",
        name_pattern=r"[^\s`]+",  # A name may be an operator, or a keyword in backticks.
        members_need_self=False,
        imports_name_files=False,
        self_types=("Self",),
        super_name="super",
        implicit_parameters=("$0", "$1", "$2"),
        not_types=r"@\w++",
        special_types={"Optional": "first", "Any": "unknown"},
        iteration="makeIterator next",
        has_extensions=True,
    ),
)
