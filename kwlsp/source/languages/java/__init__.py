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
        separates_methods=True,
        super_name="super",
        type_comes_first=True,
        not_types=r"@[\w.]++(?:\((?:[^()]|\([^()]*+\))*+\))?",
        special_types={"Class": "class"},
        iteration="iterator next",
        has_overloads=True,
        has_functional_interfaces=True,
        sees_family="kotlin",
    ),
)
