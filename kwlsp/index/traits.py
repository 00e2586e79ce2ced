"""Reads the yes-or-no signals of ranking from a path or a declaration, by the conventions that projects share."""

import re

from kwlsp.base.regexes import lazy_regex
from kwlsp.index.ranking import Trait
from kwlsp.source.derived import VENDOR_FOLDERS, derived_by_name, derived_by_text
from kwlsp.source.model import Declaration, Form, Visibility, has_private_name

_TEST_FOLDER = lazy_regex(
    r"(?:^|/)_*(?:tests?|testing|testdata|specs?|fixtures|mocks|e2e|examples|benchmarks|benches)_*/", re.IGNORECASE
)
_TEST_FILE = lazy_regex(r"^(?:test[_-]|conftest\.)|(?:[._-](?:(?:unit)?tests?|spec)|[a-z](?:Tests?|Spec))\.")
_PRIVATE_PARTS = frozenset({"internal", "private", "detail", "details", "impl"})
_DEPRECATED_HEAD = lazy_regex(r"(?:[@\[]|\b\w+[._])deprecated\b", re.IGNORECASE)
# An indented note is about a parameter, and not about the whole declaration.
_DEPRECATED_DOC = lazy_regex(r"^(?:[@\\]|\.\. |\W{0,2}(?=\w+[:.\]*]))deprecated\b", re.IGNORECASE | re.MULTILINE)


def file_traits(relative_path: str, string: str) -> int:
    *folders, name = relative_path.split("/")
    traits = 0
    if _TEST_FOLDER.search(relative_path) or _TEST_FILE.search(name):
        traits |= Trait.TEST
    if not VENDOR_FOLDERS.isdisjoint(folders):
        traits |= Trait.VENDORED
    if derived_by_name(name) or derived_by_text(name, string):
        traits |= Trait.GENERATED
    if any(map(is_private, (*folders, name.partition(".")[0]))):
        traits |= Trait.INTERNAL
    return traits


def declaration_traits(declaration: Declaration, before_name: str, doc: str) -> int:
    """`before_name` is the start of the declaration's head, which has its modifiers and attributes."""
    traits = Trait.DOCUMENTED if doc else 0
    if declaration.visibility is Visibility.FUNCTION:
        traits |= Trait.LOCAL
    elif (
        declaration.is_private
        or declaration.visibility is Visibility.FILE
        or any(map(is_private, declaration.scope))
        or declaration.name in _PRIVATE_PARTS
    ):
        traits |= Trait.PRIVATE
    if declaration.is_private:
        traits |= Trait.DECLARED_PRIVATE
    if declaration.form is Form.FORWARD:
        traits |= Trait.FORWARD
    if "deprecated" in (before_name + doc).lower() and (
        _DEPRECATED_HEAD.search(before_name) or _DEPRECATED_DOC.search(doc)
    ):
        traits |= Trait.DEPRECATED
    return traits


def is_private(name: str) -> bool:
    return name in _PRIVATE_PARTS or has_private_name(name)
