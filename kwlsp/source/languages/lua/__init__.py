"""Lua."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Lua",
        folder="lua",
        fence="lua",
        grammar="tree_sitter_lua.language",
        suffixes=(".lua",),
        interpreters=("lua", "luajit"),
        line_comment="--",
        self_names=("self",),
        file_is_module=True,
        folder_files=("init",),
        markup="tags.JSDOC",
        variables_are_scopes=True,
        assigns_aliases=True,
    ),
)
