"""Definition, hover and references inside a source file, for the setting `source_navigation`."""

from typing import NamedTuple

from kwlsp.base.cancellation import with_checkpoints
from kwlsp.base.text import Location, Span
from kwlsp.features.definition import Definition
from kwlsp.features.from_source import source_hover
from kwlsp.features.hover import Hover, describe
from kwlsp.markdown.markup import Style
from kwlsp.pages.origin import Origin
from kwlsp.resolve import names
from kwlsp.resolve.cursor import word_at
from kwlsp.resolve.resolution import Resolution, WordKind
from kwlsp.source.model import Role
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace


class SourceWord(NamedTuple):
    origin: Origin
    span: Span
    resolution: Resolution


def source_word(workspace: Workspace, file: File, offset: int) -> SourceWord | None:
    """Resolve the word at the cursor. A word of a comment or a string is taken as the file's code would mean it."""
    span = word_at(file.string, offset) if workspace.settings.source_navigation else None
    origin = workspace.source_of(file.path) if span else None
    if not span or not origin or not origin.source:
        return None
    return SourceWord(origin, span, names.at_use(workspace, origin, origin.source.use_at(span)))


def definition_in_source(workspace: Workspace, file: File, offset: int) -> Definition | None:
    """A word that leads nowhere gets no answer, which would only dilute that of the language's own server."""
    word = source_word(workspace, file, offset)
    if not word or word.resolution.word_kind not in (None, WordKind.LOCAL):
        return None
    locations = [location for location in word.resolution.locations if workspace.files.is_file(location.path)]
    return Definition(file.locate(word.span), locations, word.resolution.declarations) if locations else None


def hover_in_source(workspace: Workspace, file: File, offset: int, style: Style) -> Hover | None:
    """The pages that the setting `source_files` adds come last."""
    word, pages = source_word(workspace, file, offset), source_hover(workspace, file, offset, style)
    if not word or word.resolution.word_kind is not None:
        return pages
    text = describe(workspace, word.resolution, None, style)
    return Hover(file.locate(word.span), f"{text}\n\n{pages.text}" if pages else text)


def occurrences_of_local(word: SourceWord) -> list[Location]:
    """Return every occurrence of a local in its region, where no other local hides it. The first binds it."""
    origin, source, name = word.origin, word.origin.source, word.resolution.name
    if source is None or word.resolution.word_kind is not WordKind.LOCAL:
        return []

    def variable(span: Span) -> object:
        # Where locals are hoisted, each assignment is a binding of the same one.
        bindings = source.expressions.uses.bindings(name, span)[:1]
        return [each.region if source.language.hoists_locals else each.at for each in bindings]

    wanted = variable(word.span)
    others = (use.span for use in with_checkpoints(source.uses(name)) if use.role is Role.LOCAL)
    return [origin.locate(span) for span in others if wanted and variable(span) == wanted]
