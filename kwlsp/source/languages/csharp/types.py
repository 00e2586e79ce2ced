"""Written types in C#."""

import re

from kwlsp.source.types import TypeReader


class CSharpTypeReader(TypeReader):
    value_marks = result_marks = self_types = ()
    type_comes_first = True
    has_overloads = True
    ignored = r"(?m:^[ \t]*+\[.*\]$)"  # a line of attributes
    wrappers = re.compile(r"Nullable")
    containers = re.compile(r"\w*(?:List|Set|Collection|Enumerable)|Queue|Stack|\w*Span")
    mappings = re.compile(r"\w*Dictionary")
