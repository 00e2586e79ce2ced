"""Makefiles."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Make",
        folder="make",
        fence="makefile",
        file_names=("makefile", "gnumakefile", "makefile.am", "makefile.in"),
        suffixes=(".mk", ".mak", ".make"),
        interpreters=("make",),
        line_comment="#",
        file_is_module=True,
        borrows=("verbatim.VerbatimDocReader", "languages.shell.modules.ShellModuleSystem"),
        tokens=r"(?<![\\$])(?P<comment>#.*)",
        has_bare_strings=True,
    ),
)
