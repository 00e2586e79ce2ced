"""What the three rules about links share: finding a page's faulty links, and editing a link."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.cancellation import check_cancelled
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Location, Span
from kwlsp.book.keywords import Entry
from kwlsp.book.pages import is_markdown
from kwlsp.diagnostics.misreading import is_misread
from kwlsp.diagnostics.model import Change, Fix, Related, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.markdown.document import Link, LinkKind
from kwlsp.markdown.targets import quote_target, split_target
from kwlsp.pages.links import anchored_page, reached_path
from kwlsp.pages.reader import Reader
from kwlsp.pages.sites import site_of
from kwlsp.resolve.destinations import LINES, anchor, is_cross_reference, meant_path
from kwlsp.vfs.disk import Node

LINK_CODES = ("broken-link", "broken-anchor", "case-mismatch")

_NEEDS_DECODING = lazy_regex(r"[#:%?\\]")


class Fault(NamedTuple):
    """What is wrong with a link's target."""

    code: str
    path: str = ""  # The file that the target names. An undefined reference names none.
    written_path: str = ""  # The path as the target has it, percent-decoded.
    fragment: str = ""
    intended_path: str | None = None


class FaultyLink(NamedTuple):
    link: Link
    fault: Fault
    references: list[Link]  # The links that use a definition. They are reported there.


def faulty_links(page: CheckedPage, code: str) -> list[FaultyLink]:
    return [faulty for faulty in page.shared(_faulty_links) if faulty.fault.code == code]


def entry_around(page: CheckedPage, link: Link) -> Entry | None:
    keywords = page.keywords
    entries = keywords.entries if keywords else []
    index = bisect_right(entries, link.span.start, key=lambda entry: entry.extent.start) - 1
    return entries[index] if index >= 0 and link.span.start < entries[index].extent.end else None


def path_span(page: CheckedPage, destination: Span) -> Span:
    """The part of a link's destination before its query and fragment."""
    written = destination.of(page.string)
    return Span(destination.start, destination.start + len(written.partition("#")[0].partition("?")[0]))


def fragment_span(page: CheckedPage, destination: Span) -> Span:
    """The part of a link's destination from its `#` on."""
    return Span(destination.start + len(destination.of(page.string).partition("#")[0]), destination.end)


def destination_like(page: CheckedPage, written: str, path: str) -> str:
    """A destination that leads to `path`, with the leading `/` or `./` and the final `/` of the one written."""
    top, written = page.reader.top, written.replace("\\", "/")
    destination = paths.relative(path, paths.parent(page.path))
    if written.startswith("/") and paths.within(path, top):
        from_top = "/" + paths.relative(path, top)
        # Unless `top` is the page's repository, `/` may mean another folder. A relative path is right in any case.
        if page.repository == paths.real(top) or from_top.casefold() == written.rstrip("/").casefold():
            destination = from_top
    elif written.startswith("./") and not destination.startswith("../"):
        destination = "./" + destination
    if not written.isascii() and written == paths.composed(written):
        destination = paths.composed(destination)  # macOS may store accents apart, but its git commits them composed.
    return quote_target(destination + ("/" if written.endswith("/") else ""))


def change_path(page: CheckedPage, link: Link, destination: str) -> Fix:
    change = Change(*path_span(page, link.destination), destination)
    return Fix(f"Change the path to {quoted(destination)}", True, (change,), "Correct the paths of {} links")


def intended_file(page: CheckedPage, path: str) -> list[Related]:
    return [Related(Location(path), "the file that was meant")] if page.reader.files.is_file(path) else []


def remove_link(page: CheckedPage, faulty: FaultyLink) -> Fix | None:
    """Remove a link and keep its text. For a definition, that goes for every link that uses it."""
    link = faulty.link
    if link.kind is LinkKind.HTML:
        return None
    changes, removed = [], [link]
    what = "image" if link.kind is LinkKind.IMAGE else "link to"
    title = f"Remove the {what} {quoted(link.target)}, keeping its text"
    if link.kind is LinkKind.DEFINITION:
        removed = faulty.references
        whole_line = page.string.endswith("\n", 0, link.span.start) and page.string.startswith("\n", link.span.end)
        changes.append(Change(link.span.start, link.span.end + (1 if whole_line else 0)))
        title = f"Remove the definition {quoted(link.text.of(page.string))} and its links, keeping their text"
    for use in removed:
        changes += Change(use.span.start, use.text.start), Change(use.text.end, use.span.end)
    return Fix(title, False, tuple(sorted(changes)), "Remove {} links, keeping their text")


def _faulty_links(page: CheckedPage) -> list[FaultyLink]:
    if _needs_no_parsing(page):
        return []
    faulty = []
    links = defaultdict[str, list[Link]](list)  # by target
    references = defaultdict[tuple[str, str], list[Link]](list)  # by target and label
    for link in page.document.links:
        if link.kind is LinkKind.UNDEFINED:
            if not is_cross_reference(page.reader, page.path, link.target):
                faulty.append(FaultyLink(link, Fault("broken-link"), []))
        elif link.kind is LinkKind.REFERENCE:
            references[link.target, _label(page, link.destination)].append(link)
        else:
            links[link.target].append(link)
    for target in sorted(links):  # The links to one file then come together, so it is parsed once.
        if fault := _fault(page, target):
            for link in links[target]:
                uses = references[target, _label(page, link.text)] if link.kind is LinkKind.DEFINITION else []
                faulty.append(FaultyLink(link, fault, uses))
    return faulty


def _needs_no_parsing(page: CheckedPage) -> bool:
    """Whether everything that looks like a link works. Parsing every page makes a check six times as slow."""
    targets = page.possible_targets
    if targets is None:
        return False
    files, folder = page.reader.files, paths.parent(page.path)
    beside = files.listing(folder)
    if not _NEEDS_DECODING.search("".join(targets)):  # Most targets are the plain path of a file.
        targets = {target for target in targets if beside.get(target.removeprefix("./")) is not Node.FILE}
        targets = {target for target in targets if target[0] == "/" or not files.is_file(paths.join(folder, target))}
    return not any(_fault(page, target) for target in sorted(targets))


def _fault(page: CheckedPage, target: str) -> Fault | None:
    check_cancelled()
    reader, files = page.reader, page.reader.files
    parts, path = split_target(target), reached_path(files, reader.top, page.path, target)
    if parts is None or path is None:
        return None
    written, fragment = parts
    on_disk = path if files.node(path) else files.spelling(path, any_case=True)
    if on_disk is None:
        if _works_from_real_place(page, target) or _is_template(page, target):
            return None
        return Fault("broken-link", path, written, fragment, meant_path(reader, page.path, written))
    if files.node(on_disk) is Node.SPECIAL:
        return Fault("broken-link", path, written, fragment)
    if "\\" in written:
        return Fault("broken-link", path, written, fragment, on_disk)
    if on_disk != path and paths.composed(on_disk) != paths.composed(path):
        return Fault("case-mismatch", path, written, fragment, on_disk)
    fragment = fragment.partition(":~:")[0]  # What follows is an instruction to the browser.
    on_disk = anchored_page(files, on_disk, fragment) or on_disk
    if fragment and _lacks_anchor(reader, on_disk, fragment):
        return Fault("broken-anchor", on_disk, written, fragment)
    return None


def _lacks_anchor(reader: Reader, path: str, fragment: str) -> bool:
    names_lines = bool(LINES.fullmatch(fragment))
    # Other kinds of file have anchors of their own, such as a PDF's `#page=2`.
    if not names_lines and (not is_markdown(path) or fragment in reader.anchor_names(path)):
        return False
    file = reader.files.read(path)
    return file is not None and not anchor(reader, file, fragment) and (names_lines or not is_misread(file))


def _works_from_real_place(page: CheckedPage, target: str) -> bool:
    """A page behind a symlink, or in a submodule, has links that were written for another folder."""
    reached = page.real_target(target)
    return reached is not None and page.reader.files.really_inside(paths.real(reached))


def _is_template(page: CheckedPage, target: str) -> bool:
    """Only the site's build knows where `{{site.baseurl}}/a.html` leads."""
    return ("{{" in target or "{%" in target) and site_of(page.reader.files, page.reader.top, page.path) is not None


def _label(page: CheckedPage, span: Span) -> str:
    return " ".join(span.of(page.string).casefold().split())
