"""Puts the server together, and runs it on standard input and output."""

import gc
import importlib
import logging
import os
import pkgutil
import signal
import sys
from typing import NoReturn

from kwlsp.server import lifecycle, methods
from kwlsp.server.indexing import index_listener
from kwlsp.server.interpreter import prepare_for_threads
from kwlsp.server.protocol import is_worth_logging
from kwlsp.server.server import Server
from kwlsp.source import syntax


def build() -> Server:
    server = Server(index_listener)
    lifecycle.register(server)
    for module in pkgutil.iter_modules(methods.__path__):
        importlib.import_module(f"{methods.__name__}.{module.name}").register(server)
    return server


def serve() -> NoReturn:
    # A stray print, from any library, would corrupt the protocol, so prints go to standard error.
    messages = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.getLogger("pygls.protocol.json_rpc").addFilter(is_worth_logging)
    server = build()
    syntax.guard = server.crash_guard.parsing
    signal.signal(signal.SIGTERM, lambda *_: lifecycle.terminate(server))
    prepare_for_threads()
    gc.freeze()  # The collector need never look at the modules again.
    gc.enable()
    server.start_io(sys.stdin.buffer, messages)
    lifecycle.terminate(server)
