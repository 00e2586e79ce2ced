"""Turns the captures of a language's `declarations.scm` into imports."""

import re
from collections.abc import Iterator

from kwlsp.base.regexes import lazy_regex
from kwlsp.base.text import Span
from kwlsp.source.model import Import
from kwlsp.source.syntax import QueryMatch

_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_PATH_TOKEN = lazy_regex(rf"{_COMMENT}|\bas\s++(?P<alias>\w++)|(?:r#)?(?P<part>[\w$]++|\*)|(?P<mark>[{{}},])")
_LISTED_NAME = lazy_regex(
    rf"{_COMMENT}|=[^,]*+"
    r"|(?:type(?:of)?\s++(?!as\b)(?=\w))?(?P<member>[\w$]++)(?:\s*+(?:as\b|:)\s*+(?P<alias>[\w$]++))?"
)
_MAX_PARTS = 64


def read_imports(matches: list[QueryMatch], string: str, separator: str) -> list[Import]:
    """The imports among `matches`, in file order."""
    imports: set[Import] = set()
    for match in matches:
        if path := match.span("path"):
            imports.update(_path_imports(path, string, separator))
        elif module := match.span("module"):
            module = _unquoted(module, string)
            if names := match.span("names"):
                imports.update(_listed_imports(module.of(string), names, string))
            else:
                imports.add(_single_import(module, match, string))
    # One pattern may match a whole statement and others the names in it. Then only the names count.
    with_names = {statement for statement in imports if statement.name or statement.member}
    covered = {statement.module for statement in with_names}
    without_names = {statement for statement in imports if statement.module not in covered}
    return sorted(with_names | without_names, key=lambda statement: statement.span)


def _single_import(module_span: Span, match: QueryMatch, string: str) -> Import:
    module = module_span.of(string)
    member_span = match.span("member")
    member = member_span.of(string) if member_span else match.settings.get("member") or ""
    if name_span := match.span("as") or member_span:
        return Import(module, member, name_span.of(string), name_span)
    name = ""
    if match.settings.get("name") == "whole":
        name = module
    elif match.settings.get("name") == "last":  # `gopkg.in/yaml.v3` and `example/yaml/v3` both bind `yaml`.
        name = re.sub(r"[./]v\d+$", "", module).rpartition("/")[2]
    return Import(module, member, name, module_span)


def _unquoted(span: Span, string: str) -> Span:
    text = span.of(string)
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`"
    return Span(span.start + 1, span.end - 1) if is_quoted else span


def _listed_imports(module: str, names: Span, string: str) -> Iterator[Import]:
    """The names in `{a, b as c, type D, e: f}`."""
    for listed in _LISTED_NAME.finditer(string, *names):
        if listed["member"]:
            span = Span(*listed.span("alias" if listed["alias"] else "member"))
            yield Import(module, listed["member"], span.of(string), span)


def _path_imports(path: Span, string: str, separator: str) -> Iterator[Import]:
    """The names in `a.b.C`, `a.b.*` or `a::{self, b::c as d}`."""
    prefixes: list[list[Span]] = [[]]  # the parts before each open brace
    parts: list[Span] = []
    alias = None
    for token in _PATH_TOKEN.finditer(string, *path):
        if token["alias"]:
            alias = Span(*token.span("alias"))
        elif token["part"] and token["part"] not in ("import", "static"):
            parts = [*parts[-_MAX_PARTS:], Span(*token.span("part"))]
        elif token["mark"] == "{":
            prefixes.append(parts)
        elif token["mark"]:
            if len(parts) > len(prefixes[-1]):
                yield _path_import(parts, alias, string, separator)
            if token["mark"] == "}" and len(prefixes) > 1:
                prefixes.pop()
            parts, alias = prefixes[-1], None
    if len(parts) > len(prefixes[-1]):
        yield _path_import(parts, alias, string, separator)


def _path_import(parts: list[Span], alias: Span | None, string: str, separator: str) -> Import:
    if len(parts) > 1 and parts[-1].of(string) == "self":
        parts = parts[:-1]
    *module, last = (part.of(string) for part in parts)
    span = alias or parts[-1]
    name = "" if last == "*" else span.of(string)
    if not module:
        return Import(last, "", name, span)
    return Import(separator.join(module), last, name, span)
