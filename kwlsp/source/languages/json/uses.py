"""Words in JSON, none of which refers to another file."""

import re

from kwlsp.source.languages.json.members import COMMENT, STRING
from kwlsp.source.lexical import LexicalUseReader
from kwlsp.source.model import Role


class JsonUseReader(LexicalUseReader):
    tokens = re.compile(rf"(?P<string>{STRING})|(?P<comment>{COMMENT})")
    default_role = Role.TEXT
