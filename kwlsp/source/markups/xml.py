"""The XML doc comments of .NET. Their elements are turned into Javadoc's tags."""

import re
from dataclasses import replace

from kwlsp.source.markups.html import without_cdata
from kwlsp.source.markups.tags import JAVADOC

_REWRITES = (
    (r"<(param|typeparam|exception) (?:name|cref)=\"(?:\w:)?([^\"]*+)\" ?>\s*+", r"\n@\1 \2 "),
    (r"<(returns|remarks|example)>\s*+", r"\n@\1 "),
    (r"<(?:see|seealso) cref=\"(?:\w:)?([^\"{]*+)[^\"]*+\" ?(?:/>|>([^<]*+)</\w++>)", r"{@link \1 \2}"),
    (r"<(?:paramref|typeparamref|see) (?:name|langword)=\"([^\"]*+)\" ?/>", r"{@code \1}"),
    (r"<code[^<>]*+>([^<\n]*+\n[^<]*+)</code>", r"<pre>\1</pre>"),
    (r"<(/?)c>", r"<\1code>"),
    (r"<item>\s*+", "\n- "),
    (r"</term>\s*+", ": "),
    (
        r"</?(?:summary|para|value|list)\b[^<>]*+>\s*+|</(?:param|typeparam|exception|returns|remarks|example)>",
        "\n\n",
    ),
    (r"</?(?:inheritdoc|include|see|seealso|item|term|description|listheader)\b[^<>]*+>", ""),
)


def _as_tags(text: str) -> str:
    text = without_cdata(text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


XML_DOC = replace(JAVADOC, rewrites=(_as_tags, *JAVADOC.rewrites))
