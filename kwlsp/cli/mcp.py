"""`kwlsp mcp` runs the MCP server."""

from argparse import ArgumentParser, Namespace

from kwlsp.base.errors import UsageError
from kwlsp.cli.opening import chosen_root, root_argument, root_settings


def arguments(parser: ArgumentParser) -> None:
    root_argument(parser)


def run(options: Namespace) -> int:
    root = chosen_root(options)
    try:
        from kwlsp.mcp.server import serve
    except ImportError as error:
        raise UsageError(
            f"the MCP server needs version 2 of the MCP SDK ({error}); "
            "install the extra kwlsp[mcp], with `pip install '.[mcp]'` in kwlsp's clone or `pipx inject kwlsp mcp`"
        ) from error
    serve(root, root_settings(root))
