"""What the workers make of the files: the entries of keyword files, the declarations of origins, and links."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.text import ascii_words, normalize
from kwlsp.book.copies import blank_copy, find_copy
from kwlsp.book.pages import PageKind, page_kind, page_stem
from kwlsp.book.standard_layout import glanced_names
from kwlsp.index import store
from kwlsp.index.store import Member, Output, Reading, Row, file_id, posting
from kwlsp.markdown.document import parse
from kwlsp.markdown.targets import possible_targets
from kwlsp.pages.links import link_path
from kwlsp.pages.reader import Bounds, Origin, Reader
from kwlsp.source.model import MEMBERS, TYPES, Form, Kind, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.vfs.dependencies import dependencies_of, unknown_dependencies
from kwlsp.vfs.files import File, Files, UnreadableError

Job = Callable[[Reader, list[str]], Output]

# The grades of a symbol, in the order that they rank.
TYPE, FREE, MEMBER, NESTED, WORD, TEMPLATE_WORD = range(6)

_GRADES = {kind: TYPE if kind in TYPES else MEMBER if kind in MEMBERS else FREE for kind in Kind}
_ANYWHERE, _FUNCTION = Visibility.ANYWHERE, Visibility.FUNCTION  # looking up an enum's member is slow
_PREFERRED = Form.BODY, Form.PROTOTYPE, Form.FORWARD


class Stage(NamedTuple):
    name: str
    job: Job  # must pickle
    batch: int  # how many files a batch has on average; a change to one reads them all again
    variant: str = ""  # whatever else the results depend on
    step: str = ""  # what progress is reported as, if not its name
    interval: float = 10.0  # seconds between two storings; each rewrites the postings of most names
    small: int = 2_000_000  # bytes that are read sooner than a worker starts


def read_batch(bounds: Bounds, job: Job, batch: list[str], reader: Reader | None = None) -> Reading:
    reader = reader or _reader(bounds)
    reader.new_revision()
    output = job(reader, batch)
    return store.reading(output, unknown_dependencies() if output.rough else dependencies_of(reader.files))


def rows(origin: Origin, root: str) -> Iterator[Row]:
    """An origin's declarations, as the index keeps them."""
    if not origin.source:
        return
    language, file = origin.source.language, file_id(origin.file.path)
    module = ModuleSystem.of(language).scope(paths.relative(origin.path, root))
    package = file_id(paths.parent(origin.path)) if language.folder_is_package else 0
    shared = file if language.file_is_module else package
    prefix = sum(len(part) + 1 for part in module)
    for found in origin.source.declarations:
        name, kind, scopes, span, _, form, visibility = found
        scope, (head, _, bases) = "\t".join(scopes), origin.source.parts(found)
        grade = NESTED if visibility is _FUNCTION else _GRADES[kind]
        thing = name, grade, prefix + len(scope) + bool(scope), scope, shared if visibility is _ANYWHERE else file
        place = _PREFERRED.index(form), file, *origin.file.point(origin.start + span.start)
        details = str(kind), int(form), int(visibility), *head, bases.of(origin.string) if bases else ""
        yield Row._make(thing + place + details)


def _keywords(reader: Reader, batch: list[str], rough: bool = False) -> Output:
    output = Output()
    books, entries = Counter[str](), Counter[str]()
    mirrors: dict[str, str] = {}  # for a folder of pages, that of their origins
    for path in batch:
        folder = paths.parent(path)
        if rough and folder in mirrors and _glance(reader.files, path, mirrors[folder], output):
            continue
        file = reader.files.read(path)
        keywords = reader.keywords(file) if file else None
        chain = reader.chain(path)
        if not file or not keywords or not chain:
            continue
        if chain.origin:
            mirrors[folder] = paths.parent(chain.origin)
        names = set(keywords.names)
        # Only a page about a page has template words, and only its origin tells which they are.
        output.rough |= rough and bool(chain.pages)
        if chain.pages and not rough and (origin := reader.origin(path)):
            template_words = _absent(names, origin)
            names -= template_words
            _post(output, template_words, posting(path, is_template_word=True))
        _post(output, names, posting(path))
        output.members.append(Member(path, reader.source_path(path)))
        books[chain.book] += 1
        entries[chain.book] += len(keywords.names)
        file.forget()  # freeing costs less while it is in the processor's cache
    output.data = json.dumps({book: (books[book], entries[book]) for book in books}).encode()
    return output


def _glance(files: Files, page: str, sources: str, output: Output) -> bool:
    """Take a page that looks usual at its word, and the file of its name in `sources` for its origin."""
    name = paths.name(page)
    while stem := page_stem(name):
        name = stem
    origin = f"{sources}/{name}"
    try:
        names = glanced_names(files.data(page)) if files.is_file(origin) else None
    except UnreadableError:
        return False
    if names:
        _post(output, names, posting(page))
        output.members.append(Member(page, origin))
        output.rough = True
    return bool(names)


def _declarations(reader: Reader, batch: list[str]) -> Output:
    output = Output()
    for source_path in batch:
        origin = reader.source_of(source_path)
        if origin and origin.source:
            found = list(rows(origin, reader.root))
            output.declarations += map(tuple, found)
            scopes = sorted({part for row in found for part in row.scope.split("\t")})
            segments = normalize("/".join(["", reader.relative(origin.path), *scopes]))
            output.sources.append((file_id(source_path), segments, "\n".join(sorted({row.name for row in found}))))
            imports = json.dumps([each[:3] for each in origin.source.imports], separators=(",", ":"))
            output.members.append(Member(source_path, origin.path, origin.file.fingerprint, imports))
            origin.file.forget()
    return output


def _links(reader: Reader, batch: list[str]) -> Output:
    """Every page that may link to a path. A few too many do no harm: whoever asks reads the pages."""
    output = Output()
    for path in batch:
        if file := reader.files.read(path):
            copy = find_copy(file.string, None) if page_kind(path) is PageKind.DOCS else None
            string = blank_copy(file.string, copy) if copy else file.string
            targets = possible_targets(string)
            if targets is None:
                targets = {link.target for link in parse(string).links}
            page = posting(path)
            folder, own = paths.parent(path), paths.composed(reader.relative(path))
            for key in {_link_key(reader.root, folder, each) for each in targets if not each.startswith("#")}:
                if key and key != own:
                    output.postings[key].append(page)
            output.members.append(Member(path))
    return output


KEYWORDS = Stage("keywords", _keywords, 192)
ROUGH_KEYWORDS = KEYWORDS._replace(job=partial(_keywords, rough=True))
TEMPLATE_WORDS = KEYWORDS._replace(step="template words")
DECLARATIONS = Stage("declarations", _declarations, 16, interval=5.0)
LINKS = Stage("links", _links, 256)


@lru_cache(maxsize=1)
def _reader(bounds: Bounds) -> Reader:
    return Reader(bounds)


@lru_cache(maxsize=512)
def _link_key(root: str, folder: str, target: str) -> str | None:
    """The pages of one folder link to much the same files."""
    anonymous = f"{folder}/"
    linked = link_path(root, anonymous, target)
    return paths.composed(paths.relative(linked, root)) if linked and linked != anonymous else None


def _post(output: Output, names: set[str], page: bytes) -> None:
    postings = output.postings
    for name in names:
        postings[name].append(page)


def _absent(names: set[str], origin: Origin) -> set[str]:
    absent = names - origin.file.parsed(_words, origin.string)
    return absent if _is_word("".join(absent)) else {it for it in absent if _is_word(it) or it not in origin.string}


def _is_word(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def _words(_: File, string: str) -> set[str]:
    return set(ascii_words(string))
