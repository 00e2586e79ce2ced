"""What the macro calls of a header introduce. No macro is expanded: these are the usual shapes of such calls."""

import re
from functools import cached_property

from kwlsp.base.text import Span, whole_words
from kwlsp.source.exports import ExportReader

# A macro call that starts a line declares its first argument, or its second if the first is a built-in type.
_DECLARING_CALL = re.compile(
    r"\n(?:[A-Z_]++ )?[A-Z][A-Z0-9]*+(?:_\w++)?\(\s*+(?:(?:bool|int|char|void|long|float|double|\w+_t)\b[ *]*+,\s*+)?"
    r"(?!\w*_t\b)([A-Za-z_]\w*+)\s*+[,)]"
)
_USING = re.compile(r"\nusing\s++(?:::)?(\w++(?:::\w++)++)\s*+;")  # An indented one may be in a class.
_PASTED_PREFIX = re.compile(r"\#\#(?:(?<=\w\#\#)|(?<=\w\ \#\#))")
_WORD_BEFORE = re.compile(r"\b([A-Za-z]\w{2,}) ?\Z")
_DEFINE = re.compile(r"#[ \t]*define[ \t]+(\w+)(?:[^\n\\]++|\\\n?)*+")
_BRACE = re.compile(r"[{}]")
_END_OF_MACRO = re.compile(r"\n(?<!\\\n)")
_MEMBER_MACRO = re.compile(
    r"^[ \t]*+([A-Z][A-Z0-9]*+_[A-Z0-9_]++)(?:\([^()\n]*+\))?;?[ \t]*+(?:\\|/[/*].*)?$", re.MULTILINE
)
_LIST_ENTRY = r"^[ \t]+[A-Z_]\w{{0,20}}\(\s*({})\s*[,)][^\n]*+(?:(?<=\\)|(?=\n\n))"


class CExportReader(ExportReader):
    def full_name(self, name: str) -> tuple[str, ...]:
        return self._using_declarations.get(name, (name,))

    def name_starts(self) -> tuple[str, ...]:
        return *self._arguments, *self._prefixes

    def introduction(self, name: str) -> Span | None:
        if name in self._arguments:
            return self._arguments[name]
        pasted = (
            self._pasting_call(name[len(prefix) :], at)
            for prefix, at in self._prefixes.items()
            if name.startswith(prefix)
        )
        return next(filter(None, pasted), None)

    def macro_calls(self, after_head: int) -> list[Span]:
        return [Span(*call.span(1)) for call in _MEMBER_MACRO.finditer(self.string, *self._body(after_head))]

    def macro_field(self, after_head: int, name: str) -> tuple[Span, Span] | None:
        body = self._body(after_head)
        for span in whole_words(self.string, name, *body):
            if self.string.startswith((";", "[", ",", ")("), span.end):
                start = max(body.start, self.string.rfind(";", body.start, span.start) + 1)
                start = max(start, self.string.rfind("\n", body.start, span.start) + 1)
                return span, Span(start, span.end)
        return None

    def _body(self, start: int) -> Span:
        """The body of a type if it starts with a brace, else the rest of a macro's definition."""
        if not self.string.startswith("{", start):
            end = _END_OF_MACRO.search(self.string, start)
            return Span(start, end.start() if end else len(self.string))
        depth = 0
        for brace in _BRACE.finditer(self.string, start):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                return Span(start, brace.start())
        return Span(start, len(self.string))

    def _pasting_call(self, rest: str, pasted_at: int) -> Span | None:
        """With `#define X(n) PREFIX_##n`, the call `X(rest)`, or the call `LIST(X)` of a list that has `rest`."""
        definition = _DEFINE.match(self.string, max(0, self.string.rfind("#define", 0, pasted_at)))
        if not rest or not definition:
            return None
        macro, argument = re.escape(definition[1]), re.escape(rest)
        if direct := re.compile(rf"\b{macro}\(\s*({argument})\s*[,)]").search(self.string, definition.end()):
            return Span(*direct.span(1))
        lists = re.compile(rf"\b(\w+)\({macro}\)").search(self.string, definition.end())
        is_listed = re.search(_LIST_ENTRY.format(argument), self.string, re.MULTILINE)
        return Span(*lists.span(1)) if lists and is_listed else None

    @cached_property
    def _using_declarations(self) -> dict[str, tuple[str, ...]]:
        names = (tuple(written.split("::")) for written in _USING.findall(self.string))
        return {name[-1]: name for name in names}

    @cached_property
    def _arguments(self) -> dict[str, Span]:
        calls = reversed(list(_DECLARING_CALL.finditer(f"\n{self.string}")))
        return {call[1]: Span(*call.span(1)).moved(-1) for call in calls}

    @cached_property
    def _prefixes(self) -> dict[str, int]:
        """The words that a macro pastes before an argument, each with its first place."""
        prefixes: dict[str, int] = {}
        for paste in _PASTED_PREFIX.finditer(self.string):
            if word := _WORD_BEFORE.search(self.string, max(0, paste.start() - 80), paste.start()):
                prefixes.setdefault(word[1], paste.start())
        return prefixes
