"""reStructuredText as Sphinx reads it, with the sections of Google's and NumPy's styles."""

import re

from kwlsp.source.markups.blocks import fenced
from kwlsp.source.markups.formulas import formula
from kwlsp.source.markups.inline import CODE_SPANS, EMPHASIS, ESCAPES, WEB_LINKS, InlineRule, code, reference
from kwlsp.source.markups.markup import Markup
from kwlsp.source.markups.model import Run
from kwlsp.source.markups.sections import LABEL, UNDERLINED, Extent, SectionRule

_NAMING_ROLES = {"class", "func", "function", "meth", "method", "attr", "mod", "obj", "data", "exc", "const", "any"}
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "emphasis", "strong", "guilabel", "dfn", "sub", "sup"}
_NUMBERED_ROLES = {"pep": "PEP ", "rfc": "RFC ", "issue": "#", "pr": "#"}
_TITLED = re.compile(r"(.*\S) ?<([^<>]++)>")
# A link's target, a substitution's definition and a comment show nothing.
_UNSHOWN = re.compile(r"^( *+)\.\. ++(?![\w:-]+ ?::|\[).*+(?:\n\1 ++\S.*+)*+", re.MULTILINE)
_TEST_OPTION = re.compile(r"^ *+>>> # ?x?doctest:.*+\n", re.MULTILINE)
_SIGNATURE = re.compile(r"\A[\w.]++\(.*\)(?: -> .*)?$", re.MULTILINE)
_FOOTNOTE = re.compile(r"^( *+)\.\. (?=\[)", re.MULTILINE)


def _role(role: str, content: str) -> Run:
    role = role.rpartition(":")[2]
    if role == "math":
        return code(formula(content))
    titled = _TITLED.fullmatch(content) if role in _NAMING_ROLES | _PROSE_ROLES else None
    if role in _PROSE_ROLES:
        return Run(titled[1] if titled else content)
    if role in _NUMBERED_ROLES:
        return Run(_NUMBERED_ROLES[role] + content)
    if role not in _NAMING_ROLES:
        return code(content)
    if titled:
        return reference(titled[2].lstrip("~"), f"`{titled[1]}`")
    # A tilde asks for only the last part of the name to be shown.
    target = content.lstrip("~!.")
    return reference(target, f"`{target.rpartition('.')[2]}`" if content.startswith("~") else None)


def _hyperlink(content: str) -> Run:
    titled = _TITLED.fullmatch(content)
    return Run(titled[1] if titled else content.strip("<>"))


def _without_unshown(text: str) -> str:
    return _FOOTNOTE.sub(r"\1", _UNSHOWN.sub("", _TEST_OPTION.sub("", text)))


def _signature_as_code(text: str) -> str:
    """The docstring of a native function starts with its signature."""
    return _SIGNATURE.sub(lambda line: fenced(line[0]), text)


DIRECTIVES = (
    # The argument of these is a language or a caption, and the content follows on the next lines.
    SectionRule(
        re.compile(r"\.\. ++(?P<title>code|code-block|sourcecode|(?:\w++-)?table|only) ?::.*"), Extent.INDENTED
    ),
    SectionRule(re.compile(r"\.\. ++(?:\w++:(?!:))?(?P<title>[\w-]++) ?::"), Extent.INDENTED),
)
_FIELDS = (
    SectionRule(
        re.compile(
            r":(?P<title>param|parameter|arg|argument|key|keyword|kwarg|[ic]var|type|vartype|raises?|except|exception)"
            r" ++(?:(?P<type>[^:\n]+?) ++)?(?P<name>[^\s:]++) ?:"
        ),
        Extent.INDENTED,
    ),
    SectionRule(re.compile(r":(?P<title>[A-Za-z]++)(?: \w++)?:(?= |$)", re.MULTILINE), Extent.INDENTED),
)
ROLES = (
    InlineRule(r":([\w:+-]{1,30}):`{1,2}+([^`]{1,500}+)`{1,2}+", _role),
    InlineRule(r"`([^`]{1,500}+)`__?(?!\w)", _hyperlink),
)
_REFERENCES = (
    InlineRule(r"(\[[\w#*-]{1,40}+\])_(?!\w)", Run),
    InlineRule(r"(?<=\S)\\ |\\ (?=[`*:])", lambda: ""),  # An escaped space lets markup touch a word.
)

REST = Markup(
    sections=(*DIRECTIVES, *_FIELDS, UNDERLINED, LABEL),
    inline=(*ROLES, *CODE_SPANS, *_REFERENCES, *WEB_LINKS, *EMPHASIS, *ESCAPES),
    rewrites=(_without_unshown, _signature_as_code),
)
