"""Imports in Rust. They are rewritten to hold at the top of the file, whichever inline module they stand in."""

import re
from pathlib import PurePosixPath

from kwlsp.base.text import line_start
from kwlsp.source.conditions import DEFAULT_PLATFORM
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.languages.rust.conditions import RustConditionReader
from kwlsp.source.model import Declaration, Import, Kind, Parts

_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[.*\s*)*(?:pub(?:\([^)]*\))?\s+)?mod\s+\Z')
_MAX_STATEMENT = 2_000  # characters
_MOD = re.compile(r"\bmod\s+\Z")


class RustDeclarationReader(DeclarationReader):
    def read(self) -> tuple[dict[Declaration, Parts], list[Import]]:
        declarations, imports = super().read()
        modules = (declaration for declaration in declarations if declaration.kind is Kind.NAMESPACE)
        around: list[Declaration] = []
        rewritten = []
        items: list[Declaration | Import] = [*modules, *imports]
        for item in sorted(items, key=lambda item: item.span):
            around = [module for module in around if item.span.start < module.extent.end]
            if isinstance(item, Import):
                rewritten.append(self._from_the_top(item, [module.name for module in around]))
            else:
                around.append(item)
        if "#[cfg" in self.string:
            # The first import of a name wins, and so does the last `*`. So those of a usual build are moved there.
            rewritten.sort(key=lambda statement: self._is_active(statement) == (statement.member == "*"))
        return declarations, [statement for statement in rewritten if statement[:2] != ("self", "*")]

    def _is_active(self, statement: Import) -> bool:
        start = statement.span.start
        keyword = max(self.string.rfind(word, max(0, start - _MAX_STATEMENT), start) for word in ("use ", "mod "))
        conditions = RustConditionReader("", self.string, self.language)
        return conditions.is_active(line_start(self.string, max(0, keyword)), DEFAULT_PLATFORM)

    def _from_the_top(self, statement: Import, around: list[str]) -> Import:
        before = self.string[max(0, statement.span.start - 300) : statement.span.start] if not statement.member else ""
        if attribute := _PATH_ATTRIBUTE.search(before):
            return statement._replace(module=f"./{PurePosixPath(*around, attribute[1])}")
        parts = statement.module.split("::")
        if not around or not (parts[0] in ("self", "super") or _MOD.search(before)):
            return statement
        inner = list(around)
        while parts and (parts[0] == "self" or (parts[0] == "super" and inner)):
            if parts.pop(0) == "super":
                inner.pop()
        return statement._replace(module="::".join(parts if parts[:1] == ["super"] else ["self", *inner, *parts]))
