"""A Rust item is private to its module unless it is `pub`."""

from kwlsp.source.model import Declaration
from kwlsp.source.privacy import Privacy


class RustPrivacy(Privacy):
    def is_private(self, declaration: Declaration) -> bool:
        return not any(word.partition("(")[0] == "pub" for word in self.before_name(declaration))
