"""Keeps a tool's answer short, and says what was cut from it."""

import json
from collections.abc import Sequence
from typing import Any, TypeVar

from mcp.types import CallToolResult, TextContent

from kwlsp.markdown.markup import shortened

T = TypeVar("T")

_MOST_CHARACTERS = 49_000  # Claude Code is reported to save an answer of 50,000 to a file, and not to show it.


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
        value = json.loads(as_json({key: items, **facts}))
        while (excess := len(text := as_json({**value, **self._ending()})) - _MOST_CHARACTERS) > 0:
            self.truncated("The answer was too long, so the end of its longest part was left out; ask for less.")
            value = _shrunk(value, excess)
        return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=json.loads(text))

    def _ending(self) -> dict[str, object]:
        note = {"note": shortened(" ".join(self._notes), _MOST_CHARACTERS // 10)} if self._notes else {}
        return {"truncated": self._is_truncated, **note}


def as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace").decode()  # The SDK cannot send a file name that is not Unicode.


def _shrunk(value: Any, excess: int) -> Any:
    """A list loses its last items, but not its only one. An object shrinks its longest part, and a text is cut."""
    if isinstance(value, dict):
        longest = max(value, key=lambda key: len(as_json(value[key])))
        return {**value, longest: _shrunk(value[longest], excess)}
    if isinstance(value, str):
        return shortened(value, max(len(value) // 2, len(value) - excess))
    kept = list(value)
    while excess > 0 and len(kept) > 1:
        excess -= len(as_json(kept.pop())) + 1
    return kept if len(kept) < len(value) else [_shrunk(kept[0], excess)]
