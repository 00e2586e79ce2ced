"""The members that only the doc comment of a PHP class declares."""

import re

from kwlsp.base.text import Span
from kwlsp.source.model import Kind
from kwlsp.source.types import RecordField, TypeReader


class PhpTypeReader(TypeReader):
    def implicit_member(self, kind: Kind, name: Span, head: Span, member: str) -> RecordField | None:
        start = self.string.rfind("/**", 0, head.start)
        end = self.string.find("*/", start)
        if start < 0 or not re.fullmatch(r"\*/(?:\s|#\[.*\])*+", self.string[end : head.start]):
            return None
        tag = re.compile(rf"@(method|property)[\w-]* ((?:[^\n(@]*?[ $])??({re.escape(member)})\b(?:\([^\n)]*\))?)")
        for match in tag.finditer(self.string, start, end):
            if match[1] == "property" or self.string.startswith("(", match.end(3)):
                member_kind = Kind.METHOD if match[1] == "method" else Kind.FIELD
                return RecordField(member_kind, Span(*match.span(3)), Span(*match.span(2)))
        return None
