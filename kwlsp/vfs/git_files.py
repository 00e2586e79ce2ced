"""Reads a repository's `.gitignore` and `.gitattributes` files, without running git."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from kwlsp.base import paths
from kwlsp.vfs.files import Files
from kwlsp.vfs.gitignore import GitIgnore

_ATTRIBUTE_LINE = re.compile(r'\s*(?:"(?P<quoted>[^"]+)"|(?P<pattern>[^\s#!]\S*))(?P<attributes>.*)')


def ignored_by_files(files: Files, top: str, users: Sequence[str] = ()) -> Callable[[str], bool]:
    """Return a test of whether a path is ignored. A folder has a final `/`. It tests no folder above the path.

    `users` has the patterns of the user's own ignore file.
    """

    @cache
    def specs(folder: str) -> list[tuple[str, GitIgnore]]:
        """Return the patterns that apply in a folder, innermost first, because those prevail."""
        patterns = _lines(files, folder, ".git/info/exclude") + _lines(files, folder, ".gitignore")
        above = specs(paths.parent(folder)) if folder != top else [(top, GitIgnore(users))]
        return [(folder, GitIgnore(patterns)), *above] if patterns else above

    def ignored(path: str) -> bool:
        applicable = specs(paths.parent(path.rstrip("/")))
        verdicts = (spec.ignores(paths.relative(path, folder)) for folder, spec in applicable)
        return next((verdict for verdict in verdicts if verdict is not None), False)

    return ignored


def attribute(files: Files, top: str, name: str) -> Callable[[str], bool | None]:
    """Return a test of whether a file has an attribute set, or unset. It gives None if that is unspecified."""
    states = {f"-{name}": False, f"{name}=false": False, f"!{name}": None}

    @cache
    def rules(folder: str) -> list[tuple[str, GitIgnore, bool | None]]:
        """Return the rules that apply in a folder. The first that matches prevails."""
        own = []
        for line in _lines(files, folder, ".gitattributes") + _lines(files, folder, ".git/info/attributes"):
            if name in line and (match := _ATTRIBUTE_LINE.match(line)):
                pattern = GitIgnore([match["quoted"] or match["pattern"]])
                words = (word for word in match["attributes"].split() if word.lstrip("-!").partition("=")[0] == name)
                own += [(folder, pattern, states.get(word, True)) for word in words]
        return own[::-1] + (rules(paths.parent(folder)) if folder != top else [])

    def state(path: str) -> bool | None:
        applicable = rules(paths.parent(path))
        return next((value for folder, spec, value in applicable if spec.ignores(paths.relative(path, folder))), None)

    return state


def _lines(files: Files, folder: str, name: str) -> list[str]:
    file = files.read(paths.join(folder, name))
    return file.string.split("\n") if file else []
