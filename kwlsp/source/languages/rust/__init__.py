"""Rust."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Rust",
        folder="rust",
        fence="rust",
        grammar="tree_sitter_rust.language",
        suffixes=(".rs",),
        separator="::",
        line_comment="//",
        has_block_comments=True,
        has_angle_brackets=True,
        self_names=("self", "Self"),
        file_is_module=True,
        manifests=("Cargo.toml",),
        folder_files=("lib", "mod"),
        markup="markdown.RUSTDOC",
        dot_follows_modules=False,
        public_modifier="pub",
        separates_methods=True,
        marks_macros=True,
        self_types=("Self",),
        not_types=r"'\w++(?!')|\#\[[^\]]*+\]|&",
        iteration="into_iter next __try",
        dereference="deref",
        has_extensions=True,
    ),
)
