"""The hover of a word that leads to no declaration."""

from collections.abc import Iterator

from kwlsp.base.text import Location, whole_words
from kwlsp.features.hover.declarations import declaration_blocks
from kwlsp.features.hover.parts import place_link, quoted_line
from kwlsp.markdown.markup import Style
from kwlsp.pages.origin import Origin
from kwlsp.resolve.guesses import guess
from kwlsp.resolve.lookup import entry_named
from kwlsp.resolve.resolution import Resolution, WordKind
from kwlsp.resolve.unresolved_imports import unresolved_import
from kwlsp.source.languages import language_of
from kwlsp.workspace.workspace import Workspace

_DESCRIPTIONS = {
    WordKind.TEMPLATE: "a template word: the generator wrote it on the page, and it is nowhere in {origin}",
    WordKind.COMMENT: "a word in a comment",
    WordKind.STRING: "a word in a string",
    WordKind.KEYWORD: "a language keyword",
    WordKind.LOCAL: "a local variable or parameter",
    WordKind.MEMBER: "a member or argument name, of something whose type is not known here",
    WordKind.OUTSIDE: "imported from outside the workspace",
    WordKind.UNRESOLVED: "used in the code, and declared in no file that it includes or imports",
    WordKind.TEXT: "a word in the text",
    WordKind.PAGE: "a word on a page about {origin}, which is missing",
    WordKind.ABSENT: "listed here, but not a word of {origin}",
}
_IMPORTED = (WordKind.OUTSIDE, WordKind.UNRESOLVED)
_GUESSED = (WordKind.COMMENT, WordKind.STRING, WordKind.UNRESOLVED)


def word_blocks(workspace: Workspace, resolution: Resolution, page: str | None, style: Style) -> Iterator[str]:
    name, word_kind = resolution.name, resolution.word_kind or WordKind.ABSENT
    page = page if page and workspace.chain(page) else resolution.locations[0].path
    chain, origin = workspace.chain(page), workspace.origin(page)
    description = _imported(workspace, origin, name, word_kind, style) if origin and word_kind in _IMPORTED else None
    if word_kind is WordKind.ABSENT and origin and any(whole_words(origin.string, name)):
        description = "only in a part of its file that is not searched, such as a notebook's outputs"
    if word_kind is WordKind.ABSENT and chain and not origin:
        yield from _unknown(workspace, name, page, style)
    else:
        origin_name = style.code(workspace.relative(chain.origin)) if chain and chain.origin else "its source"
        yield f"{style.code(name)} is {description or _DESCRIPTIONS[word_kind].format(origin=origin_name)}."
    file = workspace.files.read(resolution.occurrence.path) if resolution.occurrence else None
    if file and resolution.occurrence:
        language = language_of(file.path)
        yield style.block(quoted_line(workspace, file, resolution.occurrence), language.fence if language else "")
    if (word_kind in _GUESSED or not origin) and not description and (guessed := guess(workspace, page, name)):
        place = place_link(workspace, guessed[0].location, style)
        yield f"{style.strong('A guess:')} it probably means this, from {place}."
        yield from declaration_blocks(workspace, guessed, style, is_brief=True)


def _imported(workspace: Workspace, origin: Origin, name: str, word_kind: WordKind, style: Style) -> str | None:
    found = unresolved_import(workspace, origin, name)
    if not found:
        return None
    module = style.code(found.module)
    statement = "include" if origin.language and origin.language.has_includes else "import"
    relation = f"part of the path in the {statement} of" if found.is_in_path else "imported from"
    if found.file:
        file = style.link(workspace.relative(found.file), Location(found.file))
        return f"{relation} {file}" if found.is_in_path else f"{relation} {file}, where no declaration of it is found"
    if found.missing:
        return f"{relation} {module}, but {style.code(workspace.relative(found.missing))} is missing"
    if found.is_in_path or word_kind is not WordKind.OUTSIDE:
        return f"{relation} {module}, which is not in the workspace"
    return _DESCRIPTIONS[WordKind.OUTSIDE] + ("" if name == found.module else f", from {module}")


def _unknown(workspace: Workspace, name: str, page: str, style: Style) -> Iterator[str]:
    """All that can be said of an entry whose origin is not there."""
    chain, file = workspace.chain(page), workspace.files.read(page)
    entry = entry_named(workspace, file, name) if file else None
    claim = f" The page's own label for it is “{style.text(entry.kind)}”." if entry and entry.kind else ""
    if not chain or not chain.origin:
        yield f"{style.code(name)} is listed here, but the page does not say which file it indexes.{claim}"
        return
    yield f"{style.code(name)} is listed for {style.code(workspace.relative(chain.origin))}.{claim}"
    wanted = dict.fromkeys([chain.origin, *chain.pages])
    missing = [style.code(workspace.relative(path)) for path in wanted if not workspace.files.is_file(path)]
    yield f"Its declaration is unknown. Missing from the workspace: {', '.join(missing)}."
