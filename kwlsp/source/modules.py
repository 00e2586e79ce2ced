"""Where an import may lead, and what a file's place says about its names."""

import re
import sys
from collections.abc import Callable

from kwlsp.base import paths
from kwlsp.source.languages import Language
from kwlsp.source.model import Target

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".js.flow")
_RUST_ROOTS = ("lib.rs", "main.rs", "mod.rs")
_RUST_STANDARD = ("std", "core", "alloc")


class ModuleSystem:
    def __init__(self, language: Language) -> None:
        self.language = language

    @classmethod
    def of(cls, language: Language) -> "ModuleSystem":
        return cls(language)

    def submodule(self, module: str, member: str) -> str | None:
        return submodule(self.language, module, member)

    def scope(self, relative_path: str) -> tuple[str, ...]:
        return module_scope(self.language, relative_path)


def targets(language: Language, importer: str, module: str, top: str) -> list[Target]:
    """Where `module`, as written in the file `importer`, may be, best first. `top` is the highest folder to try."""
    find = _FINDERS.get(language.family, _beside)
    return list(dict.fromkeys(find(importer, module, top))) if module else []


def submodule(language: Language, module: str, member: str) -> str | None:
    """The module that a member of `module` is, if it is one. None where it cannot be."""
    if language.family not in ("python", "rust", "java") or member in ("", "*"):
        return None
    return module + member if module.endswith(".") else f"{module}{language.separator}{member}"


def module_scope(language: Language, relative_path: str) -> tuple[str, ...]:
    """The qualifier that a file gives its declarations."""
    if not (language.file_is_module or language.folder_is_package):
        return ()
    *parts, name = relative_path.split("/")
    if language.folder_is_package:
        return tuple(parts[-1:] if language.family == "go" else _after(_after(parts, "src"), "java"))
    stem = name.partition(".")[0]
    is_folder = stem in {"python": ("__init__",), "rust": ("lib", "main", "mod")}.get(language.family, ("index",))
    return tuple(_after(parts, "src") + ([] if is_folder else [stem]))


def _beside(importer: str, module: str, top: str) -> list[Target]:
    tail = re.sub(r"^(?:\.{0,2}/)+", "", module := module.replace("\\", "/"))
    return [Target(paths.join(paths.parent(importer), module)), Target(tail, anywhere=True)]


def _c(importer: str, module: str, top: str) -> list[Target]:
    found = _beside(importer, module, top)
    # The system's `math.h` or `memory` is no namesake elsewhere in the workspace.
    is_standard = module.removesuffix(".h") in _C_STANDARD or re.fullmatch(r"[a-z_]+", module)
    return found[:1] if is_standard else found


def _shell(importer: str, module: str, top: str) -> list[Target]:
    # In `$(dirname "$0")/lib.sh` only what follows the last expansion is known.
    return _beside(importer, re.sub(r"^.*[$)}][^/]*/", "", module[:500]).strip("\"'"), top)


def _python(importer: str, module: str, top: str) -> list[Target]:
    dotted = module.lstrip(".")
    stem, levels = dotted.replace(".", "/"), len(module) - len(dotted)
    files = [f"{stem}/__init__.py", f"{stem}.py", f"{stem}/__init__.pyi", f"{stem}.pyi"]
    if levels:
        folder = paths.join(paths.parent(importer), "../" * (levels - 1))
        return [Target(paths.join(folder, file)) for file in (files if stem else ["__init__.py", "__init__.pyi"])]
    if dotted.partition(".")[0] in sys.stdlib_module_names:
        return []
    # From the top down: a package's own `torch.py` is not what `import torch` means inside it.
    folders = paths.ancestors(importer, top)[::-1]
    found = [Target(paths.join(folder, f"{src}{file}")) for folder in folders for src in ("", "src/") for file in files]
    return found + [Target(file, anywhere=True) for file in files if "/" in file]


def _javascript(importer: str, module: str, top: str) -> list[Target]:
    if aliased := re.match(r"[@~#]/", module):  # by convention, the project's source folder
        stems = [
            paths.join(f, src + module[aliased.end() :]) for f in paths.ancestors(importer, top) for src in ("src/", "")
        ]
    elif module.startswith("."):
        stems = [paths.join(paths.parent(importer), module)]
    else:
        return []
    found = []
    for stem in stems:
        bare = re.sub(r"\.[mc]?jsx?$", "", stem)  # TypeScript imports `a.ts` as `a.js`
        found += [stem] if re.search(r"\.\w+$", stem) else []
        found += [f"{base}{suffix}" for base in (bare, f"{stem}/index") for suffix in _SCRIPT_SUFFIXES]
    return [Target(path) for path in found]


def _rust(importer: str, module: str, top: str) -> list[Target]:
    first, *rest = parts = module.split("::")
    if first in _RUST_STANDARD:
        return []
    own = paths.parent(importer) if paths.name(importer) in _RUST_ROOTS else importer.removesuffix(".rs")
    if first == "crate":
        folders = paths.ancestors(importer, top)
        roots = [folder for folder in folders if paths.name(folder) == "src"][:1] or folders
        return [target for root in roots for target in _rust_files(root, rest)]
    inner = [part.replace("super", "..") if part == "super" else part for part in parts if part != "self"]
    found = _rust_files(own, inner) + _rust_files(paths.parent(importer), inner)
    if first in ("self", "super"):
        return found
    crates = dict.fromkeys((first, first.replace("_", "-")))
    return found + [Target(t.path[1:], anywhere=True) for crate in crates for t in _rust_files(f"/{crate}/src", rest)]


def _rust_files(folder: str, parts: list[str]) -> list[Target]:
    stem = paths.join(folder, "/".join(parts))
    is_root = not parts or parts[-1] == ".."
    return [Target(f"{stem}.rs"), *(Target(f"{stem}/{name}") for name in (_RUST_ROOTS if is_root else ["mod.rs"]))]


def _go(importer: str, module: str, top: str) -> list[Target]:
    if module.startswith("."):
        return [Target(paths.join(paths.parent(importer), module), package=True)]
    # An import path starts with the module's name, which only go.mod knows: try each end of it, longest first.
    parts, folders = module.split("/")[:32], paths.ancestors(importer, top)[::-1]
    if len(parts) == 1 or parts[0] in _GO_STANDARD:
        return []
    found = [paths.join(folder, "/".join(parts[skip:])) for skip in range(len(parts)) for folder in folders]
    name = re.sub(r"/v\d+$", "", module).rpartition("/")[2]
    return [Target(path, package=True) for path in found + [f for f in folders if paths.name(f) == name]]


def _java(importer: str, module: str, top: str) -> list[Target]:
    parts = module.split(".")
    if parts[0] in ("java", "javax"):
        return []
    if outer := next((count for count, part in enumerate(parts, 1) if part[:1].isupper()), 0):
        return [Target(f"{'/'.join(parts[:outer])}.java", anywhere=True)]
    stem = "/".join(parts)
    beside = [Target(paths.join(folder, stem), package=True) for folder in paths.ancestors(importer, top)]
    return [*beside, Target(stem, anywhere=True, package=True)]


def _after(parts: list[str], marker: str) -> list[str]:
    return parts[parts.index(marker) + 1 :] if marker in parts else parts


_C_STANDARD = frozenset({
    "aio", "alloca", "assert", "complex", "cpio", "ctype", "dirent", "dlfcn", "endian", "errno", "fcntl", "fenv",
    "float", "fmtmsg", "fnmatch", "ftw", "getopt", "glob", "grp", "iconv", "inttypes", "iso646", "langinfo", "libgen",
    "libintl", "limits", "locale", "malloc", "math", "memory", "monetary", "mqueue", "ndbm", "netdb", "nl_types",
    "poll", "pthread", "pwd", "regex", "sched", "search", "semaphore", "setjmp", "signal", "spawn", "stdalign",
    "stdarg", "stdatomic", "stdbit", "stdbool", "stdckdint", "stddef", "stdint", "stdio", "stdlib", "stdnoreturn",
    "string", "strings", "syslog", "tar", "termios", "tgmath", "threads", "time", "uchar", "unistd", "utime", "utmpx",
    "wchar", "wctype", "wordexp",
})  # fmt: skip
_GO_STANDARD = frozenset({
    "archive", "compress", "container", "crypto", "database", "debug", "encoding", "go", "hash", "html", "image",
    "index", "io", "log", "math", "mime", "net", "os", "path", "regexp", "runtime", "sync", "testing", "text",
    "time", "unicode",
})  # fmt: skip
_FINDERS: dict[str, Callable[[str, str, str], list[Target]]] = {
    "c": _c,
    "python": _python,
    "javascript": _javascript,
    "rust": _rust,
    "go": _go,
    "java": _java,
    "shell": _shell,
}
