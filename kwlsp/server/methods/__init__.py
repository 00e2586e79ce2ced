"""One module for each feature's LSP methods. The server calls `register(server)` of every module here."""
