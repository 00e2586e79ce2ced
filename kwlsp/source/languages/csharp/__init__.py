"""C#."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="C#",
        folder="csharp",
        fence="csharp",
        grammar="tree_sitter_c_sharp.language",
        suffixes=(".cs", ".csx"),
        line_comment="//",
        has_block_comments=True,
        has_angle_brackets=True,
        self_names=("this",),
        has_global_names=True,
        markup="xml.XML_DOC",
        name_pattern=r"\w+",  # Each part of `A.B` is a namespace, and `@class` is called `class`.
        members_need_self=False,
        imports_name_files=False,
        super_name="base",
        type_comes_first=True,
        not_types=r"(?m:^[ \t]*+\[.*\]$)",  # a line of attributes
        special_types={"Func": "function", "Action": "procedure", "Nullable": "first", "dynamic": "unknown"},
        iteration="GetEnumerator __current",
        has_overloads=True,
        has_extensions=True,
    ),
)
