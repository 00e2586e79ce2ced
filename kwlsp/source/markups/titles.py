"""What the title of a section, or the name of a tag or directive, says about its text."""

from enum import Enum, auto


class Topic(Enum):
    PARAMETERS = auto()
    ATTRIBUTES = auto()
    RESULT = auto()
    ERRORS = auto()
    PARAMETER_TYPE = auto()
    RESULT_TYPE = auto()
    DEPRECATION = auto()
    EXAMPLE = auto()
    SUMMARY = auto()
    PROSE = auto()  # It needs no label.
    CODE = auto()
    TABLE = auto()
    FORMULA = auto()
    HIDDEN = auto()  # It instructs a tool, or repeats what the declaration says.
    OTHER = auto()  # It is shown under its title.


_TITLES = {
    Topic.PARAMETERS: "args, arguments, parameters, params, keyword args, keyword arguments, kwargs, other parameters, "
    "optional arguments, template parameters, type parameters, "
    "param, parameter, arg, argument, key, keyword, kwarg, tparam, typeparam, template",
    Topic.ATTRIBUTES: "attributes, fields, properties, ivar, cvar, property, prop, field",
    Topic.RESULT: "returns, return, return value, yields, yield, result, retval",
    Topic.ERRORS: "raises, raise, throws, throw, exception, exceptions, except, errors",
    Topic.PARAMETER_TYPE: "type, vartype",
    Topic.RESULT_TYPE: "rtype",
    Topic.DEPRECATION: "deprecated",
    Topic.EXAMPLE: "example, examples, example usage, usage example, usage",
    Topic.SUMMARY: "brief, short, summary",
    Topic.PROSE: "description, desc, details, remark, remarks, par, classdesc, fileoverview, overview, discussion, "
    "container, only, tab-set, tab-item, rubric, admonition, centered",
    Topic.CODE: "code, code-block, sourcecode, doctest, testcode, ipython, parsed-literal",
    Topic.TABLE: "table, csv-table, list-table, testoutput",
    Topic.FORMULA: "math",
    Topic.HIDDEN: "ingroup, addtogroup, defgroup, name, fn, def, class, struct, enum, namespace, file, cond, endcond, "
    "internal, private, public, protected, readonly, static, override, constructor, function, method, "
    "memberof, module, typedef, callback, extends, augments, implements, abstract, async, const, constant, ignore, "
    "hidden, category, group, inheritdoc, serial, author, version, date, copyright, license, meta, anchor, "
    "image, figure, toctree, currentmodule, automodule, autoclass, autofunction, automethod, autoattribute, "
    "autosummary, testsetup, testcleanup, highlight, contents, index, include, literalinclude, raw, comment, "
    "packagedocumentation, nosubgrouping, relates, overload",
}
_TOPICS = {title: topic for topic, titles in _TITLES.items() for title in titles.split(", ")}
_LABELS = {
    "see": "See also",
    "sa": "See also",
    "seealso": "See also",
    "versionadded": "Added in",
    "versionchanged": "Changed in",
    "pre": "Precondition",
    "post": "Postcondition",
    "apinote": "Note",
    "implnote": "Implementation note",
    "implspec": "Implementation",
    "defaultvalue": "Default",
}

# These count as a title before a colon. Any other word there may be part of a sentence.
KNOWN_TITLES = (
    "args|arguments|parameters|params|keyword args|keyword arguments|kwargs|other parameters|optional arguments|"
    "template parameters|type parameters|attributes|returns?|return value|yields|raises|throws|deprecated|examples?|"
    "example usage|usage example|usage|notes?|warnings?|see also|todo|references|shape|inputs|outputs|globals"
)


def topic_of(title: str) -> Topic:
    return _TOPICS.get(title.lower(), Topic.OTHER)


def label_of(title: str) -> str:
    return _LABELS.get(title.lower()) or title[:1].upper() + title[1:]
