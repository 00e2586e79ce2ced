"""Picks the command, and turns every failure into one line and an exit status."""

import argparse
import atexit
import errno
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from kwlsp import YOUNG_OBJECTS, __version__
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import unknown
from kwlsp.cli.terminal import complain

# Each is a module here with `arguments(parser)` and `run(options)`, imported only when it is chosen.
_COMMANDS = {
    "serve": "run the language server on standard input and output (the default)",
    "mcp": "run the MCP server for coding agents on standard input and output",
    "symbols": "search the workspace's declarations and keywords",
    "show": "say what a name is, and where it is declared",
    "outline": "list the declarations of a source file as a tree",
    "uses": "list the places in the source files that use a name",
    "implementations": "list the subtypes of a type, or the overrides of a method",
    "references": "list the keyword files that have a name",
    "inspect": "show how one keyword file was read",
    "check": "report broken links and other findings, and fix them",
    "index": "refresh the index, and describe the books found",
    "generate": "write or refresh the book",
}
_PATH_OPTIONS = ("--root", "--log-file", "--baseline", "--in", "--path")  # A path may be named like a command.
_EPILOG = """\
`kwlsp COMMAND --help` describes a command.
Exit status: 0 fine, 1 warnings found or nothing matched, 2 could not run."""

log = logging.getLogger(__name__)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except (UsageError, OSError) as error:
        if _is_broken_pipe(error):
            # Without this, Python would report the same error when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        complain(str(error))
        return 2
    except Exception as error:
        log.debug("the cause", exc_info=True)
        complain(f"internal error: {error!r}; `--log-level debug` shows where")
        return 2
    return status


def _is_broken_pipe(error: Exception) -> bool:
    """Whether the reader of the output has gone, as `| head` does. Windows calls that an invalid argument."""
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and getattr(error, "winerror", None) is None
    return isinstance(error, BrokenPipeError)


def _replace_closed_streams() -> None:
    """After `>&-` Python has None for the stream. The command then runs for its exit status alone."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def _run(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"], ["help"]) or (not arguments and sys.stdin.isatty()):
        print(_help())
        return 0
    if arguments[:1] in (["-V"], ["--version"]):
        print(f"kwlsp {__version__}")
        return 0
    if arguments and not arguments[0].startswith("-") and arguments[0] not in _COMMANDS:
        raise UsageError(unknown("command", arguments[0], _COMMANDS))
    name, arguments = _split_command(arguments)
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # This skips the last collection, which only delays the exit.
    command = importlib.import_module(f"kwlsp.cli.{name}")
    parser = _Parser(prog=f"kwlsp {name}", description=_COMMANDS[name], allow_abbrev=False)
    command.arguments(parser)
    levels = ("debug", "info", "warning", "error")
    parser.add_argument("--log-level", choices=levels, default="warning", help="how much to log (default: warning)")
    parser.add_argument("--log-file", metavar="FILE", help="append the log to FILE, not to standard error")
    options = parser.parse_intermixed_args(arguments)
    _start_log(options.log_level, options.log_file)
    status: int = command.run(options)
    return status


def _split_command(arguments: list[str]) -> tuple[str, list[str]]:
    """Return the command and the other arguments. Options may come before it, as in `kwlsp --root index check`."""
    for at, word in enumerate(arguments):
        is_path = at > 0 and arguments[at - 1] in _PATH_OPTIONS
        if word in _COMMANDS and not is_path:
            return word, arguments[:at] + arguments[at + 1 :]
    return "serve", arguments


def _help() -> str:
    commands = "\n".join(f"  {name:<17}{summary}" for name, summary in _COMMANDS.items())
    return (
        "usage: kwlsp [COMMAND] [OPTIONS]\n\n"
        "A language server for the keyword files (*_kw.md) that documentation generators write.\n\n"
        f"commands:\n{commands}\n\n"
        f"options:\n  -h, --help     show this help\n  -V, --version  show the version\n\n{_EPILOG}"
    )


def _start_log(level: str, file: str | None) -> None:
    try:
        handler = logging.FileHandler(file, encoding="utf-8", errors="backslashreplace") if file else None
    except OSError as error:
        raise UsageError(f"cannot write the log to {file}: {error.strerror}; give another --log-file") from error
    form = "%(asctime)s %(levelname)s %(name)s: %(message)s"
    logging.basicConfig(level=level.upper(), format=form, handlers=[handler or logging.StreamHandler()], force=True)
    # At `info` pygls logs every message whole, and it warns of what is normal, such as a late cancellation.
    logging.getLogger("pygls").setLevel(logging.DEBUG if level == "debug" else logging.ERROR)
