"""Declarations in PHP."""

import re

from kwlsp.source.declarations import DeclarationReader


class PhpDeclarationReader(DeclarationReader):
    name_pattern = re.compile(r"\w+")  # A name has no `$`, and each part of `A\B` is a namespace.
