"""One module for each feature's LSP methods. The server calls `register(server)` of every module here.

A handler that is registered with `server.request` runs in a thread, and is given a snapshot of the session.
One that is registered with `server.feature` or `server.command` runs on the event loop, and awaits `server.run`.
"""
