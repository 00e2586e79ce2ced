import importlib
import pkgutil
from pathlib import Path

from kwlsp.server import lifecycle, methods
from kwlsp.server.server import Server


def test_the_table_names_every_method_and_command():
    server = Server()
    lifecycle.register(server)
    for module in pkgutil.iter_modules(methods.__path__):
        importlib.import_module(f"{methods.__name__}.{module.name}").register(server)
    served = [*server.protocol.fm.features, *server.protocol.fm.commands]
    page = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
    assert "textDocument/references" in served
    assert [name for name in served if f"`{name}`" not in page] == []
