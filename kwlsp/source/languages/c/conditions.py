"""Which branch of an `#if` counts, going by the macros that a usual compiler defines by itself."""

import re

from kwlsp.source.conditions import ConditionReader, holds, platform_of

_CONDITIONAL = re.compile(r"#[ \t]*+(ifdef|ifndef|if|elif|else|endif)\b((?:[^\n\\/]++|\\\n|/(?![/*]))*+)")
_PREDEFINED = {
    "linux": {"__linux__", "__linux", "__unix__", "__GNUC__", "__GLIBC__", "__x86_64__"},
    "windows": {"_WIN32", "_WIN64", "WIN32", "_MSC_VER"},
    "darwin": {"__APPLE__", "__MACH__", "__GNUC__", "__clang__"},
}
_ALWAYS = {"1", "__cplusplus", "__STDC__"}
_COMPARISON = re.compile(r"[<>=]=?\s*\w+|!=\s*\w+")  # A version that is defined is taken to be new enough.


class CConditionReader(ConditionReader):
    def is_active(self, head_start: int, platform: str) -> bool:
        if platform_of(self.path) not in (None, platform):
            return False
        open_ifs: list[list[tuple[str, str]]] = []  # the branches of each, so far
        for keyword, condition in _CONDITIONAL.findall(self.string, 0, head_start):
            if keyword.startswith("if"):
                open_ifs.append([(keyword, condition)])
            elif open_ifs and keyword == "endif":
                open_ifs.pop()
            elif open_ifs:
                open_ifs[-1].append((keyword, condition))
        defined = _ALWAYS | _PREDEFINED.get(platform, {"__GNUC__", "__unix__"})
        taken = ([_is_met(*branch, defined) for branch in branches] for branches in open_ifs)
        return all(met[-1] and not any(met[:-1]) for met in taken)


def _is_met(keyword: str, condition: str, defined: set[str]) -> bool:
    if keyword == "else":
        return True
    plain = _COMPARISON.sub("", re.sub(r"\bdefined\b|\\\n", "", condition))
    return holds(plain, defined.__contains__) != (keyword == "ifndef")
