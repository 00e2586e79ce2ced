"""Declarations in C#."""

import re

from kwlsp.source.declarations import DeclarationReader


class CSharpDeclarationReader(DeclarationReader):
    name_pattern = re.compile(r"\w+")  # Each part of `A.B` is a namespace, and `@class` is called `class`.
