"""Comments in no particular markup. Their authors still use backticks, bullets, indented code and labels."""

from kwlsp.source.markups.inline import CODE_SPANS, EMPHASIS, WEB_LINKS
from kwlsp.source.markups.markup import Markup
from kwlsp.source.markups.sections import LABEL

PLAIN = Markup(sections=(LABEL,), inline=(*CODE_SPANS, *WEB_LINKS, *EMPHASIS))
