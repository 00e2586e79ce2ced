"""The interface between shared code and a language.

A language is a folder under `languages/`. Its `__init__.py` lists `LANGUAGES`, which are plain descriptions, and is all
that is imported at start-up. The rest of the folder is loaded on first use, and every part of it is optional:

    syntax.py          a `Syntax`             which text the grammar is given
    declarations.py    a `DeclarationReader`  what a file declares and imports
    declarations.scm                          the query that it runs
    uses.py            a `UseReader`          the role and qualifier of a word
    uses.scm                                  the query that it runs
    redaction.py       a `Redactor`           what a page or an answer may quote
    docs.py            a `DocReader`          signatures and doc comments
    modules.py         a `ModuleSystem`       where an import leads
    project.py         a `ProjectModel`       what the manifests say about imports
    manifests.py       a `ManifestReader`     what a manifest says of its own package
    exports.py         an `ExportReader`      names that a file offers without declaring them
    standard.stub                             the generic types of its standard library, in the language itself
    types.py           a `TypeReader`         the types that declarations state
    lowering.py        an `ExpressionReader`  what a word refers to, where `uses.scm` cannot say it
    conditions.py      a `ConditionReader`    which declarations an ordinary build uses

Each of these base classes is in the module of the same name in this package, and does what most languages need. A
language overrides only what differs. A new concern needs no change here: write its base class in a new module, and ask
`Language.implementation` for it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypeVar, cast

T = TypeVar("T")

_FOLDERS = Path(__file__).with_name("languages")


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    name: str  # as users know it
    folder: str  # under `languages/`
    extends: str = ""  # another language's folder, which supplies the modules and queries that this one lacks
    borrows: tuple[str, ...] = ()  # classes under `kwlsp.source` that stand in for modules that the folder lacks
    fence: str  # the info string of a Markdown code block
    file_fence: str = ""  # the same for a whole file, where the code is embedded in another format
    grammar: str = ""  # the `module.function` that returns the tree-sitter grammar, if there is one

    # These say which files are in the language. All are in lower case.
    file_names: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()  # as a shebang names them
    excluded_endings: tuple[str, ...] = ()  # A name with such an ending is excluded, whatever its suffix.

    # These say how it is written.
    separator: str = "."  # between the parts of a qualified name
    member_separator: str = ""  # before a member of a type, where that differs
    line_comment: str = ""
    is_data: bool = False  # It holds settings or data, whose values no page may quote.
    has_bare_strings: bool = False  # A string needs no quotes, as in `NAME=text`.
    has_block_comments: bool = False  # `/* ... */`
    has_angle_brackets: bool = False  # `<` may open a list of type arguments
    self_names: tuple[str, ...] = ()  # what a method calls its own object or type
    constructor: str = ""  # the name of a constructor, where that is not the type's name
    markup: str = "plain.PLAIN"  # of its doc comments, as `module.NAME` in `kwlsp.source.markups`
    name_pattern: str = ""  # If set, it finds the names in the text of a declaration's `@name`.
    public_modifier: str = ""  # If set, a declaration without it is private.
    exports_capitals: bool = False  # A name is private unless it starts with a capital.

    # These two say how words are read without a `uses.scm`.
    tokens: str = ""  # a pattern whose groups are named after roles, such as `comment`
    words_are_text: bool = False  # A word outside those groups is no name.

    # These say what a name means where it stands.
    hoists_locals: bool = False  # A local is visible in all of its block, and not only after its binding.
    dot_follows_modules: bool = True  # In `a.b`, `a` may be a module or a type, and not only a value.
    calls_see_locals: bool = True  # False where `f()` always calls a method, even if a local is called `f`
    calls_need_brackets: bool = True  # False where a function's name alone calls it
    members_need_self: bool = True  # False where a method may name a member without `self.` or `this.`
    separates_methods: bool = False  # A field and a method may share a name, and only a call means the method.
    marks_macros: bool = False  # `name!` is a macro, and nothing else is.
    self_types: tuple[str, ...] = ()  # what a method calls its own type
    super_name: str = ""  # what it calls its base types
    implicit_parameters: tuple[str, ...] = ()  # the parameters of a lambda that lists none
    mixin_keywords: str = ""  # a pattern of the words that take another type's members into the body of a type

    # These say how it writes types.
    type_comes_first: bool = False  # as in `int count`
    not_types: str = ""  # Text that matches this pattern is skipped like a comment.
    # A generic type may stand for a "union", "tuple", "class", "guard", "function" (whose result is last), "procedure",
    # "callable" (whose parameters are in brackets), its "first" argument, or an "unknown" type.
    special_types: Mapping[str, str] = field(default_factory=dict)
    variables_are_scopes: bool = False  # `function table.name()` declares a member of the variable `table`.
    assigns_aliases: bool = False  # A variable may hold a type.

    # These say what its values do. The methods are those of `standard.stub`, or of the project's types.
    iteration: str = ""  # the methods that lead from a collection to an element
    arrow: str = ""  # the methods that `->` calls
    dereference: str = ""  # A member that a type lacks is looked up in the result of this method.
    async_type: str = ""  # It wraps what an `async` function returns.
    narrows: bool = False  # A test changes the type of a value.
    has_overloads: bool = False
    has_extensions: bool = False  # A member may be declared apart from its type, even for a type from outside.
    has_functional_interfaces: bool = False  # A lambda stands for an interface with one abstract method.
    has_implicit_interfaces: bool = False  # A type implements each interface whose methods it has.
    values_are_first_items: bool = False  # `a, ok := x` gives `a` the type of `x`.

    # These say how its files see each other.
    imports_name_files: bool = True  # False where an import names a namespace
    has_includes: bool = False  # an import pastes a file in, so names are looked up by scope and not by module
    file_is_module: bool = False  # a file's names do not merge with another file's
    folder_is_package: bool = False  # the files of one folder see each other without an import
    has_global_names: bool = False  # a qualified name means the same in all files, or in all those of a package
    sees_family: str = ""  # another family whose types it can name by their package
    manifests: tuple[str, ...] = ()  # the ends of the names of the files that say where imports lead
    folder_files: tuple[str, ...] = ()  # the stems of the files that stand for their folder, the best first

    @property
    def family(self) -> str:
        """Languages of one family can use each other's declarations."""
        return self.extends or self.folder

    @property
    def has_scope_operator(self) -> bool:
        """Whether what stands before `::` is a scope, and never a value."""
        return self.separator == "::"

    def separator_before(self, is_member: bool) -> str:
        return self.member_separator if is_member and self.member_separator else self.separator

    def implementation(self, base: type[T]) -> type[T]:
        """This language's subclass of `base`, or `base` itself if it has none.

        The subclass is defined in the language's folder, in a module with the same name as the module of `base`.
        """
        return cast(type[T], _implementation(self, cast(type, base)))

    def file(self, name: str) -> Path | None:
        """The file of that name in this language's folder, else in the folder that it extends."""
        candidates = (_FOLDERS / folder / name for folder in (self.folder, self.family))
        return next(filter(Path.is_file, candidates), None)


@cache
def _implementation(language: Language, base: type) -> type:
    concern = base.__module__.rpartition(".")[2]
    file = language.file(f"{concern}.py")
    for name in language.borrows:
        path, _, attribute = name.rpartition(".")
        if issubclass(borrowed := getattr(import_module(f"kwlsp.source.{path}"), attribute), base):
            return cast(type, borrowed)
    if file is None:
        return base
    module = import_module(f"kwlsp.source.languages.{file.parent.name}.{concern}")
    for value in vars(module).values():
        if isinstance(value, type) and issubclass(value, base) and value.__module__ == module.__name__:
            return value
    raise TypeError(f"{module.__name__} defines no subclass of {base.__name__}")
