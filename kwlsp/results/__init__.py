"""What the command line and the MCP server share: reading their arguments, and their results as JSON values."""
