"""Go chooses whole files, by the end of their names and by a `//go:build` line."""

import re

from kwlsp.base import paths
from kwlsp.source.conditions import ConditionReader, holds, platform_of

_BUILD = re.compile(r"^//go:build (.*)", re.MULTILINE)
_OLD_BUILD = re.compile(r"^// ?\+build (.*)", re.MULTILINE)
_SUFFIX = re.compile(r"_(js|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasip1)(?:_test)?\.go\Z")
_MAX_HEADER = 4_000  # characters


class GoConditionReader(ConditionReader):
    def is_active(self, head_start: int, platform: str) -> bool:
        name = paths.name(self.path)
        if _SUFFIX.search(name) or platform_of(name.partition("_")[2]) not in (None, platform):
            return False

        def is_set(tag: str) -> bool:
            is_usual = tag in ("amd64", "gc", "cgo") or tag.startswith("go1.")
            return is_usual or platform_of(tag) == platform or (tag == "unix" and platform != "windows")

        header = self.string[:_MAX_HEADER]
        old_style = ("||".join(line.split()).replace(",", "&&") for line in _OLD_BUILD.findall(header))
        return all(holds(condition, is_set) for condition in _BUILD.findall(header) or old_style)
