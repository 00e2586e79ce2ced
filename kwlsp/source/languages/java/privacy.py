"""A Java type is private to its package unless it is `public`."""

from kwlsp.source.model import Declaration
from kwlsp.source.privacy import Privacy


class JavaPrivacy(Privacy):
    def is_private(self, declaration: Declaration) -> bool:
        return "public" not in self.before_name(declaration)
