"""From what a language's query captures to imports."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.languages import Language
from kwlsp.source.model import Import
from kwlsp.source.syntax import Match

_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_PATH_TOKEN = re.compile(rf"{_COMMENT}|\bas\s++(\w++)|(?:r#)?([\w$]++|\*)|([{{}},])")
_LISTED = re.compile(rf"{_COMMENT}|=[^,]*+|(?:type(?:of)?\s++(?!as\b)(?=\w))?([\w$]++)(?:\s*+(?:as\b|:)\s*+([\w$]++))?")
_MAX_PARTS = 64


def imported(matches: list[Match], string: str, language: Language) -> list[Import]:
    found: list[Import] = []
    for match in matches:
        if "path" not in match.nodes and "module" not in match.nodes:
            continue
        if path := match.span("path"):
            found += _paths(path, string, language.separator)
        elif (module := match.span("module")) and (names := match.span("names")):
            found += _listed(_unquoted(module, string).of(string), names, string)
        elif module:
            found.append(_single(module, match, string))
    # A pattern for a whole statement yields to those for the names in it.
    named = {one.module for one in found if one.name or one.member}
    return sorted({one for one in found if one.name or one.member or one.module not in named}, key=lambda one: one.span)


def _single(written: Span, match: Match, string: str) -> Import:
    written = _unquoted(written, string)
    module = written.of(string)
    taken, alias = match.span("member"), match.span("as")
    member = taken.of(string) if taken else match.settings.get("member") or ""
    if span := alias or taken:
        return Import(module, member, span.of(string), span)
    naming = match.settings.get("name")
    if naming == "last":  # `gopkg.in/yaml.v3` and `example/yaml/v3` are both `yaml`
        return Import(module, member, re.sub(r"[./]v\d+$", "", module).rpartition("/")[2], written)
    return Import(module, member, module if naming == "whole" else "", written)


def _unquoted(written: Span, string: str) -> Span:
    text = written.of(string)
    return Span(written.start + 1, written.end - 1) if len(text) > 1 and text[0] == text[-1] in "\"'`" else written


def _listed(module: str, written: Span, string: str) -> Iterator[Import]:
    """The names in `{a, b as c, type D, e: f}`."""
    for found in _LISTED.finditer(string, *written):
        if found[1]:
            span = Span(*found.span(2 if found[2] else 1))
            yield Import(module, found[1], span.of(string), span)


def _paths(written: Span, string: str, separator: str) -> Iterator[Import]:
    """The names in `a.b.C`, `a.b.*` or `a::{self, b::c as d}`."""
    groups: list[list[Span]] = [[]]
    parts: list[Span] = []
    alias = None
    for token in [*_PATH_TOKEN.finditer(string, *written), None]:
        if token and token[1]:
            alias = Span(*token.span(1))
        elif token and token[2]:
            parts = [*parts[-_MAX_PARTS:], Span(*token.span(2))] if token[2] not in ("import", "static") else parts
        elif token and token[3] == "{":
            groups.append(parts)
        elif not token or token[3]:
            if len(parts) > len(groups[-1]):
                yield _path(parts, alias, string, separator)
            if token and token[3] == "}" and len(groups) > 1:
                groups.pop()
            parts, alias = groups[-1], None


def _path(parts: list[Span], alias: Span | None, string: str, separator: str) -> Import:
    if len(parts) > 1 and parts[-1].of(string) == "self":
        parts = parts[:-1]
    *module, member = (part.of(string) for part in parts)
    span = alias or parts[-1]
    name = "" if member == "*" else span.of(string)
    return Import(separator.join(module), member, name, span) if module else Import(member, "", name, span)
