"""Uses in Python."""

from kwlsp.source.chains import Access
from kwlsp.source.uses import UseReader


class PythonUseReader(UseReader):
    def is_access(self, access: Access) -> bool:
        """In Python `::` is part of a slice."""
        return access.operator != "::" and super().is_access(access)
