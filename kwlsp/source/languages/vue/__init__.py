"""Vue components, whose scripts are read as TypeScript."""

from dataclasses import replace

from kwlsp.source.languages import javascript

LANGUAGES = (
    replace(
        javascript.LANGUAGES[-1],
        name="Vue",
        folder="vue",
        extends="javascript",
        file_fence="vue",
        suffixes=(".vue",),
        interpreters=(),
    ),
)
