"""Reads the markup inside a paragraph. A notation is a list of rules, and the rules here are common to several."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kwlsp.base.regexes import lazy_regex
from kwlsp.source.markups.model import Face, Prose, Run

_NAME = lazy_regex(r"[A-Za-z_$][\w$]*+(?:(?:::|\.)~?[\w$]++)*+")
_CALL_OR_TYPE_ARGUMENTS = lazy_regex(r"!?\(.*\)$|<.*>|!$")


class InlineRule(NamedTuple):
    """`pattern` has only numbered groups and no back-references, since the rules are joined into one pattern.

    `read` takes the groups. It returns a run, or text that is to be read again.
    """

    pattern: str
    read: Callable[..., Run | str]


def read_inline(text: str, rules: tuple[InlineRule, ...]) -> Prose:
    runs: list[Run] = []
    for run in _runs(" ".join(text.split()), rules):
        if runs and run.face is runs[-1].face is Face.TEXT and not (run.reference or runs[-1].reference):
            runs[-1] = Run(re.sub("  +", " ", runs[-1].text + run.text))
        elif run.text:
            runs.append(run)
    if runs:  # Markup that stands for nothing may have left a space at either end.
        runs[0] = runs[0]._replace(text=runs[0].text.lstrip())
        runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    return tuple(run for run in runs if run.text)


def code(text: str) -> Run:
    return Run(text.strip(), Face.CODE)


def reference(target: str, label: str | None = None) -> Run:
    """A mention of a declaration. `Type#member(int)`, `#member` and `Type<T>::member()` all name a member."""
    written = target.strip().removeprefix("#").replace("#", ".")
    name = _CALL_OR_TYPE_ARGUMENTS.sub("", written).lstrip("*&.:")
    name = name if _NAME.fullmatch(name) else ""
    label = (label or "").strip()
    if label.startswith("`") or not label:
        return Run(label.replace("`", "") or written, Face.CODE, name)
    return Run(label.replace("`", ""), Face.TEXT, name)


def _runs(text: str, rules: tuple[InlineRule, ...], depth: int = 0) -> Iterator[Run]:
    joined, group_counts = _compiled(rules)
    at = 0
    for found in joined.finditer(text):
        number = int((found.lastgroup or "").removeprefix("rule"))
        # A rule's own groups come right after the one that is named for it.
        groups = found.groups()[found.lastindex :][: group_counts[number]]
        yield Run(text[at : found.start()])
        read = rules[number].read(*groups)
        if isinstance(read, Run):
            yield read
        else:
            yield from _runs(read, rules, depth + 1) if depth < 3 else [Run(read)]
        at = found.end()
    yield Run(text[at:])


@cache
def _compiled(rules: Sequence[InlineRule]) -> tuple[re.Pattern[str], list[int]]:
    """One pattern for all the rules, and the number of groups in each."""
    joined = "|".join(f"(?P<rule{number}>{rule.pattern})" for number, rule in enumerate(rules))
    # No rule starts at a space, inside a word or at a plain word. Skipping those places saves most of the time.
    return re.compile(rf"(?! |\B\w|[^\W_]\w*+[ ,])(?:{joined})"), [re.compile(rule.pattern).groups for rule in rules]


def _emphasized(face: Face) -> Callable[[str], Run | str]:
    """Styles do not nest, so text that holds other markup keeps that and loses its emphasis."""
    return lambda text: text if re.search(r"[`\\<{\[*]", text) else Run(text, face)


CODE_SPANS = (
    InlineRule(r"`{3}([^`]{1,400}+)`{3}", code),
    InlineRule(r"``(.{1,400}?)``(?!`)", code),
    InlineRule(r"`([^`']{1,80}+)'(?!\w)(?![^`]*`(?!\w))", code),  # the GNU way to quote
    InlineRule(r"`([^`]{1,400}+)`", code),
)
EMPHASIS = (
    InlineRule(r"(?<![\w*])\*\*(?=[^\s*,)])([^*]{1,200}+)(?<=[^\s(,])\*\*(?![\w*])", _emphasized(Face.STRONG)),
    InlineRule(r"(?<![\w*/.])\*(?=[\w`])([^*]{1,200}+)(?<=[\w`.!?)])\*(?![\w*])", _emphasized(Face.EMPHASIS)),
)
# A link to the web keeps only its text, since text from a file must add no link to a hover or a page.
WEB_LINKS = (
    InlineRule(r"!?\[((?:[^\[\]]|\[[^\[\]]*+\]){0,300}+)\] ?\((?:https?:|[./#])(?:[^\s()]|\([^\s()]*+\))*+\)", str),
    InlineRule(r"<(https?://[^\s<>]{1,500}+)>", Run),
)
ESCAPES = (InlineRule(r"\\([*_`\[\]<>|#])", Run),)
# These words are code that has no backticks. As text they would need escapes, which Neovim shows.
BARE_CODE = (
    InlineRule(r"(?<![^\s(])(\*{1,2}+[a-z_]\w*+|_\w++(?:\.\w++)*+(?:\(\))?)(?![^\s.,;:)])", code),
    InlineRule(r"(?<![^\s(])(\w[\w.]*+\[(?:[\w.:, +-]|\[[\w.:, ]*+\]){0,80}+\])(?![^\s.,;:)])", code),
    InlineRule(r"(?<![^\s(])(\w++(?:::\w++)*+<(?!(?:code|tt|em|su[bp]|[biu])>)[\w:, *&]{1,80}+>)(?![^\s.,;:)])", code),
)
