"""Words in TOML, none of which refers to another file."""

import re

from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role


class TomlUseReader(LexicalUseReader):
    tokens = re.compile(
        r"""(?P<string>("{3}|'{3})(?s:.*?)(?:\2|\Z)|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)|(?P<comment>#.*)"""
    )
    default_role = Role.TEXT
