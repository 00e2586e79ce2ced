"""A language server for keyword files."""

__version__ = "0.3.0"

# Between two runs of the cycle collector. Parsing makes many small objects and few cycles: Python's 700 costs a third.
YOUNG_OBJECTS = 50_000
