"""Uses in Rust."""

from kwlsp.source.uses import UseReader


class RustUseReader(UseReader):
    dot_follows_modules = False
