"""A workspace in one string.

    --- lib/shape.py                    starts a file
    class Shape: ...
          ^^^^^                         marks a range of the line above; `^file` marks the file itself
    --- book lib/shape.py: Sha$0pe x    its keyword file with these entries, and its docs page; `$0` is the cursor

With several marks, they are expected in the order written, unless numbers follow them: `^^^ 2`.
"""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from kwlsp.base import paths
from kwlsp.base.settings import load
from kwlsp.workspace.workspace import Workspace
from tests.page_templates import docs_page, keyword_page

_MARK = re.compile(r"( *)(\^file|\^+)(?: (\d+))?")


@dataclass
class Fixture:
    folder: Path
    texts: dict = field(default_factory=dict)
    cursor: tuple | None = None  # name, offset
    marks: list = field(default_factory=list)  # name, line, first column, last column

    @property
    def root(self):
        return paths.absolute(self.folder)

    def path(self, name):
        return paths.join(self.root, name)

    def uri(self, name):
        return paths.to_uri(self.path(name))

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.texts[name] = text

    def workspace(self):
        return Workspace(self.root, load(self.root))

    def at_cursor(self):
        """The path and offset that a feature takes."""
        return self.path(self.cursor[0]), self.cursor[1]

    def marked(self, locations):
        """Locations in the form of `marks`."""
        return [
            (paths.relative(each.path, self.root), each.start.line, each.start.column, each.end.column)
            for each in locations
        ]


def build(folder, text):
    fixture = Fixture(Path(folder))
    fixture.folder.mkdir(parents=True, exist_ok=True)
    marks = []
    for section in re.split(r"^--- ", textwrap.dedent(text), flags=re.MULTILINE)[1:]:
        head, _, body = section.partition("\n")
        if head.startswith("book "):
            subject, _, names = head.removeprefix("book ").partition(":")
            _add(fixture, f"docs/{subject}_kw.md", keyword_page(subject, names.split()))
            _add(fixture, f"docs/{subject}_docs.md", docs_page(subject, fixture.texts.get(subject, "")))
            continue
        lines = []
        for line in body.splitlines(keepends=True):
            if not (mark := _MARK.fullmatch(line.rstrip())):
                lines.append(line)
            elif mark[2] == "^file":
                marks.append((int(mark[3] or 0), (head, 0, 0, 0)))
            else:
                marks.append((int(mark[3] or 0), (head, len(lines) - 1, *mark.span(2))))
        _add(fixture, head, "".join(lines))
    fixture.marks = [mark for _, mark in sorted(marks, key=lambda pair: pair[0])]
    return fixture


def _add(fixture, name, text):
    if "$0" in text:
        fixture.cursor = name, text.index("$0")
    fixture.write(name, text.replace("$0", ""))
