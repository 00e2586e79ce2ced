"""Short ways to ask a source file something."""

import re
from textwrap import dedent

from kwlsp.base.text import Span
from kwlsp.source.languages import language_of
from kwlsp.source.model import Form, Visibility
from kwlsp.source.source import Source


def source(suffix, text):
    return Source(dedent(text).removeprefix("\n"), language_of(f"/w/file.{suffix}"))


def shown(suffix, text, name):
    """The signature and the doc of a name's first declaration."""
    read = source(suffix, text)
    return read.signature(read.named(name)[0]), read.doc(read.named(name)[0])


def imported(suffix, text):
    """Each import's module, member and name."""
    return [statement[:3] for statement in source(suffix, text).imports]


def declared(suffix, text):
    """Each declaration as `kind scope.name`, with its form and reach where those are not the usual ones."""
    return [
        " ".join(
            [each.kind, ".".join((*each.scope, each.name))]
            + [
                flag.name.lower()
                for flag in (each.form, each.visibility)
                if flag is not Form.BODY and flag is not Visibility.ANYWHERE
            ]
        )
        for each in source(suffix, text).declarations
    ]


def check_uses(suffix, text):
    """Each `«word|ROLE»` or `«word|ROLE a.b»` in the text is a use with that role and qualifier."""
    pieces = re.split(r"«(\w+)\|([^»]+)»", dedent(text).removeprefix("\n"))
    string, expected = pieces[0], []
    for word, meaning, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        expected.append((Span(len(string), len(string) + len(word)), f"{word}: {meaning}"))
        string += word + following
    read = Source(string, language_of(f"/w/file.{suffix}"))
    uses = [read.use_at(span) for span, _ in expected]
    actual = [f"{use.span.of(string)}: {use.role.name} {'.'.join(use.qualifier)}".strip() for use in uses]
    wrong = [
        f"line {string.count(chr(10), 0, span.start) + 1}: {got}, not {wanted}"
        for (span, wanted), got in zip(expected, actual, strict=True)
        if got != wanted
    ]
    assert expected
    assert not wrong, "\n".join(wrong)
