"""JavaScript, with JSX and Flow, and TypeScript."""

from dataclasses import replace

from kwlsp.source.language import Language

_JAVASCRIPT = Language(
    name="JavaScript",
    folder="javascript",
    fence="javascript",
    grammar="tree_sitter_typescript.language_tsx",  # Unlike JavaScript's own grammar, this one reads Flow's types.
    suffixes=(".js", ".jsx", ".mjs", ".cjs", ".flow"),
    interpreters=("node", "nodejs", "bun"),
    line_comment="//",
    has_block_comments=True,
    has_angle_brackets=True,
    self_names=("this",),
    constructor="constructor",
    file_is_module=True,
    manifests=(".json",),  # A config may extend a file of any name.
    folder_files=("index",),
    markup="tags.JSDOC",
    hoists_locals=True,
    self_types=("this",),
    super_name="super",
    special_types=dict.fromkeys(("any", "unknown", "object"), "unknown")
    | dict.fromkeys(("Partial", "Required", "Readonly", "NonNullable", "NoInfer", "Omit", "Pick", "Exclude"), "first"),
    iteration="__iterate",
    async_type="Promise",
    narrows=True,
    has_overloads=True,
)

LANGUAGES = (
    _JAVASCRIPT,
    replace(_JAVASCRIPT, name="TypeScript", fence="tsx", suffixes=(".tsx",), interpreters=()),
    replace(
        _JAVASCRIPT,
        name="TypeScript",
        fence="typescript",
        grammar="tree_sitter_typescript.language_typescript",
        suffixes=(".ts", ".mts", ".cts"),
        interpreters=("deno", "ts-node", "tsx"),
    ),
)
