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
        self_types=("Self", "cls"),
        super_name="super",
        not_types=r"\\\n",
        special_types={
            **dict.fromkeys(("Union", "Optional"), "union"),
            **dict.fromkeys(("Annotated", "ClassVar", "Final"), "first"),
            **dict.fromkeys(("tuple", "Tuple"), "tuple"),
            **dict.fromkeys(("type", "Type"), "class"),
            **dict.fromkeys(("TypeGuard", "TypeIs"), "guard"),
            **dict.fromkeys(("Any", "object", "Literal"), "unknown"),
            "Callable": "callable",
        },
        assigns_aliases=True,
        iteration="__iter__ __next__",
        narrows=True,
    ),
)
