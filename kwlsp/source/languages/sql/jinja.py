"""Finds the Jinja in a dbt file. Only a well-formed tag counts, since plain SQL has patterns such as `LIKE '{%'`."""

import re

_CONTENT = r"""(?:"(?:[^"\\]|\\.){0,5000}+"|'(?:[^'\\]|\\.){0,5000}+'|[^"';{}%]++|\{(?![{%])|%(?!\})|\}(?!\}))"""
_STATEMENT_CONTENT = rf"(?:{_CONTENT}|\}})"  # A nested dictionary ends with two braces.
JINJA = re.compile(
    r"\{#(?!['\"])(?:[^{#]++|\{(?!#)|#(?!\})|\{#(?=[^#]*+#\}))*+#\}"
    rf"|(?P<code>\{{\{{(?<!'\{{\{{(?=')){_CONTENT}{{1,5000}}+\}}\}}|\{{%[-+]?\s*+\w{_STATEMENT_CONTENT}{{0,5000}}+%\}})",
    re.DOTALL,
)


def without_jinja(string: str) -> str:
    """An expression becomes the mark `?`, and a statement or a comment becomes spaces."""
    return JINJA.sub(lambda tag: ("?" if tag[0].startswith("{{") else "").ljust(len(tag[0])), string)
