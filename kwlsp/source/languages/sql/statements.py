"""Finds the tables, views, functions, columns and CTEs that SQL statements declare."""

import re
from collections.abc import Iterator

from kwlsp.base.text import Span
from kwlsp.source.languages.sql.tokens import SqlToken, tokenize
from kwlsp.source.model import Form, Kind, Visibility
from kwlsp.source.scanning import Scanned

_CREATED = {
    "TABLE": Kind.TABLE,
    "VIEW": Kind.VIEW,
    "FUNCTION": Kind.FUNCTION,
    "PROCEDURE": Kind.FUNCTION,
    "PROC": Kind.FUNCTION,
    "TRIGGER": Kind.FUNCTION,
    "MACRO": Kind.MACRO,
    "TYPE": Kind.ALIAS,
    "DOMAIN": Kind.ALIAS,
    "MODEL": Kind.RESOURCE,
    "PACKAGE": Kind.NAMESPACE,
}
# After one of these, a word such as `TABLE` does not say what is created.
_NOT_DECLARED = {"INDEX", "SCHEMA", "DATABASE", "SEQUENCE", "USER", "ROLE", "EXTENSION", "METHOD"}
_NOT_DECLARED |= {"ON", "AS", "FOR", "TO", "FROM", ",", ";", "CREATE"}
# After one of these, `CREATE` and `ALTER` name a privilege or an event, and start no statement.
_BEFORE_PRIVILEGE = {
    "GRANT",
    "REVOKE",
    "DENY",
    "AUDIT",
    "NOAUDIT",
    "SHOW",
    "PRIVILEGES",
    "FOR",
    "OR",
    "AFTER",
    ",",
    ".",
}
_PACKAGE_MEMBERS = {"PROCEDURE": Kind.FUNCTION, "FUNCTION": Kind.FUNCTION, "TYPE": Kind.ALIAS, "SUBTYPE": Kind.ALIAS}
_CLAUSES = {"SELECT", "FROM", "WITH", "WHERE", "WINDOW", "INTO", "INSERT", "UPDATE", "DELETE", "MERGE", "CREATE", "SET"}
_CONSTRAINTS = {"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "LIKE", "EXCLUDE", "FULLTEXT", "SPATIAL"}
_STATEMENT_ENDS = {";", "CREATE", "ALTER", "GO"}  # In Transact-SQL, the semicolon is optional.
_MAX_MODIFIERS = 16  # tokens between `CREATE` and what it creates
_NAME_PART = re.compile(r"[^.]+")


class StatementScanner:
    def __init__(self, string: str) -> None:
        self._string = string
        self._tokens = [token for token in tokenize(string) if token.type != "comment"]
        self._end = SqlToken("mark", ";", Span(len(string), len(string)))
        self._closers = _closers(self._tokens)

    def scan(self) -> Iterator[Scanned]:
        clauses = [""]  # the clause that is being read, at each depth of parentheses
        item_starts = [0]  # where the current item of that clause starts
        for at, token in enumerate(self._tokens):
            if token.text == "(":
                clauses.append("")
                item_starts.append(at + 1)
            elif token.text == ")" and len(clauses) > 1:
                del clauses[-1], item_starts[-1]
            elif token.text == ";":
                clauses, item_starts = [""], [at + 1]
            elif token.text == ",":
                item_starts[-1] = at + 1
            elif token.text in _CLAUSES and self[at - 1].text not in (".", "DISTINCT"):  # as in `IS DISTINCT FROM`
                clauses[-1], item_starts[-1] = token.text, at + 1
            yield from self._declared_at(at, clauses[-1], item_starts[-1])

    def __getitem__(self, at: int) -> SqlToken:
        return self._tokens[at] if 0 <= at < len(self._tokens) else self._end

    def _declared_at(self, at: int, clause: str, item_start: int) -> Iterator[Scanned]:
        text = self[at].text
        if text in ("CREATE", "ALTER") and self[at - 1].text in _BEFORE_PRIVILEGE:
            return
        if text == "CREATE":
            yield from self._created(at)
        elif text == "ALTER" and self[at + 1].text == "TABLE":
            yield from self._added_columns(at)
        elif clause == "WITH" and text in ("WITH", "RECURSIVE", ","):
            yield from self._cte(at + 1)
        elif clause == "SELECT" and text == "AS" and item_start < at and self[at + 1].is_name:
            column = self._declaration(Kind.COLUMN, self[at + 1].name, item_start, at + 1)
            yield column._replace(visibility=Visibility.FILE)

    def _created(self, start: int) -> Iterator[Scanned]:
        at = start + 1
        while self[at].text not in _CREATED:
            if self[at].text in _NOT_DECLARED or at > start + _MAX_MODIFIERS:
                return
            at += 1
        if self[at].text == "TABLE" and self[at + 1].text == "FUNCTION":
            at += 1
        kind = _CREATED[self[at].text]
        at += self[at].text in ("PACKAGE", "TYPE") and self[at + 1].text == "BODY"
        parts, at = self._qualified_name(self._after(at + 1, "IF", "NOT", "EXISTS"))
        if not parts:
            return
        last = self._package_end(at) if kind is Kind.NAMESPACE else self._statement_end(at)
        body = self._body_start(at, last)
        qualifier = tuple(part.of(self._string) for part in parts[:-1])
        declaration = self._declaration(kind, parts[-1], start, last)
        yield declaration._replace(head_end=self[body - 1].span.end, qualifier=qualifier)
        if kind in (Kind.TABLE, Kind.VIEW) and self[at].text == "(":
            for first, end in self._items(at + 1, self._closers[at] - 1):
                yield from self._column(first, end)
        elif kind is Kind.NAMESPACE:
            yield from self._package_members(body + 1, last)

    def _body_start(self, first: int, last: int) -> int:
        return next((at for at in self._top_level(first, last) if self[at].text in ("AS", "IS", "BEGIN")), last + 1)

    def _package_end(self, start: int) -> int:
        """A PL/SQL package holds semicolons. It ends with a `/` on a line of its own, or at the next `CREATE`."""
        for at in range(start, len(self._tokens)):
            if self[at].text == "CREATE" or (self[at].text == ";" and self[at].span.of(self._string).strip() == "/"):
                return at - 1
        return len(self._tokens) - 1

    def _package_members(self, first: int, last: int) -> Iterator[Scanned]:
        for at in range(first, last):
            if at > first and self[at - 1].text != ";":
                continue
            kind, name = _PACKAGE_MEMBERS.get(self[at].text), self[at + 1]
            if name.text == "CONSTANT":
                kind, name = Kind.CONSTANT, self[at]
            if kind and name.is_name:
                end = self._statement_end(at)
                body = self._body_start(at, end) if kind is Kind.FUNCTION else end + 1
                form = Form.PROTOTYPE if kind is Kind.FUNCTION and body > end else Form.BODY
                yield self._declaration(kind, name.name, at, body - 1)._replace(form=form)

    def _added_columns(self, start: int) -> Iterator[Scanned]:
        parts, at = self._qualified_name(self._after(start + 2, "IF", "EXISTS", "ONLY"))
        table = tuple(part.of(self._string) for part in parts)
        for first, last in self._items(at, self._statement_end(at)):
            if self[first].text == "ADD":
                columns = self._column(self._after(first + 1, "COLUMN", "IF", "NOT", "EXISTS"), last)
                yield from (column._replace(qualifier=table) for column in columns)

    def _column(self, first: int, last: int) -> Iterator[Scanned]:
        name = self[first]
        # `KEY name (a)` is an index, and `key varchar(9)` a column.
        lists_columns = any(self[at].text == "(" and self[at + 1].is_name for at in (first + 1, first + 2))
        is_index = name.text in ("KEY", "INDEX") and lists_columns
        if name.is_name and first <= last and name.text not in (*_CONSTRAINTS, "SELECT", "WITH") and not is_index:
            yield self._declaration(Kind.COLUMN, name.name, first, last)

    def _cte(self, name: int) -> Iterator[Scanned]:
        at = self._closers[name + 1] + 1 if self[name + 1].text == "(" else name + 1
        body = self._after(at + 1, "NOT", "MATERIALIZED")
        if self[name].is_name and self[at].text == "AS" and self[body].text == "(":
            cte = self._declaration(Kind.CTE, self[name].name, name, self._closers[body])
            yield cte._replace(visibility=Visibility.FILE)

    def _qualified_name(self, at: int) -> tuple[list[Span], int]:
        """The parts of `a.b.c`, and the token after them. There are none if a template makes the last part."""
        parts: list[Span] = []
        while self[at].is_name or self[at].text == "?":
            first = at
            while self[at + 1].span.start == self[at].span.end and self._continues_name(at + 1):  # as in `my-project`
                at += 1
            written = Span(self[first].name.start, self[at].name.end)
            is_template = "{" in written.of(self._string) or self[at].text == "?"
            parts += [] if is_template else [Span(*part.span()) for part in _NAME_PART.finditer(self._string, *written)]
            if self[at + 1].text != ".":
                return ([] if is_template or self[at + 1].text == "?" else parts), at + 1
            at += 2
        return [], at

    def _continues_name(self, at: int) -> bool:
        return self[at].type == "word" or self[at].text in ("-", "?") or self[at].text.isalnum()

    def _after(self, at: int, *optional_words: str) -> int:
        while self[at].text in optional_words:
            at += 1
        return at

    def _top_level(self, first: int, last: int) -> Iterator[int]:
        """The tokens from `first` to `last` that are not in parentheses."""
        at = first
        while at <= last:
            yield at
            at = self._closers.get(at, at) + 1

    def _statement_end(self, start: int) -> int:
        """The last token of the statement."""
        tokens = self._top_level(start, len(self._tokens))
        return next((at for at in tokens if self[at].text in _STATEMENT_ENDS), len(self._tokens)) - 1

    def _items(self, first: int, last: int) -> Iterator[tuple[int, int]]:
        """The first and last token of each item of a list. The commas of `STRUCT<a INT, b INT>` end no item."""
        open_angles = 0
        for at in self._top_level(first, last):
            if self[at].text == "<" and (open_angles or self[at - 1].text in ("STRUCT", "ARRAY", "MAP")):
                open_angles += 1
            elif self[at].text == ">" and open_angles:
                open_angles -= 1
            elif self[at].text == "," and not open_angles:
                yield first, at - 1
                first = at + 1
        yield first, last

    def _declaration(self, kind: Kind, name: Span, first: int, last: int) -> Scanned:
        return Scanned(name.of(self._string), kind, name, Span(self[first].span.start, self[last].span.end))


def _closers(tokens: list[SqlToken]) -> dict[int, int]:
    """The token that closes each parenthesis. One that is left open ends with its statement."""
    closers = {}
    open_ones: list[int] = []
    for at, token in enumerate(tokens):
        if token.text == "(":
            open_ones.append(at)
        elif token.text == ")" and open_ones:
            closers[open_ones.pop()] = at
        elif token.text in (";", "CREATE"):
            closers.update(dict.fromkeys(open_ones, at - 1))
            open_ones = []
    return closers | dict.fromkeys(open_ones, len(tokens) - 1)
