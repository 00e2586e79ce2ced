"""Prepares C, C++ and CUDA for a parser that knows no macros. Text is only blanked, so offsets stay the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from kwlsp.base.text import Span
from kwlsp.source.languages.c.heads import Head, HeadShape, read_head
from kwlsp.source.languages.c.text import blanked, without_comments_and_strings, without_directives

_MAX_HEAD = 20_000  # characters other than spaces, once the brackets are empty
_MAX_CACHED = 300  # characters of a statement

_ATTRIBUTE = re.compile(
    r"\[\[[^\[\]]*+\]\]|<<<[^;{}]{0,500}?>>>|@(?:interface|implementation|protocol)\b(?:[^@]++|@(?!end))*+(?:@end)?"
    r"|_(?<!\w_)(?:_(?:attribute__|declspec|launch_bounds__|align__|pragma)|Pragma)\s*+"
    r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
    r"|_(?<!\w_)(?:_[a-z][a-z_]++(?<=__)\b(?!\s*+[(,);])|_restrict\b|_[a-z]+call\b|_cdecl\b|Null\w++|Nonnull\b)"
)
_STOP = re.compile(r"[({};]")
_PARENTHESES = re.compile(r"[()]")
_BRACES = re.compile(r"[{}]")
_WRAPPED_NAME = re.compile(
    r"\(([\w\s:]{0,200}[*&^][\w\s*&]*?|\s*+(?:[A-Z_]++\s++)?)\b(\w++)\s*+(?:\[\w*\]\s*+)?\)\s*+(?=[(\[])"
)
_PART_OF_A_LIST = re.compile(r"\{[^{};]*+\}\s*+(?:,|>|::\w++\s*+[,>])")
_NEXT_STATEMENT = re.compile(r" *+\n\s*+[\w}]")
_LITERAL = re.compile(r'\(\s*+[-\d"{&]')
_ANGLE = re.compile(
    r"operator\s*+(?:<=>|<<?=?|>>?=?|->)|template\s*+<|->|<<|<=|>=(?<=\s>=)|<(?<=\s<)\s|>(?<=\s>) \d|[<>]"
)
_LABEL = re.compile(r"\b(?:public|private|protected|signals|Q_SIGNALS)(?:\s++\w++)?\s*+:(?!:)")
_INITIALIZERS = re.compile(r"\s*+(?:\w++\s*+(?:\(\s*+\)\s*+)?)*+:(?!:)")
_LINKAGE = re.compile(r'extern\s*+"\s*+"\s*+$')
_LOCAL_TYPE = re.compile(
    r"[{};]\s*+(?=(?:static\s++)?(?:struct|class|union|enum)\b[^;(){}=]{0,300}\{|using\s++\w++\s*+=|typedef\b)"
)
_ENUMERATOR_EXTRAS = re.compile(r"\b\w++\s*+\(\s*+\)(?:\s*+,)?|=[^,]*+|\b(\w++)(?:\s++\w++(?:\s*+\(\s*+\))?)++")


def outline(code: str) -> str:
    """The declarations, without function bodies, parameters, template arguments or initial values."""
    return _Outliner(_plain(code)).run()


def without_macros(code: str) -> str:
    """All the code, less the macros that stand in the way of its declarations."""
    code, macros = _plain(code), list[Span]()
    _Outliner(code, macros).run()
    return blanked(code, macros)


def _plain(code: str) -> str:
    """The code without comments, preprocessor lines, attributes, kernel launches and Objective-C's classes."""
    return _ATTRIBUTE.sub(lambda match: " " * len(match[0]), without_directives(without_comments_and_strings(code)))


class _OpenBlock(NamedTuple):
    """A namespace, a type or an `extern "C"` block that is open."""

    type_name: str
    is_type: bool
    outer_body_end: int  # where the function around it ends, or 0


class _Statement(NamedTuple):
    head: Head
    tail: str  # what follows its name
    outline: bytes
    macros: list[Span]


class _Outliner:
    """Walks the statements of namespaces and types. Each step takes an offset, and returns where to go on."""

    def __init__(self, code: str, macros: list[Span] | None = None) -> None:
        self.code = code
        self.macros = macros  # If this is a list, the macros are added to it.
        self._out = bytearray(code, "ascii")
        self._blocks: list[_OpenBlock] = []
        self._start = 0  # of the statement
        self._in_tail = False  # The walk is past the head, as after the `}` of `struct {} x;`.
        self._body_end = 0  # where the function ends that the statement is in

    def run(self) -> str:
        steps = {"(": self._parentheses, "{": self._open, "}": self._close, ";": self._semicolon}
        at = 0
        while stop := _STOP.search(self.code, at):
            at = steps[stop[0]](stop.start())
        self._blank(self._start, len(self.code))
        return self._out.decode()

    def _parentheses(self, at: int) -> int:
        if wrapped := _WRAPPED_NAME.match(self.code, at):
            # The pointer `(CALL *name)(int)` becomes `name`, and the function `(name)(int)` becomes `name (int)`.
            is_pointer = not set(wrapped[1]).isdisjoint("*&^") and self.code[wrapped.end()] == "("
            end = self._closing(_PARENTHESES, wrapped.end()) if is_pointer else wrapped.end()
            self._blank(at, wrapped.start(2))
            self._blank(wrapped.end(2), end)
            return end
        end = self._closing(_PARENTHESES, at)
        self._blank(at + 1, end - 1)
        if end - at > 2 and _LITERAL.match(self.code, at):
            self._out[at + 1] = ord("0")  # This keeps `T x(1)` a variable.
        return end

    def _semicolon(self, at: int) -> int:
        if not self._in_tail and self._clean(at, braced=False).head.shape is HeadShape.NOTHING:
            self._blank(at, at + 1)  # Otherwise `void f() {};` would be a variable with a value.
        return self._begin(self._next_local_type(at) if self._body_end else at + 1)

    def _open(self, at: int) -> int:
        is_value = self.code[max(0, at - 200) : at].rstrip().endswith("=")
        if is_value or self._in_tail or _PART_OF_A_LIST.match(self.code, at):
            end = self._closing(_BRACES, at)
            self._blank(at, end)
            if is_value:
                self._out[at] = ord("_")
            return end
        head, tail, _, _ = self._clean(at, braced=True)
        if head.shape is HeadShape.CONTAINER or (head.shape is HeadShape.NOTHING and _LINKAGE.search(tail)):
            is_type = head.shape is HeadShape.CONTAINER and b"namespace" not in self._out[self._start : at].split()
            self._blocks.append(_OpenBlock(head.name if is_type else "", is_type, self._body_end))
            self._body_end = 0
            return self._begin(at + 1)
        if head.shape is HeadShape.FUNCTION:
            return self._body(self._past_initializers(at) if _INITIALIZERS.match(tail) else at)
        if head.shape is HeadShape.NOTHING and not (self._blocks and self._blocks[-1].is_type):
            return self._body(at)  # This is the body of a macro such as `TEST(a, b)`.
        end = self._closing(_BRACES, at)
        if head.shape is HeadShape.ENUM:
            self._enumerators(at + 1, end - 1)
        else:
            self._blank(at, end)
            if head.shape is not HeadShape.NOTHING and _NEXT_STATEMENT.match(self.code, end):
                self._out[at] = ord(";")  # These braces were the body of a function whose head was not understood.
                return self._begin(end)
        self._in_tail = True
        return self._begin(end) if head.shape is HeadShape.NOTHING else end

    def _close(self, at: int) -> int:
        self._blank(self._start, at if self._blocks else at + 1)  # A statement without a semicolon is a macro.
        if self.macros is not None:
            self.macros.append(Span(self._start, at))
        self._begin(at + 1)
        if self._blocks:
            block = self._blocks.pop()
            self._in_tail, self._body_end = block.is_type, block.outer_body_end
        return at + 1

    def _begin(self, at: int) -> int:
        self._start, self._in_tail = at, False
        return at

    def _body(self, at: int) -> int:
        end = self._closing(_BRACES, at)
        if self._body_end:
            self._blank(at + 1, end - 1)
            return self._begin(end)
        self._body_end = end
        return self._begin(self._next_local_type(at))

    def _next_local_type(self, at: int) -> int:
        """Blank a function's body from the mark at `at` to the next type that it declares, or to its end."""
        end = self._body_end
        if match := _LOCAL_TYPE.search(self.code, at, end):
            self._blank(at + 1, match.end())
            return match.end()
        self._blank(at + 1, end - 1)
        self._body_end = 0
        return max(end, at + 1)

    def _past_initializers(self, first: int) -> int:
        """Where the body opens in `A() : b{1}, c(2) {`."""
        at = previous = first
        while self.code[at] == "(" or self.code[max(self._start, previous - 200) : at].rstrip()[-1:] not in ")}.":
            previous = self._closing(_BRACES if self.code[at] == "{" else _PARENTHESES, at)
            stop = _STOP.search(self.code, previous)
            if not stop or stop[0] in ";}":
                return first
            at = stop.start()
        self._blank(first, at)
        return at

    def _enumerators(self, start: int, end: int) -> None:
        """Leave only the names in the body of an enum."""
        at = start
        while (at := self.code.find("(", at, end)) >= 0:
            stop = min(end, self._closing(_PARENTHESES, at))
            self._blank(at + 1, stop - 1)
            at = stop
        body = self._out[start:end].decode()
        body = blanked(body, _template_arguments(body))
        body = _ENUMERATOR_EXTRAS.sub(_bare_enumerator, body)
        self._out[start:end] = body.encode()

    def _clean(self, end: int, braced: bool) -> _Statement:
        """Replace the statement that ends at `end` with its outline."""
        text = self._out[self._start : end].lstrip(b" \n").decode()
        start = end - len(text)
        owner = self._blocks[-1].type_name if self._blocks else ""
        if len(text) > _MAX_HEAD and len(text) - text.count(" ") > _MAX_HEAD:
            text = " " * len(text)
        read = _statement if len(text) > _MAX_CACHED else _cached_statement
        statement = read(text, owner if owner in text else "", braced)
        if self.macros is not None:
            self.macros += (span.moved(start) for span in statement.macros)
        self._out[start:end] = statement.outline
        return statement

    def _closing(self, brackets: re.Pattern[str], at: int) -> int:
        """The offset after the bracket that closes the one at `at`."""
        depth = 0
        for match in brackets.finditer(self.code, at):
            depth += 1 if match[0] in "({" else -1
            if depth == 0:
                return match.end()
        return len(self.code)

    def _blank(self, start: int, end: int) -> None:
        if start < end:
            self._out[start:end] = b" " * (end - start)


def _statement(text: str, owner: str, braced: bool) -> _Statement:
    # Everything up to the last `public:` is blanked, as the words before a label are macros.
    labels = [Span(0, label.end()) for label in _LABEL.finditer(text)][-1:] if ":" in text else []
    text = blanked(text, labels + _template_arguments(text)) if labels or "<" in text else text
    head = read_head(text, owner, braced)
    return _Statement(head, text[head.end :], _reduced(text, head, braced).encode(), [*labels, *head.macros])


_cached_statement = lru_cache(maxsize=2048)(_statement)  # Generated headers repeat their statements.


def _reduced(text: str, head: Head, braced: bool) -> str:
    """The outline of one statement."""
    if head.shape is HeadShape.NOTHING:
        linkage = _LINKAGE.search(text) if braced else None
        return (linkage[0] if linkage else "").rjust(len(text))
    if head.macros or head.extras:
        text = blanked(text, [*head.macros, *head.extras])
    if head.stand_in:
        start, end = head.stand_in
        text = text[:start] + "_" * (end - start) + text[end:]
    declared, tail = text[: head.end], text[head.end :]
    if head.shape is HeadShape.CONTAINER:
        kept = re.sub(r"\([\s0]*+\)", lambda match: " " * len(match[0]), tail)
    elif head.shape is HeadShape.FUNCTION:
        kept = "= default" if tail.endswith("= default") else ""  # Otherwise `A::A();` would be a call.
    elif head.shape is HeadShape.VALUE and "," in tail and not braced and ">" not in tail.replace("->", ""):
        kept = tail  # The statement declares several names.
    else:
        kept = "=_" if "=" in tail[:-1] else ""
    return declared + kept.rjust(len(tail))


def _bare_enumerator(extra: re.Match[str]) -> str:
    value = extra[0].rstrip()
    is_value = value.startswith("=") and len(value) > 1
    kept = "=_".rjust(len(value)) if is_value else extra[1] or ""
    return kept.ljust(len(extra[0]))


def _template_arguments(head: str) -> list[Span]:
    spans, opened = [], []
    for match in _ANGLE.finditer(head):
        if match[0] == "<" or match[0].startswith("template"):
            opened.append(match.end())
        elif match[0] == ">" and opened:
            spans.append(Span(opened.pop(), match.start()))
    return spans
