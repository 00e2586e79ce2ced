"""The languages, which are discovered from the folders here. `kwlsp.source.language` says what a folder holds."""

from importlib import import_module
from pathlib import Path

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.source.language import Language

_FOLDERS = sorted(file.parent.name for file in Path(__file__).parent.glob("*/__init__.py"))

LANGUAGES: tuple[Language, ...] = tuple(
    language for folder in _FOLDERS for language in import_module(f"{__name__}.{folder}").LANGUAGES
)

_BY_FILE_NAME = {name: language for language in LANGUAGES for name in language.file_names}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_INTERPRETER = {program: language for language in LANGUAGES for program in language.interpreters}
MANIFESTS = tuple({name for language in LANGUAGES for name in language.manifests})
_SHEBANG = lazy_regex(r"#! *(?:\S*/)?(?:env +(?:-\S+ +)*)?([a-z-]+)")

__all__ = ["LANGUAGES", "MANIFESTS", "Language", "language_of"]


def language_of(path: str, string: str = "") -> Language | None:
    """The language of a file by its name, else by its suffix, else by the shebang of its text."""
    name = paths.name(path).lower()
    if language := _BY_FILE_NAME.get(name) or _BY_SUFFIX.get(name[name.rfind(".") :]):
        return None if name.endswith(language.excluded_endings) else language
    shebang = _SHEBANG.match(string, 0, 200)
    return _BY_INTERPRETER.get(shebang[1]) if shebang else None
