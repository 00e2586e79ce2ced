"""A language server for keyword files."""

__version__ = "0.1.0"
