"""Doc comments in Go."""

from kwlsp.source.docs import DocReader


class GoDocReader(DocReader):
    doc_marker = "(?!)"  # Every comment right above a declaration is its documentation.
    not_documentation = r"//(?:line |extern |export |[a-z0-9]++:[a-z0-9])"  # These are the directives of `go/ast`.
