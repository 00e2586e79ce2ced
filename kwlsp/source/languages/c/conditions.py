"""Which branch of an `#if` counts, going by the macros of a usual compiler and the file's own."""

import re

from kwlsp.source.conditions import ConditionReader, holds, platform_of

_DIRECTIVE = re.compile(r"#[ \t]*+(ifdef|ifndef|if|elif|else|endif|define)\b((?:[^\n\\/]++|\\\n|/(?![/*]))*+)")
_PREDEFINED = {
    "linux": {"__linux__", "__linux", "__unix__", "__GNUC__", "__GLIBC__", "__x86_64__"},
    "windows": {"_WIN32", "_WIN64", "WIN32", "_MSC_VER"},
    "darwin": {"__APPLE__", "__MACH__", "__GNUC__", "__clang__"},
}
_MAX_DEPTH = 20
_ALWAYS = {"1", "__cplusplus", "__STDC__"}
_COMPARISON = re.compile(r"[<>=]=?\s*\w+|!=\s*\w+")  # A version that is defined is taken to be new enough.


class CConditionReader(ConditionReader):
    def is_active(self, head_start: int, platform: str) -> bool:
        if platform_of(self.path) not in (None, platform):
            return False
        defined = _ALWAYS | _PREDEFINED.get(platform, {"__GNUC__", "__unix__"})
        open_ifs: list[list[bool]] = []  # For each, this says which of its conditions so far are met.
        for keyword, rest in _DIRECTIVE.findall(self.string, 0, head_start):
            if keyword == "define":
                name, *value = rest.split() or [""]
                if value != ["0"] and _is_taken(open_ifs):
                    defined.add(name)
            elif keyword.startswith("if"):
                open_ifs.append([_is_met(keyword, rest, defined)])
            elif open_ifs and keyword == "endif":
                open_ifs.pop()
            elif open_ifs:
                open_ifs[-1].append(_is_met(keyword, rest, defined))
        return _is_taken(open_ifs)


def _is_taken(open_ifs: list[list[bool]]) -> bool:
    return all(met[-1] and not any(met[:-1]) for met in open_ifs[-_MAX_DEPTH:])


def _is_met(keyword: str, condition: str, defined: set[str]) -> bool:
    if keyword == "else":
        return True
    plain = _COMPARISON.sub("", re.sub(r"\bdefined\b|\\\n", "", condition))
    return holds(plain, defined.__contains__) != (keyword == "ifndef")
