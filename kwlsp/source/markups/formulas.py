"""Writes a LaTeX formula as plain text, since editors do not typeset one in a hover."""

import re
from html.entities import html5

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_FRACTION = re.compile(rf"\\[dt]?frac\s*+{_GROUP}\s*+{_GROUP}")
_SCRIPT_OR_ROOT = re.compile(rf"((?<!\\)[_^]|\\sqrt)\s*+{_GROUP}")
_ACCENT = re.compile(r"\\(?:wide)?(hat|bar|overline|tilde|dot|vec)\s*+\{(\\?\w++)\}")
_LAYOUT = re.compile(
    r"\\begin\{array\}\{\w*+\}|\\(?:begin|end|hspace|vspace|label|phantom)\*?\{[^{}]*+\}|\\rule\{[^{}]*+\}\{[^{}]*+\}"
    r"|\\(?:text\w*+|math\w++|operatorname\*?|boldsymbol|bm|bold|rm|bf|it|mbox|displaystyle|limits|nonumber)(?![a-z])"
    r"|\\(?:left|right|[bB]igg?[lr]?)(?![a-z])\.?|(?<!\\)[&$]"
)
_COMMAND = re.compile(r"\\([A-Za-z]++|.)|[{}]", re.DOTALL)
_LINE_BREAK = re.compile(r"\\\\(?:\[[^\[\]]*+\])?|\n\s*\n")
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303", "dot": "\u0307", "vec": "\u20d7"}
# HTML's entities have most of LaTeX's names. These are the others, and those that mean something else there.
_SYMBOLS = {
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", "\n"), " "),
    **dict.fromkeys(("dots", "ldots", "cdots"), "…"),
    **dict.fromkeys(("|", "lVert", "rVert"), "‖"),
    **dict.fromkeys(("lvert", "rvert", "mid"), "|"),
    "!": "",
    "infty": "∞",
    "neq": "≠",
    "to": "→",
    "cdot": "·",
    "circ": "∘",
    "star": "⋆",
    "partial": "∂",
    "sup": "sup",
}


def formula_lines(latex: str) -> list[str]:
    return list(filter(None, map(formula, _LINE_BREAK.split(latex))))


def formula(latex: str) -> str:
    text = _ACCENT.sub(lambda match: f"{{{match[2]}}}{_ACCENTS[match[1]]}", _LAYOUT.sub("", latex))
    for _ in range(4):  # Each pass takes one level of nesting.
        text = _FRACTION.sub(lambda match: f"{_operand(match[1])}/{_operand(match[2])}", text)
        text = _SCRIPT_OR_ROOT.sub(lambda match: match[1].replace("\\sqrt", "√") + _operand(match[2]), text)
    return " ".join(_COMMAND.sub(_symbol, text).split())


def _operand(latex: str) -> str:
    latex = latex.strip()
    return f"{{{latex}}}" if re.fullmatch(r"[\w\\{}.*\u0300-\u036f]++", latex) else f"({latex})"


def _symbol(match: re.Match[str]) -> str:
    name = match[1] or ""
    return _SYMBOLS.get(name, html5.get(f"{name};", name))
