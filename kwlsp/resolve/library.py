"""The stubs that stand for the standard libraries. Each is read by its language's own reader, like any source file."""

from functools import cache

from kwlsp.base.text import Span
from kwlsp.pages.origin import Origin
from kwlsp.source.languages import LANGUAGES, Language
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration, located

_PREFIX = "<standard>/"  # No real path starts so.


def is_standard(path: str) -> bool:
    return path.startswith(_PREFIX)


@cache
def stub_path(language: Language) -> str:
    """A dialect has the stub of its family, which is read with the grammar that is already loaded."""
    own = (each for each in LANGUAGES if each.folder == language.family and each.grammar == language.grammar)
    return f"{_PREFIX}{LANGUAGES.index(next(own, language))}"


@cache
def stub(path: str) -> Origin:
    language = LANGUAGES[int(path.removeprefix(_PREFIX))]
    file = language.file("standard.stub")
    text = file.read_text(encoding="utf-8") if file else ""
    origin = Origin(path, File(path, text, 0), Span(0, len(text)))
    origin.language = language
    return origin


def stub_declarations(path: str, name: str) -> list[LocatedDeclaration]:
    origin = stub(path)
    source = origin.source if name in origin.string else None
    return [located(origin, each, source.parts(each)) for each in source.named(name)] if source else []
