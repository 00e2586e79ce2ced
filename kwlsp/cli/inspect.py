"""`kwlsp inspect` shows how one keyword file was read."""

from argparse import ArgumentParser, Namespace

from kwlsp.cli.opening import keyword_file, open_workspace, workspace_arguments
from kwlsp.cli.terminal import complain, paint, print_json
from kwlsp.markdown.markup import counted


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a keyword file")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    with open_workspace(options) as workspace:
        file = keyword_file(workspace, options.file)
        keywords, chain = workspace.keywords(file), workspace.chain(file.path)
        assert keywords
        # An index has no chain.
        related = {role: getattr(chain, role) if chain else None for role in ("subject", "docs_page", "origin")}
        shown = {role: workspace.relative(path) if path else None for role, path in related.items()}
        missing = [role for role, path in related.items() if path and not workspace.files.is_file(path)]
        entries = [(entry.name, entry.kind, file.line_at(entry.span.start) + 1) for entry in keywords.entries]
    if options.format == "json":
        listed = [{"name": name, "kind": kind, "line": line} for name, kind, line in entries]
        print_json({**shown, "missing": missing, "entries": listed})
    else:
        for role, path in shown.items():
            note = paint(" (missing)", "yellow") if role in missing else ""
            print(f"{paint(role.replace('_', ' ').ljust(9), 'bold')}  {paint(path or 'none')}{note}")
        print(paint(counted(len(entries), "entry", "entries"), "bold"))
        width = min(60, max((len(name) for name, _, _ in entries), default=0))
        for name, kind, line in entries:
            print(f"{paint(f'{line:>7}', 'dim')}  {paint(name.ljust(width))}  {paint(kind or '', 'cyan')}".rstrip())
    if not keywords.known:
        complain(f"{options.file} is in no layout that kwlsp knows: it has no list, table or headings of keywords")
    return 0 if keywords.known else 1
