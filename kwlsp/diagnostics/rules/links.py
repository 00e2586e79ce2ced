"""`broken-link`, `case-mismatch` and `broken-anchor`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import Location, Span
from kwlsp.diagnostics.model import Change, Finding, Fix, Page, Related, quoted
from kwlsp.diagnostics.rules.headings import Names, heading_about
from kwlsp.markdown.document import Link, LinkKind
from kwlsp.markdown.markup import counted
from kwlsp.markdown.targets import possible_targets, quote_target, split_target
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import is_markdown
from kwlsp.resolve.destinations import LINES, anchor, meant_path
from kwlsp.vfs.files import FILE, Node


class _Fault(NamedTuple):
    code: str
    path: str  # that the target names
    written: str  # the target's own path, decoded
    fragment: str
    real: str | None = None  # the file that it should name


def check_links(page: Page) -> Iterator[Finding]:
    if _surely_sound(page):
        return
    links, uses = defaultdict[str, list[Link]](list), defaultdict[str, list[Link]](list)
    for link in page.reader.document(page.file).links:
        if link.kind is LinkKind.UNDEFINED:
            message = f"No reference {quoted(link.target)} is defined; define it, or unlink the text."
            yield page.finding("broken-link", link.destination, message, link.target, None, _unlink(page, link, []))
        else:  # a reference is reported once, at its definition
            (uses if link.kind is LinkKind.REFERENCE else links)[link.target].append(link)
    names = Names(page)
    for target in sorted(links):  # so that each file is parsed once, however many there are
        if fault := _fault(page, target):
            for link in links[target]:
                if fault.code == "broken-anchor":
                    yield _broken_anchor(page, link, fault, names, uses[target])
                else:
                    yield _broken_path(page, link, fault, uses[target])


def path_span(page: Page, destination: Span) -> Span:
    """The part of a link's destination before its query and fragment."""
    written = destination.of(page.string)
    return Span(destination.start, destination.start + len(written.partition("#")[0].partition("?")[0]))


def fragment_span(page: Page, destination: Span) -> Span:
    """With its `#`."""
    return Span(destination.start + len(destination.of(page.string).partition("#")[0]), destination.end)


def respelt(page: Page, written: str, path: str) -> str:
    """A destination for `path`, in the manner of the one written."""
    relative = paths.relative(path, paths.parent(page.path))
    if written.startswith("/") and paths.within(path, page.reader.root):
        relative = "/" + page.reader.relative(path)
    elif written.startswith("./") and not relative.startswith("../"):
        relative = "./" + relative
    return quote_target(relative + "/" * written.endswith("/"))


def _surely_sound(page: Page) -> bool:
    """True for most pages, and much quicker than parsing."""
    targets = possible_targets(page.own_text)
    if targets is None:
        return False
    files, folder = page.reader.files, paths.parent(page.path)
    beside = files.listing(folder)
    if _is_literal("".join(targets)):
        targets = {it for it in targets if beside.get(it.removeprefix("./")) is not FILE}
    for target in sorted(targets):
        found = _is_literal(target) and target[0] != "/" and files.is_file(paths.join(folder, target))
        if not found and _fault(page, target):
            return False
    return True


def _is_literal(target: str) -> bool:
    return not ("#" in target or ":" in target or "%" in target or "?" in target or "\\" in target)


def _fault(page: Page, target: str) -> _Fault | None:
    reader, parts = page.reader, split_target(target)
    path = link_path(reader.root, page.path, target)
    if parts is None or path is None:
        return None
    real = path if reader.files.node(path) else reader.files.spelling(path, any_case=True)
    if real is None or reader.files.node(real) is Node.SPECIAL:
        return _Fault("broken-link", path, *parts, None if real else meant_path(reader, page.path, parts[0]))
    if real != path and paths.composed(real) != paths.composed(path):
        return _Fault("case-mismatch", path, *parts, real)
    fragment = parts[1].partition(":~:")[0]  # what follows is for the browser
    # Other kinds of file have anchors of their own, such as a PDF's `#page=2`.
    file = reader.files.read(real) if fragment and (is_markdown(real) or LINES.fullmatch(fragment)) else None
    return _Fault("broken-anchor", real, parts[0], fragment) if file and not anchor(reader, file, fragment) else None


def _broken_path(page: Page, link: Link, fault: _Fault, uses: list[Link]) -> Finding:
    files, written, span = page.reader.files, quoted(fault.written), path_span(page, link.destination)
    fix, related = _unlink(page, link, uses), []
    if fault.real:
        right = respelt(page, fault.written, fault.real)
        fix = Fix(f"Change the path to {quoted(right)}", True, (Change(*span, right),))
        cause = "does not exist" if fault.code == "broken-link" else "is in the wrong letter case for GitHub and Linux"
        message = f"{written} {cause}; write {quoted(right)}."
        if files.is_file(fault.real):
            related = [Related(Location(fault.real), "the file that was meant")]
    elif not files.inside(fault.path):
        fix = None  # it may well exist
        message = f"{written} is outside the workspace; correct the path, or choose a root that holds it."
    elif files.node(fault.path):
        message = f"{written} is not a regular file or folder inside the workspace; replace it, or remove the link."
    else:
        message = f"{written} does not exist; restore it, correct the path or remove the link."
    return page.finding(fault.code, link.destination, message, link.target, fault.path, fix, related)


def _broken_anchor(page: Page, link: Link, fault: _Fault, names: Names, uses: list[Link]) -> Finding:
    file, span = page.reader.files.require(fault.path), fragment_span(page, link.destination)
    where = "This page" if fault.path == page.path else page.named(fault.path)
    lacks = f"{where} has no heading or id {quoted('#' + fault.fragment)}"
    fix = Fix("Drop the fragment", False, (Change(*span),)) if fault.written else _unlink(page, link, uses)
    related = []
    if LINES.fullmatch(fault.fragment):
        lines = counted(file.line_count - file.string.endswith("\n"), "line")
        message = f"{where} has {lines}, so no {quoted('#' + fault.fragment)}; correct the line, or drop the fragment."
    elif heading := heading_about(page.reader, file, fault.fragment, names.of(link, fault.fragment)):
        right = quote_target("", heading.slug)
        fix = Fix(f"Change the anchor to {quoted(right)}", True, (Change(*span, right),))
        message = f"{lacks}; the heading about that name is {quoted(right)}."
        related = [Related(file.locate(heading.title), "the heading that was meant")]
    else:
        message = f"{lacks}; add one, or drop the fragment."
    return page.finding("broken-anchor", link.destination, message, link.target, fault.path, fix, related)


def _unlink(page: Page, link: Link, uses: list[Link]) -> Fix | None:
    if link.kind is LinkKind.HTML:
        return None
    changes = []
    if link.kind is LinkKind.DEFINITION:
        label = _label(page, link.text)
        links = [use for use in uses if _label(page, use.destination) == label]
        whole_line = page.string.endswith("\n", 0, link.span.start) and page.string.startswith("\n", link.span.end)
        changes.append(Change(link.span.start, link.span.end + whole_line))
    else:
        links = [link]
    for each in links:
        changes += Change(each.span.start, each.text.start), Change(each.text.end, each.span.end)
    return Fix("Unlink, keeping the text", False, tuple(sorted(changes)))


def _label(page: Page, span: Span) -> list[str]:
    return span.of(page.string).casefold().split()
