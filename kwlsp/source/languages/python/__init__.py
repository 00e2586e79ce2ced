"""Python, with its stub files."""

from kwlsp.source.language import Language

LANGUAGES = (
    Language(
        name="Python",
        folder="python",
        fence="python",
        grammar="tree_sitter_python.language",
        suffixes=(".py", ".pyi", ".pyw"),
        interpreters=("python", "pypy"),
        line_comment="#",
        self_names=("self", "cls"),
        constructor="__init__",
        file_is_module=True,
        manifests=("pyproject.toml", "pytest.ini", "tox.ini", "setup.cfg"),
        folder_files=("__init__",),
        markup="rest.REST",
        hoists_locals=True,
    ),
)
