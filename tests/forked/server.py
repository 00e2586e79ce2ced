"""Imports kwlsp's servers once, and then forks for each relay that connects."""

import gc
import importlib
import marshal
import os
import runpy
import select
import socket
import sys
import threading

from lsprotocol import types
from pytest_lsp import client_capabilities

import kwlsp.server.server
from kwlsp.server.main import build
from kwlsp.source.languages import language_of
from kwlsp.source.source import Source

# A fresh process would import these as it comes to need them.
LAZY = [
    "kwlsp.cli.main",
    "kwlsp.mcp.server",
    "kwlsp.server.generating",
    "bs4.dammit",
    "filelock",
    "psutil",
    "watchfiles",
]


def warm_up():
    gc.disable()
    # A converter generates code for each type that it meets, so the forks share one that has met the largest.
    converter = build().protocol.converter
    converter.structure(converter.unstructure(client_capabilities("visual-studio-code")), types.ClientCapabilities)
    for name in ("InitializeRequest", "InitializeResponse", "DidOpenTextDocumentNotification"):
        converter.get_structure_hook(getattr(types, name))
        converter.get_unstructure_hook(getattr(types, name))
    kwlsp.server.server.make_converter = lambda: converter
    for name in LAZY:
        importlib.import_module(name)
    for name in ("a.py", "a.h"):
        Source("x", language_of(name)).declarations  # noqa: B018 This compiles the language's queries.
    gc.freeze()
    gc.enable()


def accept_in_fork(listener):
    """Returns a relay's connection, in a new process. The first process stays here until its input ends."""
    forks = set()
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if (pid := os.fork()) == 0:
            listener.close()
            return connection
        connection.close()
        forks = {each for each in forks | {pid} if os.waitpid(each, os.WNOHANG)[0] == 0}
    os._exit(0)


def take_over(connection):
    """Takes the relay's place, and returns its arguments."""
    for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin, sys.stdout, sys.stderr = open(0), open(1, "w"), open(2, "w", buffering=1)  # noqa: SIM115
    words, environment, folder = marshal.load(connection.makefile("rb"))
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    threading.Thread(target=end_with_relay, args=[connection], daemon=True).start()
    return words


def end_with_relay(connection):
    connection.recv(1)
    os._exit(1)


def run(option, program, *arguments):
    sys.argv = [option, *arguments]
    if option == "-m":
        runpy.run_module(program, run_name="__main__")
    else:
        # The code may replace a function of kwlsp before other modules import it by name.
        for name in [name for name in sys.modules if name.partition(".")[0] == "kwlsp"]:
            del sys.modules[name]
        exec(program, {"__name__": "__main__"})


if __name__ == "__main__":
    warm_up()
    run(*take_over(accept_in_fork(socket.socket(fileno=int(sys.argv[1])))))
