"""Where an `#include` leads."""

import re

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem

_STANDARD_HEADERS = frozenset({
    "aio", "alloca", "assert", "complex", "cpio", "ctype", "dirent", "dlfcn", "endian", "errno", "fcntl", "fenv",
    "float", "fmtmsg", "fnmatch", "ftw", "getopt", "glob", "grp", "iconv", "inttypes", "iso646", "langinfo", "libgen",
    "libintl", "limits", "locale", "malloc", "math", "memory", "monetary", "mqueue", "ndbm", "netdb", "nl_types",
    "poll", "pthread", "pwd", "regex", "sched", "search", "semaphore", "setjmp", "signal", "spawn", "stdalign",
    "stdarg", "stdatomic", "stdbit", "stdbool", "stdckdint", "stddef", "stdint", "stdio", "stdlib", "stdnoreturn",
    "string", "strings", "syslog", "tar", "termios", "tgmath", "threads", "time", "uchar", "unistd", "utime", "utmpx",
    "wchar", "wctype", "wordexp",
})  # fmt: skip


class CModuleSystem(ModuleSystem):
    standard_namespace = "std"
    private_namespaces = ("detail", "impl")

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        beside, anywhere = super().targets(importer, module, top)
        # A file called `math.h` or `memory` elsewhere in the workspace is not the system's header.
        is_standard = module.removesuffix(".h") in _STANDARD_HEADERS or re.fullmatch(r"[a-z_]+", module)
        return [beside] if is_standard else [beside, anywhere]

    def body_files(self, header: str) -> list[str]:
        stem = paths.name(header).rpartition(".")[0]
        return [stem + suffix for suffix in (".c", ".cc", ".cpp", ".cxx", ".cu")]
