"""Makes the text of a subject's docs page and keyword file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.book.mark import with_own_sum
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, is_markdown
from kwlsp.generate.book import FOLDER_PAGE, Book, target
from kwlsp.generate.comments import comment_blocks, sentence
from kwlsp.generate.graph import Neighbours
from kwlsp.generate.items import IMPORT, INCLUDE, SECTION, Item
from kwlsp.markdown.escape import code, fenced, plain
from kwlsp.markdown.markup import counted, size
from kwlsp.markdown.slugs import slug
from kwlsp.source.languages import Language, language_of
from kwlsp.source.model import Kind

_GROUP_ORDER = (*Kind, IMPORT, INCLUDE, SECTION)
# Any other group's title is its kind with an "s".
_GROUP_TITLES: dict[str, str] = {
    Kind.CLASS: "Classes",
    Kind.ALIAS: "Type Aliases",
    Kind.PROPERTY: "Properties",
    Kind.ENUMERATOR: "Enum Members",
    SECTION: "Headings",
}


class Subject(NamedTuple):
    path: str
    text: str  # This is never quoted.
    copy: str  # Data has none.
    overview: str
    items: list[Item]
    neighbours: Neighbours


class DocsSection(NamedTuple):
    title: str
    summary: str  # for the Section Map
    blocks: list[str]
    from_others: bool = False  # It comes and goes with changes to other files.


def docs_sections(book: Book, subject: Subject) -> list[DocsSection]:
    """Return the sections of a docs page that have something to say."""
    page, text = book.page(subject.path, DOCS_SUFFIX), subject.text
    prose = is_markdown(subject.path)
    language = language_of(subject.path, text)
    language_name, fence = _language_and_fence(subject)
    has_open_line = bool(text) and not text.endswith("\n")
    lines = counted(text.count("\n") + has_open_line, "line")
    source, folder = target(page, subject.path), paths.parent(subject.path)
    keywords = book.page(subject.path, KEYWORDS_SUFFIX)
    has_entries = any(item.entries for item in subject.items)
    fields = {
        "Path": f"[{plain(book.name(subject.path))}]({source})",
        "Language": language_name,
        "Size": f"{lines}, {size(len(text.encode()))}",
        "Folder": f"[{code(book.name(folder))}]({target(page, book.folder_page(folder, FOLDER_PAGE))})",
        "Keywords": f"[{plain(paths.name(keywords))}]({target(page, keywords)})" if has_entries else "",
    }
    # The copy must be the first code block, because readers of books look for it there. It is folded to one line.
    copy = [f"<details>\n<summary>{lines}</summary>", fenced(subject.copy.removesuffix("\n"), fence), "</details>"]
    imports = [item for item in subject.items if item.kind in (IMPORT, INCLUDE)]
    own = [item for item in subject.items if item.kind not in (IMPORT, INCLUDE)]
    importers = _file_list(book, page, subject.neighbours.importers)
    sections = [
        DocsSection("File Metadata", "Its path and size", [_fields(fields)]),
        DocsSection("Original Source", lines, copy if book.source and subject.copy.strip() else []),
        DocsSection("Overview", "Its own doc comment", comment_blocks(subject.overview, language)),
        DocsSection(
            "Outline" if prose else "Declarations",
            counted(len(own), "heading" if prose else "declaration"),
            [block for item in own for block in _declaration(item, source, language)],
        ),
        DocsSection(
            "Imports",
            counted(len(imports), "header" if imports and imports[0].kind == INCLUDE else "module"),
            [block for item in imports for block in _import(book, page, item, subject.neighbours)],
        ),
        DocsSection("Imported By", "The files that use it", [importers] if importers else [], from_others=True),
    ]
    return [section for section in sections if section.blocks]


def _language_and_fence(subject: Subject) -> tuple[str, str]:
    """Return the name of the subject's language, if kwlsp knows it, and the info string for its copy."""
    if is_markdown(subject.path):
        return "Markdown", "markdown"
    if language := language_of(subject.path, subject.text):
        return language.name, language.file_fence or language.fence
    stem, _, extension = paths.name(subject.path).lower().rpartition(".")
    return "", extension if stem and extension.isalnum() else "text"


def docs_page(book: Book, subject: Subject, sections: list[DocsSection]) -> str:
    blocks = (block for section in sections for block in (f"## {section.title}", *section.blocks))
    return "\n\n".join([f"# Documentation: {code(book.name(subject.path))}", *blocks])


def keyword_file(book: Book, subject: Subject, sections: list[DocsSection], exists: Callable[[str], bool]) -> str:
    """`exists` says whether the docs page has an anchor. It may lack some, if it could not be rewritten."""
    page, name = book.page(subject.path, KEYWORDS_SUFFIX), book.name(subject.path)
    docs = book.page(subject.path, DOCS_SUFFIX)
    to_docs = target(page, docs)
    fields = {
        "Original File": f"[{plain(name)}]({target(page, subject.path)})",
        "Documentation": f"[{code(paths.name(docs))}]({to_docs})",
        "Folder": code(book.name(paths.parent(subject.path))),
    }
    groups: dict[str, dict[str, list[str]]] = {kind: {} for kind in _GROUP_ORDER}
    for item in subject.items:
        link = f"[{code(item.title)}]({to_docs}{f'#{item.anchor}' if exists(item.anchor) else ''})"
        for entry in item.entries:
            groups[item.kind].setdefault(entry, []).append(link)
    blocks = [f"# Keyword Index: {code(name)}", "## File Information", _fields(fields), "## Keywords Extracted"]
    for kind, entries in groups.items():
        if entries:
            order = entries if kind == SECTION else sorted(entries, key=alphabetical)
            listed = "\n".join(entry_line(entry, entries[entry]) for entry in order)
            blocks += f"### {_GROUP_TITLES.get(kind, kind.title() + 's')}", listed
    if rows := [_map_row(section) for section in sections if exists(slug(section.title))]:
        blocks += "## Keyword → Section Map", "\n".join(rows)
    return "\n\n".join(blocks)


def entry_line(entry: str, links: list[str]) -> str:
    return f"- **{code(entry)}**: {', '.join(dict.fromkeys(links))}"


def alphabetical(name: str) -> tuple[str, str]:
    return name.lstrip("_").lower(), name


def _declaration(item: Item, source: str, language: Language | None) -> Iterator[str]:
    if item.kind == SECTION:
        yield _heading(item, plain(item.title).replace("}", r"\}"))  # A final `{...}` would be read as attributes.
        _, lead = item.parts[0]
        yield f"Line {item.line}. {sentence(lead)}".rstrip()
        return
    yield _heading(item, f"[{code(item.title)}]({source}#L{item.line})")
    runs: list[tuple[list[str], str]] = []  # Overloads share a code block until one has its own comment.
    for signature, doc in item.parts:
        if not runs or (doc and doc != runs[-1][1]):
            runs.append(([], doc))
        runs[-1][0].append(signature)
    for signatures, doc in runs:
        if item.kind != Kind.NAMESPACE and any(signatures):
            yield fenced("\n".join(dict.fromkeys(signatures)), language.fence if language else "")
        yield from comment_blocks(doc, language)


def _import(book: Book, page: str, item: Item, neighbours: Neighbours) -> Iterator[str]:
    def linked(name: str, member: str) -> str:
        files = neighbours.imports.get((item.title, member), [])
        return f"[{code(name)}]({target(page, book.page(files[0], DOCS_SUFFIX))})" if len(files) == 1 else code(name)

    yield _heading(item, linked(item.title, ""))
    members = []
    for member, name in item.parts:
        alias = f"as {code(name)}" if name not in ("", member, item.title) else ""
        members.append(f"{linked(member, member) if member and item.kind == IMPORT else ''} {alias}".strip())
    if any(members):
        yield ", ".join(filter(None, members))
    if len(package := neighbours.imports.get((item.title, ""), [])) > 1:
        yield _file_list(book, page, package)


def _heading(item: Item, title: str) -> str:
    """The kind comes first, so that an item's anchor never clashes with that of a section like "Imports"."""
    heading = f"{'####' if item.nested else '###'} {'Section:' if item.kind == SECTION else item.kind} {title}"
    # Renderers differ in how they number a repeated heading, and in which letters beyond ASCII they keep.
    repeated = item.anchor[-1].isdigit() and item.anchor != slug(f"{item.kind} {item.title}")
    return f'<a id="{item.anchor}"></a>\n\n{heading}' if repeated or not item.anchor.isascii() else heading


def _file_list(book: Book, page: str, files: list[str]) -> str:
    rows = (f"- [{plain(book.name(path))}]({target(page, book.page(path, DOCS_SUFFIX))})" for path in files)
    return "\n".join(map(with_own_sum, rows))


def _map_row(section: DocsSection) -> str:
    row = _fields({section.title: section.summary})
    return with_own_sum(row) if section.from_others else row


def _fields(fields: dict[str, str]) -> str:
    return "\n".join(f"- **{label}**: {value}" for label, value in fields.items() if value)
