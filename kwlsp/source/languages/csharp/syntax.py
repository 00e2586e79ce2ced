"""The grammar allows `#if` only around whole declarations and statements, and C# allows it anywhere."""

import re
from dataclasses import dataclass
from functools import cached_property

from kwlsp.source.declarations import MAX_NESTING
from kwlsp.source.scanning import blank
from kwlsp.source.syntax import Syntax

_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(?P<word>if|elif|else|endif)\b.*", re.MULTILINE)
_LINE_COMMENT = re.compile(r"//.*")
_LOOK_BACK = 2000  # characters


@dataclass
class _Conditional:
    splits_statement: bool
    is_past_first_branch: bool = False


class CSharpSyntax(Syntax):
    def for_uses(self) -> str:
        """The grammar groups `a?.b.c` as `a?(.b.c)`, which parts `b` from its object."""
        return self.code.replace("?.", " .")

    @cached_property
    def code(self) -> str:
        """Every branch is kept, unless the branches are parts of one statement. Then the first is."""
        whole = super().code
        pieces, end = [], 0
        conditionals: list[_Conditional] = []
        for directive in _DIRECTIVE.finditer(whole):
            branch = whole[end : directive.start()]
            is_dropped = any(
                each.splits_statement and each.is_past_first_branch for each in conditionals[-MAX_NESTING:]
            )
            pieces += [blank(branch) if is_dropped else branch, " " * len(directive[0])]
            end = directive.end()
            if directive["word"] == "if":
                conditionals.append(_Conditional(splits_statement=not _ends_with(branch, ";{}],")))
            elif directive["word"] == "endif":
                del conditionals[-1:]
            elif conditionals:
                conditionals[-1].splits_statement |= not _ends_with(branch, ";}],")
                conditionals[-1].is_past_first_branch = True
        return "".join(pieces) + whole[end:]


def _ends_with(code: str, marks: str) -> bool:
    """Whether the last character of some code is one of `marks`, or there is none."""
    return _LINE_COMMENT.sub("", code[-_LOOK_BACK:]).rstrip()[-1:] in marks
