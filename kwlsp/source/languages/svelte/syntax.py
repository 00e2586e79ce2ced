"""The code of a Svelte component."""

from kwlsp.source.languages.vue.syntax import VueSyntax


class SvelteSyntax(VueSyntax):
    """Svelte keeps its scripts as Vue does."""
