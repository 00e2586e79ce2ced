"""Links an entry to the line of its declaration, as in `order.h#L12`, and notices when that line has lost the name.

Checking reads only the one source. A declaration in another file takes the index, and so is looked for only on a fix.
"""

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span, whole_words
from kwlsp.book.keywords import Entry
from kwlsp.book.mark import read_mark
from kwlsp.diagnostics.links import Fault, FaultyLink, destination_like, entry_around, faulty_links
from kwlsp.diagnostics.model import Change, Finding, Fix, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.diagnostics.safety import objection
from kwlsp.markdown.document import LinkKind
from kwlsp.markdown.targets import split_target
from kwlsp.pages.links import link_path
from kwlsp.pages.origin import Origin
from kwlsp.pages.sites import site_of
from kwlsp.pages.spellings import spellings
from kwlsp.resolve.destinations import LINES, anchor
from kwlsp.resolve.referent import best
from kwlsp.source.model import Declaration, Form
from kwlsp.vfs.files import File
from kwlsp.workspace.workspace import Workspace

_NAME = lazy_regex(r"@?(?:[\w$]+(?:::|\.|#))*+~?([\w$]+)(?:\(\))?")
_SEPARATOR = lazy_regex(r"::|\.|#")
_NOT_LETTERS = lazy_regex(r"[\W_]+")
_RENDERED = (".md", ".markdown", ".mdx", ".rst", ".rest", ".ipynb")  # GitHub shows their lines only with `?plain=1`.
_INLINE = (LinkKind.INLINE, LinkKind.HTML)


def moved_lines(page: CheckedPage) -> list[FaultyLink]:
    """Return the entries' links to lines that exist, and do not have the entry's name."""
    return page.shared(_moved_lines)


def own_declaration(page: CheckedPage, faulty: FaultyLink) -> Location | None:
    """Return where the source that a dead link is about declares the link's entry, if that is beyond doubt."""
    reader, entry = page.reader, _entry(page, faulty)
    origin = _linked_origin(page, faulty) if entry else None
    if not entry or not origin or origin.is_copy:
        return None
    for name in spellings(origin, page.keywords, entry.name.removesuffix("()")):
        declarations = [each for each in best(_named(origin, name)) if each.form is not Form.FORWARD]
        # Of another file's namesakes, only the resolver knows which the page's origin means.
        is_own = origin.path in (reader.source_path(page.path), reader.source_path(faulty.fault.path))
        if declarations and (is_own or len({each.scope for each in declarations}) == 1):
            return origin.locate(declarations[0].span)
    return None


def link_to_line(page: CheckedPage, faulty: FaultyLink, declaration: Location, safe: bool) -> Fix | None:
    """Return the fix that leads a link to a declaration, unless the link would then be dead where the page is read."""
    reader, line, entry = page.reader, declaration.start.line + 1, _entry(page, faulty)
    file, site = reader.files.read(declaration.path), site_of(reader.files, reader.top, page.path)
    if not file or not entry or _lacks_name(file, line, line, entry.name):
        return None
    if site and not paths.within(file.path, site.folder):
        return None
    target = line_target(page, declaration, faulty.fault.written_path)
    change = Change(*faulty.link.destination, target)
    return Fix(f"Link to the declaration, {quoted(target)}", safe, (change,), "Link {} entries to their declarations")


def line_target(page: CheckedPage, place: Location, written: str = "") -> str:
    """Return the target of a link to a line, in the style of the path `written`."""
    query = "?plain=1" if place.path.lower().endswith(_RENDERED) else ""
    return f"{destination_like(page, written, place.path)}{query}#L{place.start.line + 1}"


def resolved_fix(workspace: Workspace, page: CheckedPage, finding: Finding) -> Fix | None:
    """Return the fix that leads a dead anchor where go-to-definition does, for a finding that has no safe fix."""
    if finding.code != "broken-anchor" or not finding.fix or finding.fix.safe:
        return None
    faulty = page.shared(_by_destination).get(page.span(finding))
    entry = faulty and _entry(page, faulty)
    if not faulty or not entry:
        return None
    from kwlsp.resolve import names  # It is slow to import, and most checks fix nothing.

    origin = workspace.origin(page.path) or _linked_origin(page, faulty)
    keywords = workspace.keywords(page.file)
    resolution = origin and names.in_code(workspace, origin, names.as_spelt(workspace, origin, keywords, entry.name))
    declaration = resolution.declarations[0] if resolution and resolution.declarations else None
    if (
        not declaration
        or declaration.location.path != declaration.origin
        or not workspace.sources.is_published(declaration.origin)
    ):
        return None
    fix = link_to_line(page, faulty, declaration.location, safe=False)
    return None if fix is None or objection(page, finding, fix) else fix


def _entry(page: CheckedPage, faulty: FaultyLink) -> Entry | None:
    """Return the entry that a link's fragment stands for. kwlsp's own pages are mended by generating them."""
    entry = entry_around(page, faulty.link) if faulty.link.kind in _INLINE and not page.shared(_is_own) else None
    name = entry and _NAME.fullmatch(entry.name)
    if not entry or not name:
        return None
    fragment = faulty.fault.fragment
    # A generator may write `add_item` as `#add-item`, `#additem` or `#function-add_item`.
    words = [_NOT_LETTERS.sub("", fragment.lower().split("-", count)[-1]) for count in (0, 1)]
    is_about_it = any(_NOT_LETTERS.sub("", each.lower()) in words for each in (entry.name, name[1]))
    return entry if is_about_it or LINES.fullmatch(fragment) else None


def _linked_origin(page: CheckedPage, faulty: FaultyLink) -> Origin | None:
    reader, path = page.reader, faulty.fault.path
    if reader.chain(path):
        return reader.origin(path)
    return reader.source_of(path) if LINES.fullmatch(faulty.fault.fragment) else None


def _moved_lines(page: CheckedPage) -> list[FaultyLink]:
    targets = page.possible_targets
    may_name_lines = "#L" in (page.string if targets is None else " ".join(targets))
    if not may_name_lines or not page.keywords or page.shared(_is_own):
        return []
    reader, moved = page.reader, []
    for link in page.document.links:
        written, fragment = split_target(link.target) or ("", "")
        lines, path = LINES.fullmatch(fragment), link_path(reader.top, page.path, link.target)
        file = reader.files.read(path) if lines and path and not reader.kind(path) else None
        if not lines or not file:
            continue
        first, last = sorted((int(lines[1]), int(lines[2] or lines[1])))
        faulty = FaultyLink(link, Fault("broken-anchor", file.path, written, fragment), [])
        entry = _entry(page, faulty) if anchor(reader, file, fragment) else None
        if entry and _lacks_name(file, first, last, entry.name):
            moved.append(faulty)
    return moved


def _lacks_name(file: File, first: int, last: int, entry: str) -> bool:
    """Letter case and qualifiers do not count. An entry that is a word of the file's name may link to any line."""
    name = (match[1] if (match := _NAME.fullmatch(entry)) else entry).lower()
    lines = file.string[file.line_span(first - 1).start : file.line_span(last - 1).end].lower()
    if any(whole_words(lines, name)):
        return False
    return first > 1 or not any(whole_words(paths.name(file.path).lower(), name))


def _named(origin: Origin, name: str) -> list[Declaration]:
    """Return the declarations of a name, which may be qualified."""
    *qualifier, last = _SEPARATOR.split(name)
    if not origin.source:
        return []
    members = [each for each in origin.source.named(last) if each.scope[-len(qualifier) :] == tuple(qualifier)]
    return origin.source.named(name) or members


def _is_own(page: CheckedPage) -> bool:
    return read_mark(page.string) is not None


def _by_destination(page: CheckedPage) -> dict[Span, FaultyLink]:
    return {each.link.destination: each for each in (*faulty_links(page, "broken-anchor"), *moved_lines(page))}
