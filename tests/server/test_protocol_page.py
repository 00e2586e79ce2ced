"""Guards `docs/protocol.md` against a method or command that is added or removed in the code alone."""

import re
from pathlib import Path

from lsprotocol import types

from kwlsp.server.main import build

PAGE = Path(__file__).parents[2] / "docs" / "protocol.md"
SERVED_BY_PYGLS = {"shutdown", "$/cancelRequest", "window/workDoneProgress/cancel"}


def test_the_table_names_exactly_what_the_server_serves():
    server = build()
    server.session.capabilities.text_document = types.TextDocumentClientCapabilities(
        diagnostic=types.DiagnosticClientCapabilities()
    )
    for hook in server.on_initialize:
        hook()
    received, _, _ = PAGE.read_text(encoding="utf-8").partition("**Sent to the client**")
    first_cells = re.findall(r"^\| (`.*?) \|", received, re.MULTILINE)
    documented = {name for cell in first_cells for name in re.findall(r"`(.+?)`", cell)}
    assert documented == {*server.protocol.fm.features, *server.protocol.fm.commands, *SERVED_BY_PYGLS}
