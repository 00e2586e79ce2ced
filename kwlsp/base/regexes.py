"""Regular expressions that are compiled when they are first used.

The server imports 200 of them at its start, and its first answer needs only a few.
"""

import re
from typing import AnyStr, cast


class _LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Python calls this only for what the object lacks, so the second call of a method goes straight to it."""
        vars(self)[name] = attribute = getattr(re.compile(self.pattern, self._flags), name)
        return attribute


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """This is `re.compile`. Call the result's own methods, since the functions of `re` do not accept it."""
    return cast(re.Pattern[AnyStr], _LazyRegex(pattern, flags))
