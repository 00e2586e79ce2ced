"""Turns a source file into the rows that the index keeps."""

import json
from collections.abc import Iterator

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.index import usage
from kwlsp.index.ranking import Trait
from kwlsp.index.store import Description, Row, Rows, encoded, file_id
from kwlsp.index.traits import declaration_traits, file_traits
from kwlsp.index.words import condensed, hashes, identifiers
from kwlsp.pages.origin import Origin
from kwlsp.pages.reader import Reader
from kwlsp.source.model import MEMBERS, NOT_CODE, TYPES, Declaration, Form, Kind, Visibility
from kwlsp.source.modules import ModuleSystem
from kwlsp.vfs.files import File

# These are the ranks of a declaration, best first. FREE is a function or variable outside any class, and NESTED is
# local to a function.
TYPE, FREE, MEMBER, NESTED = range(4)

_PREFERRED_FORMS = Form.BODY, Form.PROTOTYPE, Form.FORWARD
_UNDESCRIBED = NOT_CODE | {Kind.NAMESPACE}  # The comment above one is seldom about it.
_DESCRIPTION_LENGTH = 400  # characters
_LONGEST_MODIFIERS = 600  # characters
_NAME_WORD = lazy_regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


def rows(origin: Origin, root: str) -> Iterator[tuple[Row, str]]:
    """Yield an origin's declarations as the index keeps them, each with the start of its doc comment."""
    from kwlsp.source.docs import DocReader  # This is slow to import, and `check` does not need it.

    source = origin.source
    if not source:
        return
    language, file = source.language, file_id(origin.file.path)
    package = file_id(paths.parent(origin.path)) if language.folder_is_package else 0
    public_owner = file if language.file_is_module else package
    module = ModuleSystem.of(language).scope(paths.relative(origin.path, root))
    module_length = sum(len(part) + 1 for part in module)
    docs = DocReader.of(language)
    stem = paths.name(origin.path).partition(".")[0].replace("_", "").lower()
    for declaration in source.declarations:
        scope = "\t".join(declaration.scope)
        head, _, bases = source.parts(declaration)
        rank = _rank(declaration)
        doc = "" if rank == NESTED or declaration.kind in _UNDESCRIBED else docs.doc(origin.string, head)
        if not doc and rank == TYPE and not scope and declaration.name.lower() == stem:
            doc = source.summary  # A file that is named after a type is about it.
        name_start = declaration.span.start
        before_name = origin.string[max(head.start, name_start - _LONGEST_MODIFIERS) : name_start]
        row = Row(
            declaration.name,
            rank,
            module_length + (len(scope) + 1 if scope else 0),
            scope,
            public_owner if declaration.visibility is Visibility.ANYWHERE else file,
            _PREFERRED_FORMS.index(declaration.form),
            file,
            *origin.file.point(origin.start + name_start),
            str(declaration.kind),
            int(declaration.form),
            int(declaration.visibility),
            head.start,
            head.end,
            *declaration.extent,
            bases.of(origin.string) if bases else "",
            declaration_traits(declaration, before_name, doc),
        )
        yield row, doc and _start_of(doc)


def name_words(name: str) -> list[str]:
    """Split `HTTPServer2_start` into `HTTP`, `Server`, `2` and `start`."""
    return _NAME_WORD.findall(name)


def read_source(reader: Reader, source_file: File, file: int, output: Rows) -> None:
    origin = reader.source_of(source_file.path)
    if not origin:
        return
    source, relative_path = origin.source, paths.relative(origin.path, reader.root)
    declared = list(rows(origin, reader.root))
    traits = file_traits(relative_path, origin.string)
    descriptions = _descriptions(declared, traits)
    if source and not traits & Trait.GENERATED and source.summary:
        name = file_name(origin.path)
        in_name = " ".join(name_words(name.partition(".")[0]))
        descriptions.append(Description(name, "", file, file, in_name, _start_of(source.summary)))
    imports = json.dumps([imported[:3] for imported in source.imports] if source else [], separators=(",", ":"))
    exports = usage.exports(source, relative_path) if source else None
    place, language = (encoded(source_file.path), encoded(origin.path)), origin.language.name if origin.language else ""
    output["sources"].append((file, *place, origin.file.fingerprint, language, traits))
    words = condensed(origin.string)
    references = usage.references(source, words, relative_path) if source else ""
    output["imports"].append((file, imports, exports, references))
    output["words"].append((file, hashes(identifiers(words)).tobytes()))
    # Plain tuples pickle faster than named ones.
    output["declarations"].extend([tuple(row) for row, _ in declared])
    output["descriptions"].extend([(None, *description) for description in descriptions])


def file_name(path: str) -> str:
    """Return the name that a file is searched by: one line of valid Unicode."""
    return " ".join(paths.name(path).encode("utf-8", "replace").decode().splitlines())


def _descriptions(declared: list[tuple[Row, str]], traits: int) -> list[Description]:
    """A name alone describes a symbol only if it has several words, and if anybody is likely to look for it."""
    described: dict[tuple[str, str, int], Description] = {}
    is_obscure = traits & (Trait.GENERATED | Trait.TEST | Trait.VENDORED)
    for row, doc in declared:
        if doc or (row.rank <= FREE and not is_obscure and not row.traits and row.kind != Kind.NAMESPACE):
            key, words = (row.name, row.scope, row.owner), name_words(row.name)
            if (doc or len(words) > 1) and not (key in described and described[key].text):
                described[key] = Description(*key, row.file, " ".join(words), doc)
    return list(described.values())


def _start_of(doc: str) -> str:
    """Return the first two paragraphs, since the first may be only a signature."""
    return "\n\n".join(doc[:_DESCRIPTION_LENGTH].split("\n\n")[:2])


def _rank(declaration: Declaration) -> int:
    if declaration.visibility is Visibility.FUNCTION:
        return NESTED
    if declaration.kind in TYPES:
        return TYPE
    return MEMBER if declaration.kind in MEMBERS else FREE
