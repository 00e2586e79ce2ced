"""Keeps a tool's answer short, and says what was cut from it."""

import json
from collections.abc import Sequence
from typing import TypeVar

from mcp.types import CallToolResult, TextContent

from kwlsp.markdown.markup import shortened

T = TypeVar("T")

_MOST_CHARACTERS = 60_000  # Clients refuse answers that are much longer, or save them to a file.


class Answer:
    """Gathers the notes of one answer."""

    def __init__(self) -> None:
        self._notes: list[str] = []
        self._is_truncated = False

    def note(self, sentence: str) -> None:
        if sentence not in self._notes:
            self._notes.append(sentence)

    def truncated(self, sentence: str) -> None:
        self._is_truncated = True
        self.note(sentence)

    def first(self, items: Sequence[T], most: int, note_if_cut: str) -> list[T]:
        if len(items) > most:
            self.truncated(note_if_cut)
        return list(items[:most])

    def start_of(self, text: str, most: int, note_if_cut: str) -> str:
        if len(text) > most:
            self.truncated(note_if_cut)
        return shortened(text, most)

    def result(self, key: str, items: Sequence[object], **facts: object) -> CallToolResult:
        """Return `items` under `key`, both as structured content and as compact JSON text."""
        text = self._json(key, items, facts)
        while len(text) > _MOST_CHARACTERS and len(items) > 1:
            self.truncated(f"The last {key} were left out, as the answer was too long; ask for less at a time.")
            items = items[: max(1, len(items) * _MOST_CHARACTERS // len(text))]
            text = self._json(key, items, facts)
        return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=json.loads(text))

    def _json(self, key: str, items: Sequence[object], facts: dict[str, object]) -> str:
        value = {**facts, key: items, "truncated": self._is_truncated}
        if self._notes:
            value["note"] = " ".join(self._notes)
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="replace").decode()  # The SDK cannot send a file name that is not Unicode.
