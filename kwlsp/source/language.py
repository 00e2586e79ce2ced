"""The table of languages. A new one is a row here and a file in `queries/`."""

import re
from dataclasses import dataclass, replace

from kwlsp.base import paths


@dataclass(frozen=True)
class Language:
    name: str
    family: str  # languages of one family can use each other's declarations; also names the query file
    fence: str
    suffixes: tuple[str, ...]
    grammar: str  # `module.function` that returns the tree-sitter grammar
    separator: str = "."
    folder_is_package: bool = False  # the files of one folder see each other
    file_is_module: bool = False  # a file's names do not merge with another file's
    has_includes: bool = False
    interpreters: tuple[str, ...] = ()  # as a shebang names them
    comment: str = "//"
    selves: tuple[str, ...] = ()  # what a method calls its own object or type
    constructor: str = ""  # its name, where that is not the type's
    outline: str = ""  # the module here whose `outline` blanks what cannot hold a declaration, so that parsing is quick


_C = Language(
    "C",
    "c",
    "c",
    (".c",),
    "tree_sitter_cpp.language",
    separator="::",
    selves=("this",),
    outline="c_outline",
    has_includes=True,
)
_JAVASCRIPT = Language(
    "JavaScript",
    "javascript",
    "javascript",
    (".js", ".jsx", ".mjs", ".cjs", ".flow"),
    "tree_sitter_typescript.language_tsx",  # unlike JavaScript's own grammar, it reads Flow's types
    file_is_module=True,
    interpreters=("node", "nodejs", "bun"),
    selves=("this",),
    constructor="constructor",
)
_CPP_SUFFIXES = (".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc")

LANGUAGES = (
    _C,
    replace(_C, name="C++", fence="cpp", suffixes=(*_CPP_SUFFIXES, ".cppm", ".ixx", ".ino", ".mm", ".metal")),
    replace(_C, name="CUDA", fence="cpp", suffixes=(".cu", ".cuh", ".hip")),
    Language(
        "Python",
        "python",
        "python",
        (".py", ".pyi", ".pyw"),
        "tree_sitter_python.language",
        file_is_module=True,
        interpreters=("python", "pypy"),
        comment="#",
        selves=("self", "cls"),
        constructor="__init__",
        outline="python_outline",
    ),
    _JAVASCRIPT,
    replace(_JAVASCRIPT, name="TypeScript", fence="tsx", suffixes=(".tsx",), interpreters=()),
    replace(
        _JAVASCRIPT,
        name="TypeScript",
        fence="typescript",
        suffixes=(".ts", ".mts", ".cts"),
        grammar="tree_sitter_typescript.language_typescript",
        interpreters=("deno", "ts-node", "tsx"),
    ),
    Language(
        "Rust",
        "rust",
        "rust",
        (".rs",),
        "tree_sitter_rust.language",
        separator="::",
        file_is_module=True,
        selves=("self", "Self"),
    ),
    Language("Go", "go", "go", (".go",), "tree_sitter_go.language", folder_is_package=True),
    Language("Java", "java", "java", (".java",), "tree_sitter_java.language", folder_is_package=True, selves=("this",)),
    Language(
        "Shell",
        "shell",
        "bash",
        (".sh", ".bash", ".zsh", ".ksh"),
        "tree_sitter_bash.language",
        interpreters=("sh", "bash", "zsh", "ksh", "dash"),
        comment="#",
    ),
)

FOLDER_FILES = ("__init__", "lib", "mod", "doc", "index", "package-info")
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_INTERPRETER = {program: language for language in LANGUAGES for program in language.interpreters}
_SHEBANG = re.compile(r"#! *(?:\S*/)?(?:env +(?:-\S+ +)*)?([a-z-]+)")


def language_of(path: str, string: str = "") -> Language | None:
    """The language of a file by its suffix, else by the shebang of its text."""
    name = paths.name(path).lower()
    if language := _BY_SUFFIX.get(name[name.rfind(".") :]):
        return language
    shebang = _SHEBANG.match(string, 0, 200)
    return _BY_INTERPRETER.get(shebang[1]) if shebang else None
