"""Runs kwlsp in a fork of a process that has imported it already, since the imports cost more than most tests do."""

import atexit
import functools
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.reference import PROJECT


@functools.cache
def forked_python():
    """The words that stand in for `sys.executable`, before `-m MODULE` or `-c CODE`.

    They start a relay, which has neither the pid nor the exit status of the fork. So a test of how a process starts,
    ends or crashes needs the real `sys.executable`.
    """
    if sys.platform != "linux":  # Windows cannot fork, and on macOS it is not safe.
        return (sys.executable, "-P")
    folder = tempfile.TemporaryDirectory()
    address = f"{folder.name}/socket"
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        command = [sys.executable, "-m", "tests.forked.server", str(listener.fileno())]
        server = subprocess.Popen(command, cwd=PROJECT, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    atexit.register(folder.cleanup)
    atexit.register(server.communicate)  # It ends with its input.
    return (sys.executable, "-I", "-S", str(Path(__file__).with_name("relay.py")), address)
