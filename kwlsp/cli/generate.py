"""`kwlsp generate` writes or refreshes a book."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from kwlsp.base import paths
from kwlsp.cli.opening import named_path, open_workspace, workspace_arguments
from kwlsp.cli.terminal import ProgressBar, UsageError, paint, print_json, shown_path
from kwlsp.generate.book import DEFAULT_FOLDER, Book
from kwlsp.generate.report import Report
from kwlsp.generate.run import RefusedError, generate
from kwlsp.generate.updating import EDITED, FOREIGN, Rules
from kwlsp.workspace.workspace import Workspace

_LABELS = {"outlines": "Reading files", "pages": "Writing pages"}
_MAX_PAGES_SHOWN = 20  # of the pages that a run changed


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files, folders or pages (default: all)")
    parser.add_argument("--out", metavar="DIR", help=f"the book's folder (default: {DEFAULT_FOLDER} in the root)")
    parser.add_argument("--no-source", action="store_true", help="leave the copy of the source out of the docs pages")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if the book is outdated")
    parser.add_argument("--force", action="store_true", help="also replace and remove edited pages, and others' pages")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    bar = ProgressBar()
    with open_workspace(options) as workspace:
        workspace.index.listener.progress = lambda progress: bar.update(
            _LABELS[progress.stage], progress.done, progress.total
        )
        book = Book(workspace.root, _folder(workspace, options.out), not options.no_source)
        only = [named_path(workspace, argument) for argument in options.paths]
        if outside := [path for path in only if not paths.within(path, workspace.root)]:
            raise UsageError(f"{shown_path(outside[0])} is outside the root {workspace.root}; give another --root")
        try:
            report = generate(workspace, book, Rules(options.check, options.force), only)
        except RefusedError as refusal:
            raise UsageError(str(refusal)) from refusal
        finally:
            bar.clear()
    if options.format == "json":
        _print_json(workspace, book, report)
    else:
        _print_text(book, report, options.check)
    changed = bool(report.written or report.removed)
    nothing = not (report.subjects or changed or any(paths.within(path, book.folder) for path in only))
    if nothing and options.format == "text":
        print("No file to document: all are ignored, excluded, skipped, or pages of a book.")
    return 1 if report.kept or nothing or (options.check and changed) else 0


def _folder(workspace: Workspace, out: str | None) -> str:
    """A relative `out` starts at the current folder if that is in the root, else at the root."""
    here, real_root = paths.real(os.curdir), paths.real(workspace.root)
    start = paths.relative(here, real_root) if out and paths.within(here, real_root) else ""
    folder = paths.absolute(os.path.join(workspace.root, start, out or DEFAULT_FOLDER))
    if paths.within(folder, real_root):
        folder = paths.join(workspace.root, paths.relative(folder, real_root))
    return workspace.files.spelling(folder, any_case=os.path.lexists(folder)) or folder


def _print_json(workspace: Workspace, book: Book, report: Report) -> None:
    def reasons(by_path: dict[str, str]) -> list[dict[str, str]]:
        return [{"path": workspace.relative(path), "reason": why} for path, why in by_path.items()]

    print_json(
        {
            "book": workspace.relative(book.folder),
            "files": report.subjects,
            "written": [*map(workspace.relative, report.written)],
            "removed": [*map(workspace.relative, report.removed)],
            "kept": reasons(report.kept),
            "skipped": reasons(report.skipped),
        }
    )


def _print_text(book: Book, report: Report, check: bool) -> None:
    def lines(label: str, colour: str, texts: Iterable[str]) -> None:
        for text in texts:
            print(f"{paint(label, colour)} {paint(text)}")

    lines("skipped", "dim", (f"{shown_path(path)}: {why}" for path, why in report.skipped.items()))
    labels = ("outdated", "obsolete") if check else ("wrote", "removed")
    for label, pages in zip(labels, (report.written, report.removed), strict=True):
        lines(label, "yellow" if check else "green", map(shown_path, pages[:_MAX_PAGES_SHOWN]))
        if len(pages) > _MAX_PAGES_SHOWN:
            print(paint(f"... and {len(pages) - _MAX_PAGES_SHOWN:,} more; `--format json` lists them", "dim"))
    lines("kept", "yellow", (f"{shown_path(page)}: {why}" for page, why in report.kept.items()))
    print(paint(f"{shown_path(book.folder)}: {report.outcome(check)}", "bold"))
    if {EDITED, FOREIGN} & set(report.kept.values()):
        print("Move the kept pages away, write the book elsewhere with `--out DIR`, or give them up with `--force`.")
