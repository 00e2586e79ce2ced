"""Decides whether an item under `#[cfg]` is compiled."""

import re
from itertools import takewhile

from kwlsp.source.conditions import ConditionReader, platform_of

_MAX_ATTRIBUTES = 600  # characters
_CFG = re.compile(r"#\[cfg\((.*)\)\]")
_INNERMOST = re.compile(r"(all|any|not)\(([01, ]*)\)")
_OPTION = re.compile(r'\b(?!all\(|any\(|not\()([a-z_]+)(?:\s*=\s*"([^"]*)")?')


class RustConditionReader(ConditionReader):
    def is_active(self, head_start: int, platform: str) -> bool:
        lines = self.string[max(0, head_start - _MAX_ATTRIBUTES) : head_start].split("\n")[-2::-1]
        attributes = takewhile(lambda line: line.lstrip().startswith(("#[", "//")), lines)
        return all(_holds(condition, platform) for line in attributes for condition in _CFG.findall(line))


def _holds(condition: str, platform: str) -> bool:
    """Replace each option by 1 or 0, and then each `all`, `any` and `not` by its result, from the inside out."""

    def value(option: re.Match[str]) -> str:
        word = option[2] or option[1]
        # A feature is taken to be on, since the item without it is mostly a stub.
        is_set = option[1] == "feature" or platform_of(word) == platform or (word == "unix" and platform != "windows")
        return "1" if is_set else "0"

    def combined(call: re.Match[str]) -> str:
        operator, operands = call.groups()
        results = {"any": "1" in operands, "all": "0" not in operands, "not": "0" in operands}
        return "1" if results[operator] else "0"

    text, count = _OPTION.sub(value, condition), 1
    while count:
        text, count = _INNERMOST.subn(combined, text)
    return text != "0"
