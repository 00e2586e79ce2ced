"""YAML. It is read without a grammar, so that a template or a file with an error still has its keys."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="YAML",
        folder="yaml",
        fence="yaml",
        suffixes=(".yaml", ".yml"),
        line_comment="#",
        borrows=("verbatim.VerbatimDocReader",),
        tokens=r"""(?<![^\s\[{,])(?:(?P<string>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|(?P<comment>#.*))""",
        words_are_text=True,
        is_data=True,
        has_bare_strings=True,
    ),
)
