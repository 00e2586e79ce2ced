"""Reads a repository's `.gitignore` and `.gitattributes` files, without running git."""

from collections.abc import Callable, Sequence
from functools import cache

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.vfs.files import Files
from kwlsp.vfs.gitignore import GitIgnore

_ATTRIBUTE_LINE = lazy_regex(r'\s*(?:"(?P<quoted>[^"]+)"|(?P<pattern>[^\s#!]\S*))(?P<attributes>.*)')


def ignored_by_files(files: Files, top: str, users: Sequence[str] = ()) -> Callable[[str], bool]:
    """Return a test of whether a path is ignored, or is in an ignored folder. A folder has a final `/`.

    `users` has the patterns of the user's own ignore file.
    """

    @cache
    def specs(folder: str) -> list[tuple[str, GitIgnore]] | None:
        """Return the patterns that apply in a folder, innermost first, because those prevail. None if it is ignored."""
        if folder == top:
            above = [(top, GitIgnore(users))] if users else []
        elif (outer := specs(paths.parent(folder))) is None or _ignores(outer, f"{folder}/"):
            return None
        else:
            above = outer
        patterns = _lines(files, folder, ".git", "info/exclude") + _lines(files, folder, ".gitignore")
        return [(folder, GitIgnore(patterns)), *above] if patterns else above

    def ignored(path: str) -> bool:
        applicable = specs(paths.parent(path.rstrip("/")))
        return applicable is None or _ignores(applicable, path)

    return ignored


def attribute(files: Files, top: str, name: str) -> Callable[[str], bool | None]:
    """Return a test of whether a file has an attribute set, or unset. It gives None if that is unspecified."""
    states = {f"-{name}": False, f"{name}=false": False, f"!{name}": None}

    @cache
    def rules(folder: str) -> list[tuple[str, GitIgnore, bool | None]]:
        """Return the rules that apply in a folder. The first that matches prevails."""
        own = []
        for line in _lines(files, folder, ".gitattributes") + _lines(files, folder, ".git", "info/attributes"):
            if name in line and (match := _ATTRIBUTE_LINE.match(line)):
                pattern = GitIgnore([match["quoted"] or match["pattern"]])
                words = (word for word in match["attributes"].split() if word.lstrip("-!").partition("=")[0] == name)
                own += [(folder, pattern, states.get(word, True)) for word in words]
        return own[::-1] + (rules(paths.parent(folder)) if folder != top else [])

    def state(path: str) -> bool | None:
        applicable = rules(paths.parent(path))
        return next((value for folder, spec, value in applicable if spec.ignores(paths.relative(path, folder))), None)

    return state


def _ignores(specs: list[tuple[str, GitIgnore]], path: str) -> bool:
    for folder, spec in specs:
        if (verdict := spec.ignores(paths.relative(path, folder))) is not None:
            return verdict
    return False


def _lines(files: Files, folder: str, name: str, inside: str = "") -> list[str]:
    path = f"{folder.rstrip('/')}/{name}"
    file = files.read(paths.join(path, inside)) if files.node(path) else None  # Most folders have no such file.
    return file.string.split("\n") if file else []
