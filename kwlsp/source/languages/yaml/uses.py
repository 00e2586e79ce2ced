"""Words in YAML, none of which refers to another file."""

import re

from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role


class YamlUseReader(LexicalUseReader):
    tokens = re.compile(r"""(?<![^\s\[{,])(?:(?P<string>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|(?P<comment>#.*))""")
    default_role = Role.TEXT
