"""Which files a JavaScript or TypeScript import may name, in the order in which the TypeScript compiler tries them."""

from collections.abc import Sequence

from kwlsp.base import paths
from kwlsp.source.model import Target
from kwlsp.source.modules import ModuleSystem

_SOURCE_ALIASES = ("@/", "~/", "#/")  # By convention these stand for the project's source folder.
_PLAIN = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
# An import names the file that will be built, so its extension stands for each that builds to it.
_REPLACEMENTS = {
    **dict.fromkeys((".d.ts", ".ts", ".js"), _PLAIN),
    **dict.fromkeys((".tsx", ".jsx"), (".tsx", ".ts", ".d.ts", ".jsx", ".js")),
    **dict.fromkeys((".d.mts", ".mts", ".mjs"), (".mts", ".d.mts", ".mjs")),
    **dict.fromkeys((".d.cts", ".cts", ".cjs"), (".cts", ".d.cts", ".cjs")),
}
_BUNDLER_EXTENSIONS = (".mjs", ".mts", ".cjs", ".cts", ".js.flow")  # Only bundlers and Flow add these.


class JavaScriptModuleSystem(ModuleSystem):
    own_prefixes = (".", *_SOURCE_ALIASES)

    def targets(self, importer: str, module: str, top: str) -> list[Target]:
        if module.startswith(_SOURCE_ALIASES):
            folders = paths.ancestors(importer, top)
            stems = [paths.join(folder, source + module[2:]) for folder in folders for source in ("src/", "")]
        elif is_relative(module):
            stems = [paths.join(paths.parent(importer), module)]
        else:
            return []
        return [Target(path) for stem in stems for path in (*file_paths(stem), *file_paths(f"{stem}/index"))]


def is_relative(module: str) -> bool:
    return module.partition("/")[0] in (".", "..")


def names_folder(module: str) -> bool:
    return module.rpartition("/")[2] in ("", ".", "..")


def script_extension(path: str) -> str:
    return next(filter(path.endswith, _REPLACEMENTS), "")


def file_paths(path: str, module_suffixes: Sequence[str] = ("",)) -> list[str]:
    """The files that a path may mean. `module_suffixes` are those of a tsconfig, such as `.ios`."""
    if written := script_extension(path):
        stem = path.removesuffix(written)
        return [stem + suffix + extension for extension in _REPLACEMENTS[written] for suffix in module_suffixes]
    as_written = [path] if "." in paths.name(path) else []  # such as `App.vue` or `data.json`
    extensions = (*_PLAIN, *_BUNDLER_EXTENSIONS)
    return as_written + [path + suffix + extension for extension in extensions for suffix in module_suffixes]


def script_of(declarations: str) -> list[str]:
    """The scripts that a `.d.ts`, `.d.mts` or `.d.cts` file may describe. Any other file has none."""
    written = script_extension(declarations)
    extensions = _REPLACEMENTS[written] if written.startswith(".d.") else ()
    return [declarations.removesuffix(written) + each for each in extensions if "js" in each]
