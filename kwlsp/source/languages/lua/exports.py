"""The locals that a Lua module puts into its table."""

import re

from kwlsp.source.exports import ExportReader


class LuaExportReader(ExportReader):
    def local_name(self, exported: str) -> str | None:
        """Read `{ exported = name }` or `M.exported = name`. The last counts, as a module ends with its table."""
        field = rf"(?:^|[{{,;.])[ \t]*+{re.escape(exported)}\s*+=\s*+(\w++)[ \t]*+(?=[,;}}]|--|$)"
        names: list[str] = re.findall(field, self.string, re.MULTILINE) if exported else []
        return names[-1] if names else None
