"""Reads what a client says of itself. A part that does not have the type that LSP gives it counts as absent."""

import contextlib
import re
from collections.abc import Sequence
from enum import Enum
from typing import Any, Literal, Union, get_args, get_origin

import attrs

# LSP requires these, and kwlsp can do without them.
_DEFAULTS = {"name": "", "capabilities": {}}


class MalformedError(ValueError):
    pass


def readable(value: object, kind: Any) -> Any:
    """Return the JSON `value` without the parts that do not fit `kind`, one of lsprotocol's types."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin is Union:
        for alternative in arguments:
            with contextlib.suppress(MalformedError):
                return readable(value, alternative)
    elif origin is Sequence:
        if isinstance(value, list):
            return _readable_items(value, arguments[0])
    elif origin is Literal:
        if value in arguments:
            return value
    elif attrs.has(kind):
        if isinstance(value, dict):
            return _readable_fields(value, kind)
    elif isinstance(kind, type) and issubclass(kind, Enum):
        return readable(value, type(next(iter(kind)).value))
    elif type(value) is kind:
        return value
    raise MalformedError


def _readable_items(items: list[object], kind: Any) -> list[object]:
    kept = []
    for item in items:
        with contextlib.suppress(MalformedError):
            kept.append(readable(item, kind))
    return kept


def _readable_fields(fields: dict[str, object], kind: type[attrs.AttrsInstance]) -> dict[str, object]:
    kept = {}
    for field in attrs.fields(kind):
        key = re.sub("_(.?)", lambda match: match[1].upper(), field.name)
        try:
            value = readable(fields[key], field.type)
            if field.validator:  # It knows the range of a number.
                field.validator(None, field, value)
            kept[key] = value
        except (KeyError, TypeError, ValueError):
            if key in _DEFAULTS:
                kept[key] = _DEFAULTS[key]
            elif field.default is attrs.NOTHING:
                raise MalformedError from None
    return kept
