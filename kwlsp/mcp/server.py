"""Puts the MCP server together, and runs it on standard input and output."""

import gc
import inspect
import os
from collections.abc import Callable
from typing import Any, NoReturn

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import ValidationError

from kwlsp import __version__
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import Settings, unknown
from kwlsp.mcp.session import WatchedWorkspace
from kwlsp.mcp.tools import Tools

_INSTRUCTIONS = """\
Answers questions about this repository's source code, and about the generated documentation (*_kw.md) beside it.
Start with `symbols` to find something by its name or purpose, then use `show` for its doc comment or its text.
`uses` finds who calls or uses it, without the namesakes that grep would find, and `implementations` what implements it.
Paths are from the root, {root}. Lines and columns start at 1. Every answer includes the edits saved before it.
If `truncated` is true, `note` says how to get the rest."""
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


class ToolServer(MCPServer[None]):
    """Answers a bad argument with its remedy. The SDK alone would ignore a misspelt one, and hide a `UsageError`."""

    def __init__(self, root: str, tools: list[Callable[..., CallToolResult]]) -> None:
        super().__init__("kwlsp", version=__version__, instructions=_INSTRUCTIONS.format(root=root))
        self._parameters = {tool.__name__: list(inspect.signature(tool).parameters) for tool in tools}
        for tool in tools:
            self.add_tool(tool, annotations=_READ_ONLY)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if name not in self._parameters:
            raise ToolError(unknown("tool", name, self._parameters))
        usage = f"`{name}` takes {', '.join(self._parameters[name])}"
        for argument in arguments:
            if argument not in self._parameters[name]:
                raise ToolError(f"unknown argument {argument!r}; {usage}")
        try:
            return await super().call_tool(name, _given(arguments), context)
        except ToolError as error:
            cause = error.__cause__
            if isinstance(cause, UsageError):
                raise ToolError(str(cause)) from None
            if isinstance(cause, ValidationError):
                first = cause.errors()[0]
                raise ToolError(f"`{first['loc'][0]}`: {first['msg']}; {usage}") from None
            raise


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Some models fill in every parameter, with an empty string for those that they do not need."""
    lists = {key: [each for each in value if each != ""] for key, value in arguments.items() if isinstance(value, list)}
    return {key: value for key, value in (arguments | lists).items() if value != ""}


def serve(root: str, settings: Settings) -> NoReturn:
    os.chdir(root)  # A client may start the server in any folder, and a path in an argument is from the root.
    watched = WatchedWorkspace(root, settings)
    tools = Tools(watched)
    server = ToolServer(
        root,
        [tools.symbols, tools.show, tools.uses, tools.implementations, tools.outline, tools.references, tools.check],
    )
    gc.freeze()  # The collector need never look at the modules again.
    try:
        server.run("stdio")
    finally:
        watched.close()
    os._exit(0)  # This waits for no thread. SQLite rolls back a transaction that is cut short.
