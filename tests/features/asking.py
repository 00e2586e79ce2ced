"""Asking a feature about a fixture, and seeing what its edits do."""

from kwlsp.base import paths
from kwlsp.base.text import Text


def at_cursor(fixture, feature, *more):
    """`feature(workspace, page, offset, *more)`."""
    with fixture.workspace() as workspace:
        path, offset = fixture.at_cursor()
        return feature(workspace, workspace.files.read(path), offset, *more)


def on_page(fixture, feature, name, *more):
    """`feature(workspace, page, *more)`."""
    with fixture.workspace() as workspace:
        return feature(workspace, workspace.files.read(fixture.path(name)), *more)


def names(fixture, locations):
    return [paths.relative(each.path, fixture.root) for each in locations]


def edited(fixture, edits):
    """The new text of each file that the edits touch."""
    changes = [(it.path, it.start[:2], it.end[:2], text) for it, text in edits]
    return _applied(fixture, fixture.texts, changes, "utf-32")


def edited_in(editor, edit):
    """The same for a `WorkspaceEdit`."""
    by_uri = edit.changes or {each.text_document.uri: each.edits for each in edit.document_changes}
    changes = [
        (paths.from_uri(uri), _pair(each.range.start), _pair(each.range.end), each.new_text)
        for uri, edits in by_uri.items()
        for each in edits
    ]
    return _applied(editor.fixture, editor.fixture.texts | editor.buffers, changes, editor.units)


def _pair(position):
    return position.line, position.character


def _applied(fixture, texts, changes, units):
    new, reached = {}, {}
    for path, start, end, replacement in sorted(changes, reverse=True):
        name = paths.relative(path, fixture.root)
        first, last = (Text(texts[name]).offset(*each, units) for each in (start, end))
        assert last <= reached.get(name, last), "edits overlap"
        text = new.get(name, texts[name])
        new[name], reached[name] = text[:first] + replacement + text[last:], first
    return new
