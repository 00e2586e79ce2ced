"""The facts that every language is reduced to."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from kwlsp.base.text import Span


class Kind(StrEnum):
    CLASS = "class"
    STRUCT = "struct"
    INTERFACE = "interface"
    ENUM = "enum"
    ALIAS = "alias"
    NAMESPACE = "namespace"
    FUNCTION = "function"
    MACRO = "macro"
    CONSTANT = "constant"
    VARIABLE = "variable"
    METHOD = "method"
    CONSTRUCTOR = "constructor"
    PROPERTY = "property"
    FIELD = "field"
    ENUMERATOR = "enumerator"
    TABLE = "table"
    VIEW = "view"
    CTE = "cte"  # a query that `WITH` names
    COLUMN = "column"
    MODULE = "module"
    RESOURCE = "resource"
    OUTPUT = "output"
    TARGET = "target"  # of a build
    OPTION = "option"
    HEADING = "heading"
    LABEL = "label"  # a link target in a document
    KEY = "key"  # in a data file


TYPES = frozenset({Kind.CLASS, Kind.STRUCT, Kind.INTERFACE, Kind.ENUM, Kind.ALIAS})
MEMBERS = frozenset({Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY, Kind.FIELD, Kind.ENUMERATOR, Kind.COLUMN, Kind.KEY})
CALLABLES = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY})
VALUES = frozenset({Kind.VARIABLE, Kind.CONSTANT, Kind.FIELD, Kind.ENUMERATOR})
NOT_CODE = frozenset({Kind.HEADING, Kind.LABEL, Kind.KEY})  # These are many and rarely wanted, so they rank below code.


class Form(IntEnum):
    """How much of a thing a declaration gives."""

    PROTOTYPE = 0  # a function without its body, or an `extern` variable
    BODY = 1
    FORWARD = 2  # a type named without its body


class Visibility(IntEnum):
    """From where a declaration can be named."""

    ANYWHERE = 0
    FILE = 1  # `static`, or in an unnamed namespace
    FUNCTION = 2  # a function or type inside a function body


class Declaration(NamedTuple):
    name: str
    kind: Kind
    scope: tuple[str, ...]  # the namespaces, types and functions around it; `void A::f()` is in `A`
    span: Span  # the name
    extent: Span  # the whole declaration, body included
    form: Form = Form.BODY
    visibility: Visibility = Visibility.ANYWHERE
    is_private: bool = False  # Its modifiers or its name say that it is not meant for other code.


def has_private_name(name: str) -> bool:
    return name.startswith(("_", "#")) and not name.endswith("__")


class Parts(NamedTuple):
    """Where the rest of a declaration is written."""

    head: Span  # from its start to its body
    type: Span | None = None
    bases: Span | None = None


class Extension(NamedTuple):
    """A block that adds members or bases to a type from outside its declaration, such as Rust's `impl`."""

    extent: Span
    head: Span
    type: Span
    bases: Span | None


class Import(NamedTuple):
    """An include, or one name that an import statement brings in."""

    module: str  # as written: `a/b.h`, `..a.b`, `./a`, `crate::a::b`
    member: str  # the name taken from it; `*` for all, `default` for a default export, empty for the module itself
    name: str  # what this file calls it; empty where no one name is bound
    span: Span  # the name, else the module


class Role(IntEnum):
    """What a word is where it stands. The roles that say most about a name come first."""

    NAME = 0  # code that refers to something declared elsewhere: `f()`, `a::B`, `self.x`
    MEMBER = 1  # after `.` or `->` on a value; also a named argument, a key or a label
    LOCAL = 2  # a local, a parameter or a template parameter, where it is bound and where it is used
    KEYWORD = 3  # the language's own: `class`, `int`, `self`
    IMPORT = 4  # part of an include's or import's path
    STRING = 5
    COMMENT = 6  # docstrings too
    TEXT = 7  # prose, or a value in a data file


class Use(NamedTuple):
    span: Span
    role: Role
    scope: tuple[str, ...] = ()  # of a name in code, as for a declaration; the body of `void A::f()` is in `A`, `f`
    qualifier: tuple[str, ...] = ()  # what stands before it: `a::b::`, `module.`, or the type that `self.` means


class Target(NamedTuple):
    """A place where an import may lead."""

    path: str
    anywhere: bool = False  # `path` is only the end of a path: take the nearest file that ends with it
    package: bool = False  # `path` is a folder, whose source files together are the module
