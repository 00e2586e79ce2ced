"""C, C++ and CUDA made fit for a parser that knows no macros. Text is only blanked, so offsets stay as they were.

Macros are known by their shape and place, never by name.
"""

import re
from typing import NamedTuple

from kwlsp.source.c_text import blanked, without_directives, without_prose
from kwlsp.text import Span

_MAX_HEAD = 4000  # of what is left of a statement once its brackets are empty

_ATTRIBUTE = re.compile(
    r"\[\[[^\[\]]*+\]\]|<<<[^;{}]{0,500}?>>>"
    r"|_(?<!\w_)(?:_(?:attribute__|declspec|launch_bounds__|align__|asm__|pragma)|Pragma)\s*+"
    r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
    r"|_(?<!\w_)(?:_(?!typeof|func|int\d|asm)[a-z_]+(?<=__)|_restrict|_\w*call|_cdecl|_Null\w+|Null\w+|Nonnull)\b(?!\s*+[(.])"
)
_STOP = re.compile(r"[({};]")
_PARENTHESES = re.compile(r"[()]")
_FLAT = re.compile(r"\([^()]*+\)")
_BRACES = re.compile(r"[{}]")
_ANY_BRACKET = re.compile(r"[(){};]")
_POINTER = re.compile(r"\(\s*+(?:[\w:]++\s*+)?[*&^][\w\s*&:\[\]]*+(?:\([^()]*+\))?\)\s*+[(\[]|\(\w++\)\s*+\(")
_VALUE = re.compile(r'\(\s*+[-\d"{&]')
_ANGLE = re.compile(r"operator\s*+(?:<=>|<<?=?|>>?=?|->)|->|<<|[<>]=(?=\s)|\s<\s|[<>]")
_CAPITALS = r"(?:_*[A-Z][A-Z0-9]*+_[A-Z0-9_]*+|[A-Z]{3}[A-Z0-9]*+|alignas)\b"
_LABELS = re.compile(r"(?:\s*+(?:public|private|protected|signals|Q_SIGNALS)(?:\s++\w++)?\s*+:(?!:))++")
_CALL = re.compile(r"\s*+(\w++)\s*+\(\s*+0?\s*+\)")
_CALL_KEYWORDS = frozenset({"decltype", "operator", "explicit", "typeof", "__typeof__", "requires"})
_TYPE_MACROS = re.compile(
    rf"\b(class|struct|union|enum|namespace)\s++((?:{_CAPITALS}\s*+(?:\([\s0]*+\)\s*+)?)+)(?!final\b)(?=[A-Za-z_])"
)
_MACRO = re.compile(rf"(?<![\w:~.]){_CAPITALS}(?:\s*+\([\s0]*+\))?")
_SPECIFIERS = r"(?:(?:static|inline|const|constexpr|volatile|extern|virtual|explicit|friend|typedef|mutable)\b\s*+)*+"
_JUST_A_DECLARATOR = re.compile(
    rf"\s*+{_SPECIFIERS}(?:[*&<(\[=,]|:|$|(?:\w++(?:<\s*>)?::)*+\w++\s*+(?:[(\[=,]|:(?!:)|$))"
)
_NO_TYPE = re.compile(rf'(?:\s*+template\s*+<\s*+>)*+\s*+{_SPECIFIERS}(?:"\s*"\s*+)?{_SPECIFIERS}$')
_EQUALS = re.compile(r"operator\s*+[^\w\s(]++|(=)")
_PARAMETERS = re.compile(r"(?:operator\s*+\(\s*+\)\s*+|(\w*+)\s*+)\([\s0]*+\)")
_CONTAINER = re.compile(
    r'\b(class|struct|union|enum|namespace)\b\s*+(?:\w++(?:<\s*>)?::)*+(\w*+)|extern\s*+"\s*+"\s*+$'
)
_LOCAL_TYPE = re.compile(
    r"[{};]\s*+(?=(?:static\s++)?(?:struct|class|union|enum)\b[^;(){}=]{0,300}\{|using\s++\w++\s*+=|typedef\b)"
)
_SEMICOLON = re.compile(r"\s*+;")


class _Block(NamedTuple):
    owner: str  # the name that its constructors have
    body_end: int = 0  # for a type inside a function, where that function's body ends


def outline(code: str) -> str:
    """Only the declarations: no function body, parameter list, template argument or initial value."""
    return _Outliner(plain(code)).run()


def plain(code: str) -> str:
    """The code without comments, preprocessor lines, attributes and kernel launches."""
    return _ATTRIBUTE.sub(lambda found: " " * len(found[0]), without_directives(without_prose(code)))


def without_macros(code: str) -> str:
    """All the code, less the macros that stand in the way of its declarations."""
    outliner = _Outliner(plain(code))
    outliner.run()
    return blanked(outliner.code, outliner.macros)


class _Outliner:
    """Walks the statements of namespaces and types, and cleans the head of each."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.macros: list[Span] = []
        self._out = bytearray(code, "ascii")
        self._blocks = [_Block("")]
        self._start = 0  # of the statement
        self._body_end = 0  # while the statement is inside a function

    def run(self) -> str:
        at = 0
        while stop := _STOP.search(self.code, at):
            at, mark = stop.start(), stop[0]
            if mark == "(":
                at = self._parentheses(at)
            elif mark == "{":
                at = self._open(at)
            elif mark == ";":
                self._head(at, False)
                at = self._start = self._next_local_type(at) if self._body_end else at + 1
            else:
                at = self._close(at)
        self._head(len(self.code), False)
        return self._out.decode()

    def _parentheses(self, at: int) -> int:
        if _POINTER.match(self.code, at):
            return at + 1
        flat = _FLAT.match(self.code, at)
        end = flat.end() if flat else self._closing(_PARENTHESES, at)
        self._blank(at + 1, end - 1)
        if _VALUE.match(self.code, at) and end - at > 2:
            self._out[at + 1] = ord("0")  # `T x(1)` is a variable
        return end

    def _open(self, at: int) -> int:
        head = self._head(at, True)
        if head.count("<") > head.count(">") and "operator" not in head:
            return self._empty_braces(at)  # among template arguments
        if _equals(head):
            return self._skip_value(self._start + _equals(head))
        parameters = _parameters(head)
        container = None if parameters else _CONTAINER.search(head)
        if container and container[1] == "enum":
            return self._enumerators(at)
        if container:
            self._blocks.append(_Block(container[2] or "", self._body_end))
            self._start, self._body_end = at + 1, 0
            return at + 1
        if head.strip() and (not parameters or self._initializes_member(parameters, at)):
            return self._empty_braces(at)
        end = self._closing(_BRACES, at)
        if not parameters:  # the body of a macro such as `TEST(a, b)`
            self._blank(at, end)
        elif not self._body_end:
            self._body_end = end
            self._start = self._next_local_type(at)
            return self._start
        self._start = end
        return end

    def _close(self, at: int) -> int:
        self._head(at, False)
        if len(self._blocks) > 1:
            self._body_end = self._blocks.pop().body_end
        else:
            self._blank(at, at + 1)
        self._start = at + 1
        return at + 1

    def _next_local_type(self, at: int) -> int:
        """Blank a function's body from the mark at `at` to the next type that it declares, or to its end."""
        end = self._body_end
        if found := _LOCAL_TYPE.search(self.code, at, end):
            self._blank(at + 1, found.end())
            return found.end()
        self._blank(at + 1, end - 1)
        self._body_end = 0
        return max(end, at + 1)

    def _initializes_member(self, parameters: int, at: int) -> bool:
        """Whether the brace at `at` is that of `A() : b{1}`."""
        tail = self.code[self._start + parameters : at].strip()
        return bool(re.search(r"(?<!:):(?!:)", tail)) and tail[-1] not in ")}."

    def _enumerators(self, at: int) -> int:
        end = self._closing(_BRACES, at)
        body = self.code[at + 1 : end - 1]
        while (flat := re.sub(r"\([^()]*+\)", lambda found: "@" * len(found[0]), body)) != body and len(body) < 99_999:
            body = flat
        body = re.sub(r"\w++\s*+@[@\s]*+,?|=[^,]*+|(?<=\w)\s++\w++", _keep_comma_free, body)
        self._out[at + 1 : end - 1] = body.encode()
        self._start = end
        return end

    def _empty_braces(self, at: int) -> int:
        end = self._closing(_BRACES, at)
        self._blank(at + 1, end - 1)
        if end - self._start > _MAX_HEAD:
            self._start = end
        return end

    def _skip_value(self, start: int) -> int:
        depth, end = 0, len(self.code)
        for found in _ANY_BRACKET.finditer(self.code, start):
            depth += (found[0] in "({") - (found[0] in ")}")
            if depth < 0 or (depth == 0 and found[0] == ";"):
                end = found.start()
                break
        self._blank(start, end)
        self._out[end - 1] = ord("_")
        self._start = end
        return end

    def _head(self, end: int, braced: bool) -> str:
        """Clean the statement that ends at `end`, and return what is left of it."""
        if labels := _LABELS.match(self.code, self._start, end):
            self._blank(*labels.span())
        head = self._out[self._start : end].decode()
        size = len(head.lstrip())
        self._start, head = end - size, head[len(head) - size :]
        if not head or size - head.count(" ") > _MAX_HEAD:
            return head[:1]
        if "<" in head:
            head = blanked(head, _template_arguments(head))
        if macros := _macros(head, self._blocks[-1].owner, braced):
            self.macros += [Span(self._start + start, self._start + stop) for start, stop in macros]
            head = blanked(head, macros)
        if parameters := _parameters(head):
            if not head[parameters:].lstrip().startswith((",", "(", ")", "[")):
                head = head[:parameters].ljust(size)  # qualifiers, a trailing return type, member initializers
        elif (equals := _equals(head)) and not braced and "," not in head and equals < size:
            head = f"{head[:equals].ljust(size - 1)}_"
        if (
            not braced
            and head.lstrip().startswith(("static_assert", "template ", "extern template"))
            and "<" not in head[:12]
        ):
            head = " " * size
        self._out[self._start : end] = head.encode()
        return head

    def _closing(self, brackets: re.Pattern[str], at: int) -> int:
        depth = 0
        for found in brackets.finditer(self.code, at):
            depth += 1 if found[0] in "({" else -1
            if depth == 0:
                return found.end()
        return len(self.code)

    def _blank(self, start: int, end: int) -> None:
        if start < end:
            self._out[start:end] = b" " * (end - start)


def _keep_comma_free(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _template_arguments(head: str) -> list[Span]:
    spans, opened = [], []
    for found in _ANGLE.finditer(head):
        if found[0] == "<" or (found[0][1:2] == "<" and head.endswith("template", 0, found.start())):
            opened.append(found.end())
        elif found[0] == ">" and opened:
            spans.append(Span(opened.pop(), found.start()))
    return spans


def _macros(head: str, owner: str, braced: bool) -> list[Span]:
    """The macros in a statement's head: calls that start it, and words in capitals where no type or name fits."""
    spans, at = [], 0
    while (call := _CALL.match(head, at)) and call[1] != owner and call[1] not in _CALL_KEYWORDS:
        at = call.end()
        if _JUST_A_DECLARATOR.match(head, at) and re.match(rf"[\s*]*+(?!{_CAPITALS}|{owner}\b\s*\()\w", head[at:]):
            spans.append(Span(call.end(1), at))  # `RESULT(int) f()`: the macro stands for a type
            break
        spans.append(Span(call.start(1), at))
    if labels := _LABELS.search(head, at):
        at = labels.end()
        spans.append(Span(0, at))
    for found in _TYPE_MACROS.finditer(head, at):
        if braced or found[1] == "class" or re.match(r"[A-Z]\w*\s*$", head[found.end() :]):
            spans.append(Span(*found.span(2)))
    head = blanked(head, spans)
    for found in _MACRO.finditer(head, at, _equals(head) or len(head)):
        if _is_macro(head, found, owner):
            spans.append(Span(*found.span()))
            head = blanked(head, spans[-1:])
    return spans


def _is_macro(head: str, word: re.Match[str], owner: str) -> bool:
    before = head[: word.start()].rstrip()
    if re.search(
        r"(?:\b(?:class|struct|union|enum|namespace|using|operator|public|private|protected)|[,:(])$", before[-12:]
    ):
        return False
    if _NO_TYPE.match(before):  # it is the type, unless another follows
        if word[0].endswith(")"):
            return word[0].partition("(")[0].strip() != owner
        rest = head[word.end() :]
        if re.match(rf"\s*+{_SPECIFIERS}(?:~|operator\s++\w|{owner}\s*+\((?!\s*\*)|(\w++)(?:<\s*>)?::~?\1\s*\()", rest):
            return True
        return not rest.strip() or not _JUST_A_DECLARATOR.match(rest)
    if re.match(r"\s*+(?!const\b|final\b|noexcept\b|override\b)[\w*&]", head[word.end() :]):
        return not (
            word[0].endswith(")") and re.match(rf"\s*+{_CAPITALS}", head[word.end() :])
        )  # between type and name
    named = re.search(
        rf"[\w>*&][\s*&]+(?!(?:const|int|long|char|short|double|constexpr|auto)\b)\w+(?:\[\w*\])?$", before[-200:]
    )
    return (
        bool(named)
        and not _NO_TYPE.match(before[: len(before) - len(named[0]) + 1] if named else "")
        and word[0].endswith(")")
    )


def _equals(head: str) -> int:
    """Where the value starts, after the `=` of a variable or an alias; 0 without one."""
    if "=" not in head:
        return 0
    return next((found.end() for found in _EQUALS.finditer(head) if found[1]), 0)


def _parameters(head: str) -> int:
    """Where the parameter list of a function ends; 0 for anything else."""
    if "(" in head:
        for found in _PARAMETERS.finditer(head, 0, _equals(head) or len(head)):
            if found[1] not in ("decltype", "explicit", "requires", "typeof", "__typeof__"):
                return found.end()
    return 0
