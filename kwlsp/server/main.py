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
from kwlsp.server.protocol import is_worth_logging
from kwlsp.server.server import Server


def serve() -> NoReturn:
    # A stray print, from any library, would corrupt the protocol.
    messages = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.getLogger("pygls.protocol.json_rpc").addFilter(is_worth_logging)
    server = Server()
    lifecycle.register(server)
    for module in pkgutil.iter_modules(methods.__path__):
        importlib.import_module(f"{methods.__name__}.{module.name}").register(server)
    signal.signal(signal.SIGTERM, lambda *_: lifecycle.leave(server))
    sys.setswitchinterval(0.0005)  # a request gives up the GIL at each look at the disk, and must get it back soon
    gc.freeze()
    gc.enable()
    server.start_io(sys.stdin.buffer, messages)
    lifecycle.leave(server)
