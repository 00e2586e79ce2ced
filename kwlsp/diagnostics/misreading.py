"""Recognises UTF-8 that was read as Windows-1252, and recovers what was meant."""

from collections.abc import Iterator

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.vfs.files import File

# The five bytes that Windows-1252 leaves out come through as control characters, as all of 80 to 9F do in Latin-1.
_BYTE_OF = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}
_CONTINUATION = f"[\x80-\xbf{''.join(map(chr, _BYTE_OF))}]"
_RUN = lazy_regex(f"(?=[Â-ô])(?:[Â-ß]{_CONTINUATION}|[à-ï]{_CONTINUATION}{{2}}|[ð-ô]{_CONTINUATION}{{3}})++")
# Correct text may have these signs after an accented letter, so they prove nothing.
_AFTER_ACCENT = frozenset("‘’“”«»‹›…–—\xa0\xad®™©°¹²³·•†´šžŠŽœŒ")


def may_be_misread(string: str) -> bool:
    """Every run starts with a letter of Latin-1, and those are found much faster than a run."""
    return not string.isascii() and not string.encode("latin-1", "ignore").isascii()


def misread_runs(string: str) -> Iterator[tuple[Span, str]]:
    """Each run of characters whose Windows-1252 bytes are UTF-8, with the text that those bytes spell."""
    for run in _RUN.finditer(string):
        try:
            intended = run[0].translate(_BYTE_OF).encode("latin-1").decode()
        except UnicodeDecodeError:
            continue
        start, end = run.span()
        if len(intended) > 1 or not _is_chance(run[0], string[start - 1 : start], string[end : end + 1]):
            yield Span(start, end), intended


def repaired(text: str) -> str:
    """The intended text, however often it was misread."""
    while not text.isascii() and (runs := list(misread_runs(text))):
        pieces, done = list[str](), 0
        for span, intended in runs:
            pieces += text[done : span.start], intended
            done = span.end
        text = "".join(pieces) + text[done:]
    return text


def is_misread(file: File) -> bool:
    """Whether the text shows that the decoder guessed wrong, as it does for UTF-8 with a cut character, or GBK."""
    return not file.is_unicode and file.parsed(_shows_damage)


def _shows_damage(file: File) -> bool:
    return "\ufffd" in file.string or any(misread_runs(file.string))


def _is_chance(written: str, before: str, after: str) -> bool:
    """Whether a run that would be one character is likely correct text, as in `«CAFÉ»` or `groß“`."""
    lead = written[0]
    if lead in "ß×":
        return True
    if lead in "Ââïð" or not _AFTER_ACCENT.issuperset(written[1:]):
        return False
    if lead == "Ã":
        return before.isupper() and not after.isalpha()
    return not (lead.isupper() and before.islower())
