"""Declarations in Swift."""

import re

from kwlsp.source.declarations import DeclarationReader


class SwiftDeclarationReader(DeclarationReader):
    name_pattern = re.compile(r"[^\s`]+")  # A name may be an operator, or a keyword in backticks.
    private_pattern = re.compile(r"(?:^|\s)(?:file)?private\s")  # `private(set)` hides only the setter.
