"""Terraform and OpenTofu."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Terraform",
        folder="terraform",
        fence="hcl",
        grammar="tree_sitter_hcl.language",
        suffixes=(".tf", ".tofu", ".tfvars"),
        line_comment="#",
        has_block_comments=True,
        folder_is_package=True,
        has_global_names=True,
        markup="markdown.MARKDOWN",
        hoists_locals=True,
    ),
)
