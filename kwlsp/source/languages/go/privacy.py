"""Go exports the names that start with a capital."""

from kwlsp.source.model import Declaration
from kwlsp.source.privacy import Privacy


class GoPrivacy(Privacy):
    def is_private(self, declaration: Declaration) -> bool:
        return not declaration.name[0].isupper()
