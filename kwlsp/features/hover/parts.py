"""Small pieces that several kinds of hover have."""

from kwlsp.base.text import Location, normalize
from kwlsp.markdown.markup import Style, shortened
from kwlsp.source.docs import DocReader
from kwlsp.source.languages import language_of
from kwlsp.vfs.files import File
from kwlsp.workspace.outlines import LocatedDeclaration
from kwlsp.workspace.workspace import Workspace


def place_link(workspace: Workspace, place: Location, style: Style) -> str:
    return style.link(f"{workspace.relative(place.path)}:{place.start.line + 1}", place)


def quoted_line(workspace: Workspace, file: File, place: Location) -> str:
    line, start = file.line_span(place.start.line).of(workspace.quotable(file)), max(0, place.start.column - 120)
    if language := language_of(file.path):
        line = DocReader.of(language).shown_line(line)
    return ("…" if line[:start].strip() else "") + shortened(line[start : start + 400].strip(), 200)


def joined(blocks: list[str]) -> str:
    return normalize("\n\n".join(filter(None, blocks)))


def declaration_link(declaration: LocatedDeclaration, root: str, style: Style) -> str:
    return style.link_around(style.code(declaration.qualified(root)), declaration.location)


def name_list(names: list[str], most: int, style: Style) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(style.code(shortened(name, 80)) for name in names[:most]) + more
