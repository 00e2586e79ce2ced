"""Which files a page may be about, by its header and its place."""

import re

from kwlsp.base import paths
from kwlsp.book.header import Header
from kwlsp.book.pages import page_stem

ROOT_FOLDERS = ("root", "_root", "__root__")  # where some books keep the pages of top-level files

_PUNCTUATION = re.compile(r"[\W_]+")
_EXTENSION = re.compile(r"(?<=.)_([a-z][a-z0-9]{0,4})$")


def candidates(header: Header, page: str) -> list[str]:
    """Paths from the repository's root, or base names, the best supported first. The page's name is a vote too."""
    stem = paths.name(page_stem(page) or page)
    claimed = [_portable(claim.path) for claim in header.claims if claim.source in ("title", "file")]
    claimed += [_without_ups(claim.path) for claim in header.claims if claim.source == "link" and not claimed]
    claimed = [path for path in claimed if paths.name(path) not in ("", ".", "..")]
    distinct = set(claimed)
    if len(distinct) == 1 and paths.name(claimed[0]) == stem:
        return claimed[:1]

    def support(path: str) -> tuple[int, bool, int]:
        placed = names_page(path, stem)
        votes = sum(path == other or path.endswith(f"/{other}") for other in claimed)
        return votes + placed, placed and bool(mirrored_root(path, page)), len(path)

    ranked = sorted(dict.fromkeys(claimed), key=support, reverse=True)
    if any(names_page(path, stem) for path in ranked):
        return [path for path in ranked if not any(other.endswith(f"/{path}") for other in ranked if "/" not in path)]
    by_name = list(dict.fromkeys([stem, _EXTENSION.sub(r".\1", stem)]))
    return ranked + by_name if ranked and support(ranked[0])[0] > 1 else by_name + ranked


def names_page(subject: str, stem: str) -> bool:
    """Whether a page called `stem` is named after `subject`: `x.py`, `x_py`, `x` and `src_x.py` all suit `src/x.py`."""
    name = paths.name(subject)
    if name == stem:
        return True
    forms = (name, name.rpartition(".")[0] or name, subject, subject.rpartition(".")[0] or subject)
    return _letters(stem) in map(_letters, forms)


def mirrored_root(subject: str, page: str) -> str | None:
    """The page's folder less its subject's folder, if the one ends in the other: the root of the book."""
    folder, mirrored = paths.parent(page), subject.rpartition("/")[0]
    if not mirrored:
        return paths.parent(folder) if paths.name(folder) in ROOT_FOLDERS else folder
    if folder.endswith(f"/{mirrored}"):
        return folder[: -len(mirrored) - 1] or "/"
    parts, depth = folder.split("/"), mirrored.count("/") + 1
    if depth < len(parts) and list(map(_letters, parts[-depth:])) == list(map(_letters, mirrored.split("/"))):
        return "/".join(parts[:-depth]) or "/"
    return None


def _letters(name: str) -> str:
    return _PUNCTUATION.sub("_", paths.composed(name)).strip("_")


def _portable(path: str) -> str:
    """Of a path on the generator's machine, only the name says anything here."""
    return paths.name(path) if path.startswith(("/", "../")) or path[1:3] == ":/" or "/../" in path else path


def _without_ups(path: str) -> str:
    return "/".join(part for part in path.split("/") if part not in ("", ".", ".."))
