"""A `# shellcheck source=` comment names the file that a computed `source` means."""

import re

from kwlsp.base.text import Span
from kwlsp.source.declarations import DeclarationReader
from kwlsp.source.model import Import

_DIRECTIVE = re.compile(r"#[ \t]*+shellcheck [^\n]{0,200}?\bsource=[\"']?(?!/dev/null)([^\s\"']++)")


class ShellDeclarationReader(DeclarationReader):
    def imports(self) -> list[Import]:
        named = [Import(match[1], "*", "", Span(*match.span(1))) for match in _DIRECTIVE.finditer(self.string)]
        return sorted(super().imports() + named, key=lambda statement: statement.span)
