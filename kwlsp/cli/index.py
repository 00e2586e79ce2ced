"""`kwlsp index` refreshes the index, and describes the books in it."""

from argparse import ArgumentParser, Namespace

from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.terminal import paint, print_json
from kwlsp.markdown.markup import counted, size


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help="read every file again")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    with open_workspace(options) as workspace:
        if options.rebuild:
            workspace.index.rebuild()
        sources, declarations, declared = workspace.queries.totals()
        books = [book._replace(root=workspace.relative(book.root)) for book in workspace.queries.books()]
    path = workspace.index.cache.path
    index_bytes = path.stat().st_size if path and path.exists() else 0
    entries = sum(book.entries for book in books)
    if options.format == "json":
        print_json(
            {
                "books": [book._asdict() for book in books],
                "keyword_files": sum(book.keyword_files for book in books),
                "entries": entries,
                "declared_entries": declared,
                "sources": sources,
                "declarations": declarations,
                "index": str(path) if path else None,
                "index_bytes": index_bytes,
            }
        )
        return 0
    for book in books:
        counts = f"{counted(book.keyword_files, 'keyword file')}, {counted(book.entries, 'entry', 'entries')}"
        print(f"{paint(book.root + '/', 'bold')}  {counts}")
    if books:
        print(f"{declared:,} of the entries ({declared / max(entries, 1):.0%}) are declared by their own origin.")
    elif not workspace.index.has_book():  # A book of sources without names has no keyword file either.
        print(f"{workspace.root} has no keyword file (*_kw.md); `kwlsp generate` writes a book.")
    print(f"The index holds {counted(declarations, 'declaration')} in {counted(sources, 'source file')}.")
    print(paint(f"Index: {path} ({size(index_bytes)})" if path else "Index: in memory", "dim"))
    return 0
