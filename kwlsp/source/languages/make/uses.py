"""Uses in makefiles."""

import re

from kwlsp.source.lexical import LexicalUseReader


class MakeUseReader(LexicalUseReader):
    tokens = re.compile(r"(?<![\\$])(?P<comment>#.*)")
