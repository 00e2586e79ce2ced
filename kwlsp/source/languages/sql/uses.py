"""Uses in SQL. Only the macros that Jinja calls are looked up in other files."""

import re

from kwlsp.source.languages.sql.tokens import COMMENT, JINJA_CODE, JINJA_COMMENT, STRING
from kwlsp.source.lexical import LexicalUseReader


class SqlUseReader(LexicalUseReader):
    tokens = re.compile(rf"(?P<comment>{JINJA_COMMENT}|{COMMENT})|(?P<name>{JINJA_CODE})|(?P<string>{STRING})")
