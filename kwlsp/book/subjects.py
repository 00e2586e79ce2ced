"""Works out which files a page may be about, from its header and its path."""

from collections import defaultdict
from collections.abc import Iterable

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.book.header import Header
from kwlsp.book.pages import page_stem

ROOT_FOLDERS = ("root", "_root", "__root__")  # where some books keep the pages of top-level files

_PUNCTUATION = lazy_regex(r"[\W_]+")
_EXTENSION = lazy_regex(r"(?<=.)_([a-z][a-z0-9]{0,4})$")


def candidate_subjects(header: Header, page: str) -> list[str]:
    """Return paths from the repository's root, or base names, the best supported first.

    Each claim of the header is a vote, and so is the page's own name.
    """
    stem = paths.name(page_stem(page) or page)
    claimed = _claimed_paths(header)
    if len(set(claimed)) == 1 and paths.name(claimed[0]) == stem:
        return claimed[:1]

    def votes(path: str) -> int:
        return sum(path == other or path.endswith(f"/{other}") for other in claimed) + names_page(path, stem)

    def rank(path: str) -> tuple[int, bool, int]:
        fits_folder = names_page(path, stem) and bool(mirrored_root(path, page))
        return votes(path), fits_folder, len(path)

    ranked = sorted(dict.fromkeys(claimed), key=rank, reverse=True)
    if any(names_page(path, stem) for path in ranked):
        # A bare file name is dropped if a longer claimed path ends in it.
        base_names = {paths.name(path) for path in ranked if "/" in path}
        return [path for path in ranked if path not in base_names]
    by_name = list(dict.fromkeys([stem, _EXTENSION.sub(r".\1", stem)]))
    if ranked and votes(ranked[0]) > 1:
        return ranked + by_name
    return by_name + ranked


def _claimed_paths(header: Header) -> list[str]:
    """A link counts only if neither the title nor a field names the file."""
    claimed = [_portable(claim.path) for claim in header.claims if claim.source in ("title", "file")]
    if not claimed:
        claimed = [_without_dot_segments(claim.path) for claim in header.claims if claim.source == "link"]
    return [path for path in claimed if paths.name(path) not in ("", ".", "..")]


def names_page(subject: str, stem: str) -> bool:
    """Whether a page called `stem` is named after `subject`: `x.py`, `x_py`, `x` and `src_x.py` all suit `src/x.py`."""
    return paths.name(subject) == stem or _normalized(stem) in _page_names(subject)


class FileNames:
    """Answers `names_page` for all the names of a folder at once."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_page_name = defaultdict[str, list[str]](list)
        for name in names:
            for page_name in _page_names(name):
                self._by_page_name[page_name].append(name)

    def for_page(self, stem: str) -> list[str]:
        return self._by_page_name.get(_normalized(stem), [])


def mirrored_root(subject: str, page: str) -> str | None:
    """Return the book's root, if the page's folder ends in the subject's: `docs` for `docs/net` and `net`."""
    folder, mirrored = paths.parent(page), subject.rpartition("/")[0]
    if not mirrored:
        return paths.parent(folder) if paths.name(folder) in ROOT_FOLDERS else folder
    if folder.endswith(f"/{mirrored}"):
        return folder[: -len(mirrored) - 1] or "/"
    parts, depth = folder.split("/"), mirrored.count("/") + 1
    if depth < len(parts) and list(map(_normalized, parts[-depth:])) == list(map(_normalized, mirrored.split("/"))):
        return "/".join(parts[:-depth]) or "/"
    return None


def _page_names(subject: str) -> set[str]:
    name = paths.name(subject)
    forms = {name, name.rpartition(".")[0] or name, subject, subject.rpartition(".")[0] or subject}
    return set(map(_normalized, forms))


def _normalized(name: str) -> str:
    """Turn each run of punctuation into one `_`, as generators replace punctuation in different ways."""
    return _PUNCTUATION.sub("_", paths.composed(name)).strip("_")


def _portable(path: str) -> str:
    """An absolute path is one on the generator's machine, so only its base name is of use here."""
    return paths.name(path) if path.startswith(("/", "../")) or path[1:3] == ":/" or "/../" in path else path


def _without_dot_segments(path: str) -> str:
    return "/".join(part for part in path.split("/") if part not in ("", ".", ".."))
