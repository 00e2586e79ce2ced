"""Each target reads arbitrary bytes as one kind of file, and asserts what must hold for any input."""

import ast
import tempfile
from pathlib import Path

from kwlsp.base import paths, settings
from kwlsp.base.text import Span, decode, normalize
from kwlsp.book.copies import blank_copy, find_copy
from kwlsp.book.header import read_header
from kwlsp.book.keywords import Keywords, read_keywords
from kwlsp.markdown.document import parse
from kwlsp.source.languages import LANGUAGES
from kwlsp.source.source import Source
from tests.source.test_robustness import read_everything
from tools.setup import PROJECT

# The multi-line strings in these test files are the first corpus of each target.
SEED_TESTS = {
    "page": ["markdown/*.py", "book/*.py"],
    "source": ["source/**/*.py"],
    "settings": ["base/test_settings.py"],
}


def fuzz_page(data: bytes) -> None:
    text = _text_of(data)
    keywords = read_keywords(text)
    assert keywords.names == Keywords(text).names
    assert keywords.known or not keywords.names
    _check_spans([keywords.entries, keywords.groups, keywords.section_rows], text)
    _check_spans([keywords.find(name) for name in keywords.names], text)
    _check_spans(read_header(text).claims, text)

    document = parse(text)
    _check_spans([*document.anchors.values(), *vars(document).values()], text)

    start_of_fenced_text = text.partition("```\n")[2][:40]
    for subject in (None, start_of_fenced_text):
        if copy := find_copy(text, subject):
            assert len(blank_copy(text, copy)) == len(text)
            _check_spans(copy, text)


def fuzz_source(data: bytes) -> None:
    """The first byte picks the language."""
    if data:
        language = LANGUAGES[data[0] % len(LANGUAGES)]
        read_everything(Source(_text_of(data[1:]), language))


def fuzz_settings(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kwlsp.toml").write_bytes(data)
        loaded = settings.load(paths.real(folder))
    assert loaded.problems or not loaded.unreadable


TARGETS = {"page": fuzz_page, "source": fuzz_source, "settings": fuzz_settings}


def _text_of(data: bytes) -> str:
    decoded = decode(data)
    return normalize(decoded.string) if decoded else ""


def _check_spans(value: object, text: str) -> None:
    """Check every span that is nested in lists and tuples."""
    if isinstance(value, Span):
        assert 0 <= value.start <= value.end <= len(text), value
    elif isinstance(value, list | tuple):
        for member in value:
            _check_spans(member, text)


def fill_corpus(target: str, corpus: Path) -> None:
    inputs = set()
    for pattern in SEED_TESTS[target]:
        for file in (PROJECT / "tests").glob(pattern):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\n" in node.value:
                    inputs.add(node.value.encode(errors="replace"))
    if target == "page":
        inputs |= {file.read_bytes() for file in (PROJECT / "docs" / "example").rglob("*.md")}
    elif target == "source":
        inputs = {bytes([language]) + data for language in range(len(LANGUAGES)) for data in inputs}
    corpus.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(sorted(inputs)):
        (corpus / str(number)).write_bytes(data)
