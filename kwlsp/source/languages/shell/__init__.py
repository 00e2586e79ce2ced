"""Shell scripts, which are all read with Bash's grammar."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Shell",
        folder="shell",
        fence="bash",
        grammar="tree_sitter_bash.language",
        suffixes=(".sh", ".bash", ".zsh", ".ksh"),
        interpreters=("sh", "bash", "zsh", "ksh", "dash"),
        line_comment="#",
        calls_need_brackets=False,
        has_bare_strings=True,
    ),
)
