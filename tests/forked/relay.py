"""Hands its arguments, environment, folder and streams to a fork, and lives as long as that does."""

import marshal
import os
import socket
import sys

address, *words = sys.argv[1:]
with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(address)
    socket.send_fds(connection, [b"."], [0, 1, 2])
    connection.sendall(marshal.dumps((words, dict(os.environ), os.getcwd())))
    connection.recv(1)
