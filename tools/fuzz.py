"""Fuzz the parsers: nothing raises, and every span lies in the text.

    python -m tools.fuzz {page,source,settings} CORPUS -max_total_time=60

It needs atheris, which the project does not depend on. The options are libFuzzer's. An empty CORPUS folder is filled
with the tests' own inputs. A failing input is saved as `crash-*`: give that file in place of CORPUS to run it again.
"""

import ast
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["kwlsp"]):
    from kwlsp.base import paths, settings
    from kwlsp.base.text import Span, decode, normalize
    from kwlsp.book.copies import blank_copy, find_copy
    from kwlsp.book.header import read_header
    from kwlsp.book.keywords import Keywords, read_keywords
    from kwlsp.markdown.document import parse
    from kwlsp.source.languages import LANGUAGES
    from kwlsp.source.source import Source

from tests.source.test_robustness import read_everything

PROJECT = Path(__file__).parents[1]
SEEDS = {"page": ("markdown/*.py", "book/*.py"), "source": ("source/*.py",), "settings": ("base/test_settings.py",)}


def page(data):
    string = text_of(data)
    keywords, document = read_keywords(string), parse(string)
    assert keywords.names == Keywords(string).names
    assert keywords.known or not keywords.names
    found = [keywords.entries, keywords.groups, keywords.section_rows, [keywords.find(it) for it in keywords.names]]
    found += [read_header(string).claims, list(document.anchors.values()), *vars(document).values()]
    for subject in (None, string.partition("```\n")[2][:40]):
        if copy := find_copy(string, subject):
            assert len(blank_copy(string, copy)) == len(string)
            found.append(copy)
    inside(found, len(string))


def source(data):
    """The first byte picks the language."""
    if data:
        read_everything(Source(text_of(data[1:]), LANGUAGES[data[0] % len(LANGUAGES)]))


def settings_file(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kwlsp.toml").write_bytes(data)
        loaded = settings.load(paths.real(folder))
    assert loaded.problems or not loaded.unreadable


def text_of(data):
    decoded = decode(data)
    return normalize(decoded.string) if decoded else ""


def inside(found, size):
    if isinstance(found, Span):
        assert 0 <= found.start <= found.end <= size, found
    elif isinstance(found, list | tuple):
        for each in found:
            inside(each, size)


def seed(target, corpus):
    files = [file for pattern in SEEDS[target] for file in (PROJECT / "tests").glob(pattern)]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes())) if type(node) is ast.Constant]
    inputs = {it.value.encode(errors="replace") for it in nodes if isinstance(it.value, str) and "\n" in it.value}
    if target == "page":
        inputs |= {file.read_bytes() for file in (PROJECT / "docs/example").rglob("*.md")}
    elif target == "source":
        inputs = {bytes([language]) + data for language in range(len(LANGUAGES)) for data in inputs}
    corpus.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(sorted(inputs)):
        (corpus / str(number)).write_bytes(data)


if __name__ == "__main__":
    target, corpus = sys.argv.pop(1), Path(sys.argv[1])
    if not corpus.is_file() and not any(corpus.glob("*")):
        seed(target, corpus)
    atheris.Setup(sys.argv, {"page": page, "source": source, "settings": settings_file}[target])
    atheris.Fuzz()
