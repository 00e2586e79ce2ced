"""The MCP server, which gives coding agents the command line's answers. Only this package imports the SDK."""
