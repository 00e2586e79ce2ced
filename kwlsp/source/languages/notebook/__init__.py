"""Jupyter notebooks, which are Python and Markdown inside JSON."""

from dataclasses import replace

from kwlsp.source.languages import python

LANGUAGES = (
    replace(
        python.LANGUAGES[0],
        name="Jupyter Notebook",
        folder="notebook",
        extends="python",
        file_fence="json",
        file_names=(),
        suffixes=(".ipynb",),
        interpreters=(),
        folder_files=(),
    ),
)
