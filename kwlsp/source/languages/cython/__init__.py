"""Cython, which has no grammar with wheels. Python's reads its imports."""

from dataclasses import replace

from kwlsp.source.languages import python

LANGUAGES = (
    replace(
        python.LANGUAGES[0],
        name="Cython",
        folder="cython",
        extends="python",
        fence="cython",
        file_names=(),
        suffixes=(".pyx", ".pxd", ".pxi"),
        interpreters=(),
    ),
)
