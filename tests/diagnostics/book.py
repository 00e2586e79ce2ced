"""A small sound book to break, and the checks without the command line."""

from kwlsp.base.settings import SEVERITIES
from kwlsp.diagnostics.check_pages import all_pages, check_pages
from kwlsp.diagnostics.engine import findings
from kwlsp.diagnostics.fixing import fix_all

PAGE = "docs/lib/op.py_kw.md"
DOCS = "docs/lib/op.py_docs.md"
CODES = tuple(SEVERITIES)

_SOUND = """
    --- lib/op.py
    class Limit:
        def start_backtest(self): ...
    limit = 1
    --- book lib/op.py: Limit start_backtest limit
"""


class Book:
    def __init__(self, make, text, files):
        self.fixture = make(_SOUND)
        self.write(PAGE, f"{self.read(PAGE)}\n## Notes\n\n{text}\n")
        for name, content in files.items():
            self.write(name, content)

    def read(self, name=PAGE):
        return (self.fixture.folder / name).read_bytes().decode()

    def write(self, name, content):
        self.fixture.write(name, content)
        return self

    def replace(self, old, new, name=PAGE):
        assert old in self.read(name)
        return self.write(name, self.read(name).replace(old, new, 1))

    def findings(self, name=PAGE):
        with self.fixture.workspace() as workspace:
            return findings(workspace, self.fixture.path(name), CODES)

    def found(self, name=PAGE):
        """Each finding's code, and the text of its range."""
        return [(each.code, each.excerpt.marked) for each in self.findings(name)]

    def fixed(self, unsafe=False, name=PAGE):
        fix(self.fixture, unsafe)
        return self.read(name)

    def notes(self, unsafe=False):
        """The text that the test gave, after fixing."""
        return self.fixed(unsafe).partition("## Notes\n\n")[2].removesuffix("\n")


def check_book(workspace):
    return check_pages(workspace, CODES, all_pages(workspace), frozenset())


def fix(fixture, unsafe):
    with fixture.workspace() as workspace:
        return fix_all(workspace, lambda: check_book(workspace), unsafe)
