"""Go chooses whole files, by the end of their names and by a `//go:build` line. The rules are those of `go/build`."""

import re

from kwlsp.base import paths
from kwlsp.source.conditions import DEFAULT_PLATFORM, ConditionReader, holds

_UNIX = {
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "linux",
    "netbsd",
    "openbsd",
    "solaris",
}
_SYSTEMS = _UNIX | {"js", "nacl", "plan9", "wasip1", "windows", "zos"}
_ALSO_MATCHES = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_ARCHITECTURES = (
    r"386|amd64(?:p32)?|arm(?:64)?(?:be)?|loong64|mips(?:64(?:p32)?)?(?:le)?|ppc(?:64(?:le)?)?|riscv(?:64)?|s390x?"
    r"|sparc(?:64)?|wasm"
)
_NAME_TAGS = re.compile(rf"(?:_({'|'.join(sorted(_SYSTEMS))}))?(?:_({_ARCHITECTURES}))?(?:_test)?\Z")
_HEADER = re.compile(r"(?:\s++|//.*+|/\*(?s:.*?)\*/)*+")  # the comments before the package clause
_BUILD = re.compile(r"^//go:build[ \t](.*)", re.MULTILINE)
_OLD_BUILD = re.compile(r"^// *\+build[ \t](.*)", re.MULTILINE)


class GoConditionReader(ConditionReader):
    @staticmethod
    def platform(relative_path: str) -> str:
        return _name_tags(relative_path)[0] or DEFAULT_PLATFORM

    def is_active(self, head_start: int, platform: str) -> bool:
        def is_set(tag: str) -> bool:
            is_usual = tag in ("amd64", "gc", "cgo") or tag.startswith("go1.")
            return is_usual or tag in (platform, _ALSO_MATCHES.get(platform)) or (tag == "unix" and platform in _UNIX)

        header = comments[0] if (comments := _HEADER.match(self.string)) else ""
        old_style = ["||".join(line.split()).replace(",", "&&") for line in _OLD_BUILD.findall(header)]
        conditions = [*filter(None, _name_tags(self.path)), *(_BUILD.findall(header) or old_style)]
        return all(holds(condition, is_set) for condition in conditions)


def _name_tags(path: str) -> tuple[str, ...]:
    """The system and the architecture that a file's name ends with. Each is empty if it names none."""
    tags = _NAME_TAGS.search(paths.name(path).partition(".")[0])
    return tags.groups("") if tags else ("", "")
