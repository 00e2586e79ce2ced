"""Each size has a function that returns the files of a small workspace in which only that size varies.

One keyword file in each has `CURSOR`, which marks where the requests are asked.
"""

from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from tools.flawed_book import docs_page, keyword_file

Files = dict[str, str]

CURSOR = "‸"
SOURCE = "lib/parts.py"
PAGE = f"docs/{SOURCE}_kw.md"
DOCS_PAGE = f"docs/{SOURCE}_docs.md"
NAME = "Part0"  # Every workspace declares and lists this name.


class Size(NamedTuple):
    name: str
    description: str
    usual: int
    files: Callable[[int], Files]


def entries(count: int) -> Files:
    return _workspace(declared=count, listed=count)


def stale_entries(count: int) -> Files:
    return _workspace(listed=count)


def declarations(count: int) -> Files:
    return _workspace(declared=count)


def unlisted(count: int) -> Files:
    return _workspace(declared=5 * count, listed=4 * count)


def overloads(count: int) -> Files:
    header = _lines(f"/// Takes kind {n}.\nvoid {NAME}(Kind{n} kind);" for n in range(count))
    return _with_cursor_on_entry(_pages("lib/parts.h", header, [NAME]))


def links(count: int) -> Files:
    return _workspace(appendix=_links(f"parts.py_docs.md#summary 'Title {n}'" for n in range(count)))


def fixable_links(count: int) -> Files:
    """Each link lacks one `../`. The lines between the links stay as they are, which is the hard case for a diff."""
    items = _lines(f"- [link {n}](../{SOURCE})\n  Remark {n}." for n in range(count))
    return _workspace(appendix=items.replace("](", f"]({CURSOR}", 1))


def references(count: int) -> Files:
    uses = _lines(f"- [use][label{n}]" for n in range(count)).replace("][", f"][{CURSOR}", 1)
    return _workspace(appendix=uses + "\n" + _lines(f"[label{n}]: gone.md" for n in range(count)))


def missing_files(count: int) -> Files:
    neighbours = {f"docs/lib/notes/note-{n}.md": "# Note\n" for n in range(count)}
    return neighbours | _workspace(appendix=_links(f"notes/memo-{n}.md" for n in range(count)))


def headings(count: int) -> Files:
    return _workspace(appendix=_headings(range(count)) + _links(f"#step-{n}" for n in range(count)))


def equal_headings(count: int) -> Files:
    return _workspace(appendix=_headings([0] * count) + _links(["#step-0"]))


def missing_anchors(count: int) -> Files:
    files = _workspace(appendix=_links(f"parts.py_docs.md#stage-{n}" for n in range(count)))
    files[DOCS_PAGE] += _headings(range(count))
    return files


def mojibake(count: int) -> Files:
    arrow = "→".encode().decode("windows-1252")
    return _workspace(appendix=_lines(f"Step {n} {arrow} the next step.\n" for n in range(count)))


def files_in_folder(count: int) -> Files:
    files = _workspace()
    for n in range(count):
        source = f"from lib.parts import {NAME}\n\n\nclass User{n}({NAME}):\n    pass\n"
        files |= _pages(f"lib/user{n}.py", source, [NAME, f"User{n}"])
    files["docs/lib/index.md"] = "# Index\n\n" + _lines(f"- [user](user{n}.py_docs.md)" for n in range(count))
    return files


def page_line(length: int) -> Files:
    words = "naïve `code` [ok](#file-information) [no](gone.md) "
    return _workspace(appendix=words * (length // len(words)) + f"[last]({CURSOR}parts.py_docs.md)\n")


def source_line(length: int) -> Files:
    assignments = "; ".join(f"größe_{n:05} = {n:05}" for n in range(length // 21))
    return _workspace(source_tail=assignments + "\n")


SIZES = [
    Size("entries", "entries in a keyword file", 200, entries),
    Size("stale", "stale entries in a keyword file", 200, stale_entries),
    Size("declarations", "classes in a source file", 300, declarations),
    Size("unlisted", "classes that a list lacks, beside four times as many entries", 50, unlisted),
    Size("overloads", "declarations of one name in a header", 100, overloads),
    Size("links", "sound links in a page", 500, links),
    Size("fixes", "broken links with a safe fix in a page", 500, fixable_links),
    Size("references", "reference links to one missing file", 300, references),
    Size("missing", "missing links into a folder of as many files", 500, missing_files),
    Size("headings", "headings in a page, each with a link to it", 300, headings),
    Size("twins", "equal headings in a page", 300, equal_headings),
    Size("anchors", "broken anchors into a page of as many headings", 300, missing_anchors),
    Size("mojibake", "mis-encoded characters in a page", 500, mojibake),
    Size("files", "sources in a folder, each with its pages", 100, files_in_folder),
    Size("page-line", "characters in a line of a page, with links", 10_000, page_line),
    Size("source-line", "characters in a line of a source, with declarations", 10_000, source_line),
]


def many_findings(count: int) -> Files:
    """Return pages of 1,000 broken links each, for measuring memory."""
    return {
        f"docs/part{page}/index.md": _lines(f"- [link](gone-{page}-{n}.md)" for n in range(1000))
        for page in range(count // 1000)
    } | _workspace()


def _workspace(declared: int = 10, listed: int = 10, appendix: str = "", source_tail: str = "") -> Files:
    """Return a source and its two pages. The cursor is on the first entry, unless the page's appendix has it."""
    source = _lines(f'class Part{n}:\n    """Part {n}."""\n\n    def fit(self): ...\n\n' for n in range(declared))
    files = _pages(SOURCE, source + source_tail, [f"Part{n}" for n in range(listed)])
    if CURSOR not in appendix:
        files = _with_cursor_on_entry(files)
    if appendix:
        files[PAGE] += f"\n## Appendix\n\n{appendix}"
    return files


def _with_cursor_on_entry(files: Files) -> Files:
    return {path: text.replace(f"**`{NAME}`**", f"**`{CURSOR}{NAME}`**") for path, text in files.items()}


def _pages(subject: str, source: str, names: list[str]) -> Files:
    path = PurePosixPath(subject)
    return {
        subject: source,
        f"docs/{subject}_kw.md": keyword_file(path, {"Classes": names}),
        f"docs/{subject}_docs.md": docs_page(path, source, {}, []),
    }


def _links(targets: Iterable[str]) -> str:
    """Return a list of links, with the cursor in the target of the first."""
    return _lines(f"- [link {n}]({target})" for n, target in enumerate(targets)).replace("](", f"]({CURSOR}", 1)


def _headings(numbers: Iterable[int]) -> str:
    return _lines(f"\n### Step {number}\n\nText.\n" for number in numbers)


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
