"""The filters and results of `symbols`."""

from collections.abc import Callable, Sequence

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import anchored
from kwlsp.features.symbols import SymbolFilter, SymbolMatch, summary
from kwlsp.index.symbol_table import KINDS
from kwlsp.results.arguments import listed_values
from kwlsp.results.places import JsonPlace, json_place
from kwlsp.source.languages import LANGUAGES
from kwlsp.vfs.gitignore import GitIgnore
from kwlsp.workspace.workspace import Workspace

KIND_NAMES = tuple(map(str, KINDS))
# A language's identifier is its name in a form that needs no quotes in a shell: C++ is `cpp`, and C# is `csharp`.
LANGUAGE_NAMES = {
    language.name.lower().replace("+", "p").replace("#", "sharp").split()[0]: language.name for language in LANGUAGES
}


class JsonSymbol(JsonPlace):
    name: str
    kind: str
    container: str
    signature: str
    summary: str


def symbol_filter(
    workspace: Workspace, kinds: Sequence[str], languages: Sequence[str], patterns: Sequence[str], limit: int | None
) -> SymbolFilter:
    identifiers = listed_values("language", map(str.lower, languages), LANGUAGE_NAMES)
    return SymbolFilter(
        listed_values("kind", map(str.lower, kinds), KIND_NAMES),
        [LANGUAGE_NAMES[identifier] for identifier in identifiers],
        path_test(workspace, patterns) if patterns else None,
        limit,
    )


def json_symbol(workspace: Workspace, symbol: SymbolMatch) -> JsonSymbol:
    return {
        "name": symbol.name,
        "kind": symbol.kind,
        "container": symbol.container,
        **json_place(symbol.location, workspace.root),
        "signature": _signature(workspace, symbol),
        "summary": summary(workspace, symbol),
    }


def _signature(workspace: Workspace, symbol: SymbolMatch) -> str:
    """Return the signature of a symbol that is a declaration. That of a file or a word is empty."""
    namesakes = workspace.outlines.named(symbol.location.path, symbol.name) if symbol.origin else []
    declaration = next((each for each in namesakes if each.location.start == symbol.location.start), None)
    return workspace.outlines.signature_and_doc(declaration)[0] if declaration else ""


def path_test(workspace: Workspace, patterns: Sequence[str]) -> Callable[[str], bool]:
    """Return a test for the wanted files. If no pattern matches a file, the nearest folder that one matches decides."""
    if not all(pattern.strip() for pattern in patterns):
        raise UsageError("a path pattern is empty; give one such as src/ or *.h")
    gitignore = GitIgnore(map(anchored, patterns))
    wants_the_rest = patterns[0].startswith("!")

    def is_wanted(path: str) -> bool:
        # Sources lie outside the root when the book itself is the workspace.
        base = workspace.root if paths.within(path, workspace.root) else workspace.top
        folders = [paths.relative(folder, base) + "/" for folder in paths.ancestors(path, base)[:-1]]
        verdicts = map(gitignore.ignores, [paths.relative(path, base), *folders])
        return next((verdict for verdict in verdicts if verdict is not None), wants_the_rest)

    return is_wanted
