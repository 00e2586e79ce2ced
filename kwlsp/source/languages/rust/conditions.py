"""Which of several items a `#[cfg]` leaves, with no feature named."""

import re

from kwlsp.source.conditions import ConditionReader, platform_of

_ATTRIBUTES_BEFORE = re.compile(r"(?:^[ \t]*(?:#\[|//).*\n)+[ \t]*\Z", re.MULTILINE)
_CFG = re.compile(r"#\[cfg\((.*)\)\]")
_INNERMOST = re.compile(r"(all|any|not)\(([01, ]*)\)")
_OPTION = re.compile(r'\b(?!all\(|any\(|not\()([a-z_]+)(?:\s*=\s*"([^"]*)")?')


class RustConditionReader(ConditionReader):
    def is_active(self, head_start: int, platform: str) -> bool:
        before = _ATTRIBUTES_BEFORE.search(self.string[max(0, head_start - 600) : head_start])
        return all(_holds(condition, platform) for condition in _CFG.findall(before[0] if before else ""))


def _holds(condition: str, platform: str) -> bool:
    def value(option: re.Match[str]) -> str:
        word = option[2] or option[1]
        # A feature is taken to be on, since the item without it is mostly a stub.
        is_set = option[1] == "feature" or platform_of(word) == platform or (word == "unix" and platform != "windows")
        return "01"[is_set]

    def combined(call: re.Match[str]) -> str:
        return "01"["1" in call[2] if call[1] == "any" else "0" not in call[2] if call[1] == "all" else "0" in call[2]]

    text, count = _OPTION.sub(value, condition), 1
    while count:
        text, count = _INNERMOST.subn(combined, text)
    return text != "0"
