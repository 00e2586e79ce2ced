"""`mojibake`: UTF-8 that was once read as Windows-1252."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.diagnostics.model import Change, Finding, Fix, Page, quoted
from kwlsp.pages.links import link_path

# The five bytes that Windows-1252 leaves out come through as control characters, as all of 80 to 9F do in Latin-1.
_BYTES = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}
_NEXT = f"[\x80-\xbf{''.join(map(chr, _BYTES))}]"
_RUN = re.compile(f"(?=[Â-ô])(?:[Â-ß]{_NEXT}|[à-ï]{_NEXT}{{2}}|[ð-ô]{_NEXT}{{3}})++")
_NATURAL = frozenset("‘’“”«»‹›…–—\xa0\xad®™©°¹²³·•†´šžŠŽœŒ")  # what follows an accented letter in honest text


def check_mojibake(page: Page) -> Iterator[Finding]:
    # Each starts with a letter that is C3 in UTF-8, and bytes are searched far sooner than characters.
    if page.own_text.isascii() or 0xC3 not in page.own_text.encode():
        return
    runs = list(_runs(page.reader.without_copy(page.file)))
    faithful = _faithful(page) if runs else b""
    for span, intended in runs:
        if not faithful[span.start]:
            written, intended = span.of(page.string), repaired(intended)
            message = f"{quoted(written)} is UTF-8 that was read as Windows-1252; write {quoted(intended)}."
            fix = Fix(f"Change to {quoted(intended)}", True, (Change(*span, intended),))
            yield page.finding("mojibake", span, message, written, fix=fix)


def repaired(text: str) -> str:
    """The intended text, however often it was misread."""
    while not text.isascii() and (runs := list(_runs(text))):
        ends = [0, *(span.end for span, _ in runs)]
        pieces = (text[end : span.start] + intended for end, (span, intended) in zip(ends, runs, strict=False))
        text = "".join(pieces) + text[ends[-1] :]
    return text


def _runs(string: str) -> Iterator[tuple[Span, str]]:
    for run in _RUN.finditer(string):
        try:
            intended = run[0].translate(_BYTES).encode("latin-1").decode()
        except UnicodeDecodeError:
            continue
        start, end = run.span()
        if len(intended) > 1 or _is_misread(run[0], string[start - 1 : start], string[end : end + 1]):
            yield Span(start, end), intended


def _is_misread(written: str, before: str, after: str) -> bool:
    """One character's worth may be chance, as in `«CAFÉ»` or `groß“`."""
    lead = written[0]
    if lead in "ß×":
        return False
    if lead in "Ââïð" or not _NATURAL.issuperset(written[1:]):
        return True
    if lead == "Ã":
        return after.isalpha() or not before.isupper()
    return lead.isupper() and before.islower()


def _faithful(page: Page) -> bytearray:
    """Marks the text that spells a file or a word of the subject just as that is spelt: a repair would break it."""
    reader, marks = page.reader, bytearray(len(page.string))
    spans = []
    for link in reader.document(page.file).links:
        path = link_path(reader.root, page.path, link.target)
        if path is None or (not link.target.partition("#")[0].isascii() and reader.files.node(path)):
            spans.append(link.destination)
    keywords, chain = reader.keywords(page.file), reader.chain(page.path)
    subject = reader.files.read(chain.subject) if keywords and chain and chain.subject else None
    if keywords and subject:
        spans += (it.span for it in keywords.entries if not it.name.isascii() and it.name in subject.string)
    for start, end in spans:
        marks[start:end] = b"\1" * (end - start)
    return marks
