"""C, C++ and CUDA, which are all read with the C++ grammar."""

from dataclasses import replace

from kwlsp.source.language import Language

_C = Language(
    name="C",
    folder="c",
    fence="c",
    grammar="tree_sitter_cpp.language",
    suffixes=(".c",),
    separator="::",
    line_comment="//",
    has_block_comments=True,
    has_angle_brackets=True,
    self_names=("this",),
    has_includes=True,
    manifests=("compile_commands.json", ".rsp"),
    markup="doxygen.DOXYGEN",
    dot_follows_modules=False,
    type_comes_first=True,
    not_types=r"\\\n|\[\[[^\[\]]*+\]\]|\#(?:[^\n\\]|\\\n?)*+|__attribute__\s*\(\((?:[^()]|\([^()]*\))*+\)\)",
    special_types={"tuple": "tuple", "function": "first"},
    iteration="begin operator*",
    arrow="operator->?",
    dereference="__target",
    has_overloads=True,
)
_CPP_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc")
_CPP_SOURCES = (".cc", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".ino", ".mm", ".metal")

LANGUAGES = (
    _C,
    replace(_C, name="C++", fence="cpp", suffixes=_CPP_HEADERS + _CPP_SOURCES),
    replace(_C, name="CUDA", fence="cpp", suffixes=(".cu", ".cuh", ".hip")),
)
