"""The hover of a word that leads to no declaration."""

from collections.abc import Iterator

from kwlsp.base.text import Location, whole_words
from kwlsp.features.hover.declarations import declaration_blocks
from kwlsp.features.hover.parts import place_link, quoted_line
from kwlsp.markdown.markup import Style
from kwlsp.pages.origin import Origin
from kwlsp.resolve.guesses import guess
from kwlsp.resolve.lookup import entry_named
from kwlsp.resolve.names import Resolution, Word
from kwlsp.resolve.unresolved_imports import unresolved_import
from kwlsp.source.languages import language_of
from kwlsp.workspace.workspace import Workspace

_WORDS = {
    Word.TEMPLATE: "a template word: the generator wrote it on the page, and it is nowhere in {origin}",
    Word.COMMENT: "a word in a comment",
    Word.STRING: "a word in a string",
    Word.KEYWORD: "a language keyword",
    Word.LOCAL: "a local variable or parameter",
    Word.MEMBER: "a member or argument name, of something whose type is not known here",
    Word.OUTSIDE: "imported from outside the workspace",
    Word.UNRESOLVED: "used in the code, and declared in no file that it includes or imports",
    Word.TEXT: "a word in the text",
    Word.PAGE: "a word on a page about {origin}, which is missing",
    Word.ABSENT: "listed here, but not a word of {origin}",
}
_IMPORTED = (Word.OUTSIDE, Word.UNRESOLVED)
_GUESSED = (Word.COMMENT, Word.STRING, Word.UNRESOLVED)


def word_blocks(workspace: Workspace, resolution: Resolution, page: str | None, style: Style) -> Iterator[str]:
    name, word = resolution.name, resolution.word or Word.ABSENT
    page = page if page and workspace.chain(page) else resolution.locations[0].path
    chain, origin = workspace.chain(page), workspace.origin(page)
    verdict = _imported(workspace, origin, name, word, style) if origin and word in _IMPORTED else None
    if word is Word.ABSENT and origin and any(whole_words(origin.string, name)):
        verdict = "only in a part of its file that is not searched, such as a notebook's outputs"
    if word is Word.ABSENT and chain and not origin:
        yield from _unknown(workspace, name, page, style)
    else:
        origin_name = style.code(workspace.relative(chain.origin)) if chain and chain.origin else "its source"
        yield f"{style.code(name)} is {verdict or _WORDS[word].format(origin=origin_name)}."
    file = workspace.files.read(resolution.seen.path) if resolution.seen else None
    if file and resolution.seen:
        language = language_of(file.path)
        yield style.block(quoted_line(file, resolution.seen), language.fence if language else "")
    if (word in _GUESSED or not origin) and not verdict and (guessed := guess(workspace, page, name)):
        place = place_link(workspace, guessed[0].location, style)
        yield f"{style.strong('A guess:')} it probably means this, from {place}."
        yield from declaration_blocks(workspace, guessed, style, is_brief=True)


def _imported(workspace: Workspace, origin: Origin, name: str, word: Word, style: Style) -> str | None:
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
    if found.is_in_path or word is not Word.OUTSIDE:
        return f"{relation} {module}, which is not in the workspace"
    return _WORDS[Word.OUTSIDE] + ("" if name == found.module else f", from {module}")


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
