"""Svelte components, whose scripts are read as TypeScript."""

from dataclasses import replace

from kwlsp.source.languages import javascript

LANGUAGES = (
    replace(
        javascript.LANGUAGES[-1],
        name="Svelte",
        folder="svelte",
        extends="javascript",
        file_fence="svelte",
        suffixes=(".svelte",),
        interpreters=(),
        borrows=("languages.vue.syntax.VueSyntax",),
    ),
)
