"""Reads a list of parameters or errors, as Google's and NumPy's styles and Markdown's bullets write one."""

import re
import textwrap
from typing import NamedTuple

from kwlsp.source.markups.blocks import indent

_ONE_NAME = r"(?::\w++:)?[`\[]{0,2}+(?:\\?\*){0,2}+[\w$.]++(?:::\w++)*+(?:\*\*)?[`\]]{0,2}+"
_NAMES = rf"(?:[-*+] ++)?(?P<name>{_ONE_NAME}(?:(?:, ?| ?/ ?| or | and ){_ONE_NAME}){{0,9}})"
_TYPE = r"\((?P<type>(?:[^()]|\((?:[^()]|\([^()]*+\))*+\)){0,400}+)\)"
_GOOGLE = re.compile(rf"{_NAMES} *+(?:{_TYPE}\s*+(?::|--?\s)?|:(?!:)|(?:--?|[–—])\s|(?<=`) )")
_NUMPY = re.compile(rf"{_NAMES}(?: :(?P<type>.*)|:(?P<close_type>.*)(?=\n))?$", re.MULTILINE)
_BARE_TYPE = re.compile(r"(\S.{0,100}+)(?<![.:,])\n(?= {2,}+\S)")  # NumPy gives a result no name, as in `list of str`.


class WrittenField(NamedTuple):
    name: str
    type: str
    text: str


def split_fields(text: str, is_numpy: bool) -> tuple[str, list[WrittenField]]:
    """Return the text before the first field, and the fields. In NumPy's style the type follows the colon."""
    lines = textwrap.dedent(text).strip("\n").split("\n")
    margin = indent(lines[0])
    before: list[str] = []
    items: list[list[str]] = []
    for at, line in enumerate(lines):
        # A type in parentheses may be wrapped.
        if line.strip() and indent(line) <= margin + 1 and _field("\n".join(lines[at : at + 4]).lstrip(), is_numpy):
            items.append([line.lstrip()])
        else:
            (items[-1] if items else before).append(line)
    return "\n".join(before), [field for item in items if (field := _field("\n".join(item), is_numpy))]


def _field(item: str, is_numpy: bool) -> WrittenField | None:
    match = (_NUMPY.match(item) if is_numpy else None) or _GOOGLE.match(item)
    if not match and is_numpy and (bare := _BARE_TYPE.match(item)):
        return WrittenField("", bare[1], textwrap.dedent(item[bare.end() :]))
    if not match:
        return None
    first, _, rest = item[match.end() :].partition("\n")
    written_type = match["type"] or match.groupdict().get("close_type") or ""
    return WrittenField(match["name"], written_type.strip(), f"{first.strip()}\n{textwrap.dedent(rest)}")
