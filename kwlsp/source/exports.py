"""The names that a file offers without declaring them: renamed exports, and what macro calls introduce."""

from kwlsp.base.text import Span


class ExportReader:
    """Reads the text of one file. It is asked only about names that the file neither declares nor imports."""

    def __init__(self, string: str) -> None:
        self.string = string

    def local_name(self, exported: str) -> str | None:
        """What the file itself calls a name that it exports under another."""
        return None

    def full_name(self, name: str) -> tuple[str, ...]:
        """The qualified name that a plain one stands for in this file, as after `using a::name`."""
        return (name,)

    def introduction(self, name: str) -> Span | None:
        """Where a name is created without a declaration, such as by a macro call."""
        return None

    def name_starts(self) -> tuple[str, ...]:
        """Every name that `introduction` finds starts with one of these. It spares reading a header for each name."""
        return ()

    def macro_calls(self, after_head: int) -> list[Span]:
        """The names of the macros that stand for members, in the body of a type or of a macro that starts there."""
        return []

    def macro_field(self, after_head: int, name: str) -> tuple[Span, Span] | None:
        """The name and the head of a field that the body of a macro declares."""
        return None
