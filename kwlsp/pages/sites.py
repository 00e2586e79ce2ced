"""Knows which MkDocs or Jekyll site a page is in, and what the built site has at a link's address."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from kwlsp.base import paths
from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.markdown.document import Document
from kwlsp.markdown.slugs import python_markdown_slug
from kwlsp.vfs.files import File, Files


class Generator(Enum):
    MKDOCS = "MkDocs"
    JEKYLL = "Jekyll"


class StaticSite(NamedTuple):
    generator: Generator
    folder: str  # The site is built from this folder, so a leading `/` stands for it.
    base: str  # The site is served under this path, such as `/manual`. It may be empty.
    extensions: frozenset[str]  # These are the extensions and plugins that change what a link may lead to.


_SETTINGS_FILES = {
    "mkdocs.yml": Generator.MKDOCS,
    "mkdocs.yaml": Generator.MKDOCS,
    "_config.yml": Generator.JEKYLL,
    "_config.yaml": Generator.JEKYLL,
}
_SETTING = lazy_regex(r"""^(\w+):[ \t]*["']?([^"'#\n]*)""", re.MULTILINE)
_COMMENT = lazy_regex(r"(?<!\S)#.*")
_EXTENSION = lazy_regex(r"\b(?:attr_list|autorefs|mkdocstrings)\b|(?<!^)\bextra\b", re.MULTILINE)
_ATTRIBUTE_LIST = lazy_regex(r"\{:?([^{}\n]*+)\}")
_ID = lazy_regex(r"""(?<!\S)(?:#|id=["']?)([^\s"']+)""")
_ORIGIN = lazy_regex(r"\A\w+://[^/]*")
_PAGE_SUFFIXES = (".md", ".markdown", ".html")
_FOLDER_PAGES = ("index", "README")


def site_around(files: Files, top: str, page: str) -> StaticSite | None:
    """Return the site whose settings are nearest above a page. The page may lie outside the site's `folder`."""
    for folder in paths.ancestors(page, top):
        for name, generator in _SETTINGS_FILES.items():
            if files.is_file(path := paths.join(folder, name)) and (settings := files.read(path)):
                return settings.parsed(_site, generator)
    return None


def site_of(files: Files, top: str, page: str) -> StaticSite | None:
    """Return the site that a page is built into."""
    site = site_around(files, top, page)
    return site if site and paths.within(page, site.folder) else None


def served_file(files: Files, site: StaticSite, page: str, written: str) -> str | None:
    """Return the source of what the built site has at the path `written` on `page`, if it has anything."""
    for address in _addresses(site, page, written):
        stem = address.removesuffix(".html")
        stems = [stem] if stem != address else [stem, *(f"{stem}/{name}" for name in _FOLDER_PAGES)]
        if paths.name(stem) == "index":
            stems.append(f"{paths.parent(stem)}/README")
        for path in (address, *(stem + suffix for stem in stems for suffix in _PAGE_SUFFIXES)):
            if paths.within(path, site.folder) and (on_disk := files.spelling(path)) and files.is_file(on_disk):
                return on_disk
    return None


def built_anchors(file: File, document: Document, site: StaticSite) -> dict[str, Span]:
    """Return the anchors that a site gives a page besides GitHub's: those of `{: #id }`, and MkDocs' own slugs."""
    anchors: dict[str, Span] = {}
    if site.generator is Generator.JEKYLL or not site.extensions.isdisjoint(("attr_list", "extra")):
        code = sorted([*document.code_spans, *document.comments, *(fence.content for fence in document.fences)])
        for attributes in _ATTRIBUTE_LIST.finditer(file.string):
            before = bisect_right(code, attributes.start(), key=lambda span: span.start)
            if (match := _ID.search(attributes[1])) and not (before and code[before - 1].end > attributes.start()):
                anchors.setdefault(match[1], Span(*attributes.span()))
    if site.generator is Generator.MKDOCS:
        repeats = Counter[str]()
        for heading in document.headings:
            name = python_markdown_slug(heading.text)
            anchors.setdefault(f"{name}_{repeats[name]}" if repeats[name] else name, heading.span)
            repeats[name] += 1
    return anchors


def _addresses(site: StaticSite, page: str, written: str) -> Iterator[str]:
    """Yield the paths in the site's folder that a link may stand for."""
    if written.startswith("/"):
        yield paths.join(site.folder, written)
        if site.base and paths.within(written, site.base):
            yield paths.join(site.folder, written.removeprefix(site.base))
        return
    yield paths.join(paths.parent(page), written)
    # MkDocs serves `a.md` at `a/`, and leaves a link as it is unless it names a source file.
    stem = page.rpartition(".")[0]
    if site.generator is Generator.MKDOCS and paths.name(stem) not in _FOLDER_PAGES and not written.endswith(".md"):
        yield paths.join(stem, written)


def _site(file: File, generator: Generator) -> StaticSite:
    settings = {name: value.strip() for name, value in _SETTING.findall(file.string)}
    if generator is Generator.MKDOCS:
        folder, base = settings.get("docs_dir") or "docs", _ORIGIN.sub("", settings.get("site_url", ""))
    else:
        folder, base = settings.get("source", ""), settings.get("baseurl", "")
    extensions = frozenset(_EXTENSION.findall(_COMMENT.sub("", file.string)))
    return StaticSite(generator, paths.join(paths.parent(file.path), folder), base.rstrip("/"), extensions)
