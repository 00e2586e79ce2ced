import pytest

from tests.diagnostics.book import Book


@pytest.fixture
def book(make):
    """`book(text)` is a sound book with `text` at the end of its keyword file."""
    return lambda text="", **files: Book(make, text, files)
