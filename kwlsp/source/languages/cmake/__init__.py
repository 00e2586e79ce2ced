"""CMake. Its grammar has no wheel for macOS, and its commands are easily read without one."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="CMake",
        folder="cmake",
        fence="cmake",
        file_names=("cmakelists.txt",),
        suffixes=(".cmake",),
        line_comment="#",
        has_global_names=True,
    ),
)
