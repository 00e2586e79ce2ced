"""Builds the benchmark's book from a PyTorch wheel: `python -m tools.flawed_book WHEEL FOLDER [--every N]`.

The book has the flaws that real generators leave. Regular expressions pick the keywords, so some are mere words. Long
lists and long embedded copies are cut off. A copy's fence is never lengthened, so a fence inside it closes it early.
The generator is run twice, so there are pages about pages. The same wheel always gives the same book.
"""

import argparse
import random
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

Files = dict[PurePosixPath, str]

MOST_NAMES = 200
MOST_WORDS = 100
LONGEST_COPY = 50_000
FENCE_LABELS = {".py": "python", ".h": "cpp", ".cpp": "cpp", ".cuh": "cuda", ".md": "markdown"}

# The wheel gathers the headers in one folder. This says where its subfolders are in PyTorch's repository.
HEADER_FOLDERS = {"ATen": "aten/src/ATen", "c10": "c10", "torch/csrc": "torch/csrc"}
PYTHON_PATTERNS = {
    "Classes": re.compile(r"\bclass +(\w+)"),
    "Functions": re.compile(r"\bdef +(\w+)"),
    "Imports": re.compile(r"\b(?:from|import) +([\w.]+)"),
}
CPP_PATTERNS = {
    "Classes": re.compile(r"\b(?:struct|class) +(\w+)"),
    "Functions": re.compile(r"\w\s+(\w+) ?\([^()]*\)(?: const)?\s*[;{]"),
    "Includes": re.compile(r'#include ["<]([\w./-]+)'),
    "Namespaces": re.compile(r"\bnamespace +(\w+)"),
}
CAPITALIZED_WORD = re.compile(r"\b[A-Z][A-Za-z0-9_]*")

# Every docs page has these sections, whatever it is about. Their words become the book's template words.
STOCK_SECTIONS = {
    "Design Notes": "Layering follows the Folder Structure. Callers should rely on the Public Interface alone.",
    "Common Idioms": "Nothing unusual was recognised. Automatic Detection covers only a few Known Patterns.",
    "Speed & Memory": "Timings were not taken. Profile a Release Build before changing any Hot Path in this file.",
    "Risks & Review": "Static Scanning raised no Warnings. Ask a Maintainer to look over Sensitive Changes.",
    "Running Tests": "Unit Tests usually mirror the Source Tree. Start with those that Import this file.",
    "Worked Examples": "Examples were not extracted. Existing Call Sites show the Intended Use best.",
    "Change History": "Version Control has the Authors and Dates. Generated Pages do not repeat them.",
}
MAPPED_SECTIONS = ["File Metadata", "Original Source", "Summary", "Dependencies", *list(STOCK_SECTIONS)[:5]]
SIGNATURE = "---\n\n*Written by the Benchmark Book Builder*"


def build(wheel: Path, folder: Path, every: int = 1) -> None:
    sources = read_sources(wheel, every)
    pages = file_pages(sources)
    for files in (sources, pages, folder_pages(sources), file_pages(pages), folder_pages(pages)):
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode())


def read_sources(wheel: Path, every: int) -> Files:
    with zipfile.ZipFile(wheel) as archive:
        members = {path: member for member in archive.namelist() if (path := _repository_path(member))}
        return {path: archive.read(members[path]).decode(errors="replace") for path in sorted(members)[::every]}


def file_pages(subjects: Files) -> Files:
    """Return a keyword file and a docs page for each subject."""
    siblings = _by_folder(subjects)
    pages = {}
    for path, text in subjects.items():
        groups = _keyword_groups(path, text)
        pages[PurePosixPath(f"docs/{path}_kw.md")] = keyword_file(path, groups)
        pages[PurePosixPath(f"docs/{path}_docs.md")] = docs_page(path, text, groups, siblings[path.parent])
    return pages


def folder_pages(subjects: Files) -> Files:
    """Return an `index.md`, a `doc.md` and a `sub.md` for each folder that has a subject."""
    pages = {}
    for folder, paths in _by_folder(subjects).items():
        rows = [
            f"| [`{path.name}`]({_link_to_subject(path)}) | [page]({_docs_link(path)}) | [names](./{path.name}_kw.md) |"
            for path in paths
        ]
        table = "\n".join(["| Source | Docs | Keywords |", "| --- | --- | --- |", *rows])
        sections = [f"### {path.name}\n\n- [`{path}`]({_docs_link(path)})" for path in paths[:1000]]
        links = "[Files](./index.md), [About](./doc.md), [Keywords](./sub.md)"
        pages["docs" / folder / "index.md"] = _page(f"# Index: `{folder}/`", table, links)
        pages["docs" / folder / "doc.md"] = _page(f"# About `{folder}/`", f"It has {len(paths)} files.", links)
        pages["docs" / folder / "sub.md"] = _page(f"# Keywords under `{folder}/`", *sections)
    return pages


def keyword_file(subject: PurePosixPath, groups: dict[str, list[str]]) -> str:
    docs_link = f"[{subject.name}_docs.md]({_docs_link(subject)})"
    header = [
        f"**Original File**: [{subject}]({_link_to_subject(subject)})",
        f"**Documentation**: {docs_link}",
        f"**Folder**: `{subject.parent}`",
    ]
    blocks = [f"# Keyword Index: `{subject}`", "## File Information", _bullets(header), "## Keywords Extracted"]
    for title, names in groups.items():
        blocks += [f"### {title}", _bullets(f"**`{name}`**: {docs_link}" for name in names)]
    section_rows = (f"**{title}**: See that part of the docs page" for title in MAPPED_SECTIONS)
    return _page(*blocks, "## Keyword → Section Map", _bullets(section_rows))


def docs_page(subject: PurePosixPath, text: str, groups: dict[str, list[str]], siblings: list[PurePosixPath]) -> str:
    metadata = [f"**Path**: `{subject}`", f"**Size**: {len(text.encode()):,} bytes", f"**Folder**: `{subject.parent}`"]
    dependencies = groups.get("Imports") or groups.get("Includes") or []
    related = [sibling for sibling in siblings[:11] if sibling != subject]
    sections = {
        "File Metadata": _bullets(metadata),
        "Original Source": f"```{FENCE_LABELS[subject.suffix]}\n{text[:LONGEST_COPY]}\n```",
        "Summary": _bullets(f"**{title}**: `{'`, `'.join(names[:10])}`" for title, names in groups.items()),
        "Dependencies": _bullets(f"`{name}`" for name in dependencies[:20]) or "None were found.",
        **{title: f"### Notes on {title}\n\n{prose}" for title, prose in STOCK_SECTIONS.items()},
        "Related Files": _bullets(f"[`{sibling.name}_docs.md`]({_docs_link(sibling)})" for sibling in related),
    }
    return _page(f"# Documentation: `{subject}`", *(f"## {title}\n\n{body}" for title, body in sections.items()))


def _keyword_groups(subject: PurePosixPath, text: str) -> dict[str, list[str]]:
    if subject.suffix == ".md":
        words = sorted(set(CAPITALIZED_WORD.findall(text)))
        random.Random(str(subject)).shuffle(words)
        return {"Identifiers": sorted(words[:MOST_WORDS])}
    groups = {}
    for title, pattern in (PYTHON_PATTERNS if subject.suffix == ".py" else CPP_PATTERNS).items():
        if names := set(pattern.findall(text)):
            groups[title] = sorted(names)[:MOST_NAMES]
    return groups


def _repository_path(member: str) -> PurePosixPath | None:
    """Return where a member of the wheel goes, or None unless it is one of PyTorch's own source files."""
    path = PurePosixPath(member)
    if path.suffix not in FENCE_LABELS or path.suffix == ".md":
        return None
    if not path.is_relative_to("torch/include"):
        return path
    header = path.relative_to("torch/include")
    for in_wheel, in_repository in HEADER_FOLDERS.items():
        if header.is_relative_to(in_wheel):
            return in_repository / header.relative_to(in_wheel)
    return None


def _by_folder(files: Files) -> dict[PurePosixPath, list[PurePosixPath]]:
    folders = defaultdict(list)
    for path in files:
        folders[path.parent].append(path)
    return folders


def _link_to_subject(subject: PurePosixPath) -> str:
    return "../" * len(subject.parts) + str(subject)


def _docs_link(subject: PurePosixPath) -> str:
    return f"./{subject.name}_docs.md"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _page(*blocks: str) -> str:
    return "\n\n".join([*blocks, SIGNATURE]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.flawed_book", description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth source file")
    arguments = parser.parse_args()
    build(arguments.wheel, arguments.folder, arguments.every)


if __name__ == "__main__":
    main()
