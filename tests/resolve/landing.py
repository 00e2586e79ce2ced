"""Checks where a name of a case's first file leads. The line where it must land ends with `HERE`."""

import re
from textwrap import dedent

from kwlsp.resolve.lookup import on_page

_MARK = re.compile(r" *HERE$", re.MULTILINE)


def check_landing(make, name, text, needs_index=False):
    """Without a mark, the name must stay in its file. Unless it needs the index, it lands there before indexing too."""
    files = re.findall(r"^--- (.*)\n((?:(?!--- ).*\n)*)", dedent(text), re.MULTILINE)
    origin = files[0][0]
    marked = [(path, body.count("\n", 0, mark.start())) for path, body in files for mark in _MARK.finditer(body)]
    fixture = make(f"{_MARK.sub('', dedent(text))}--- book {origin}: {name}\n")
    for indexed in (True,) if needs_index else (False, True):
        with fixture.workspace() as workspace:
            if not indexed:
                workspace.index.need = lambda *_: None
            resolution = resolve(workspace, origin, name)
            landed = fixture.marked(resolution.locations)[0][:2]
            assert landed == marked[0] if marked else landed[0] == origin, f"{landed=}, {indexed=}"
    return resolution


def resolve(workspace, origin, name):
    return on_page(workspace, workspace.files.require(f"{workspace.root}/docs/{origin}_kw.md"), name)
