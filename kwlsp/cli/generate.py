"""`kwlsp generate` writes or refreshes a book."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections import Counter
from collections.abc import Iterable

from kwlsp.base import paths
from kwlsp.base.errors import UsageError
from kwlsp.base.settings import anchored, require_understood
from kwlsp.cli.opening import open_workspace, workspace_arguments
from kwlsp.cli.patch import print_patch
from kwlsp.cli.terminal import ProgressBar, complain, paint, print_json, shown_path
from kwlsp.generate.book import DEFAULT_FOLDER, Book
from kwlsp.generate.folder import RefusedError, as_on_disk, configured_folder
from kwlsp.generate.report import Report
from kwlsp.generate.run import ForeignBookError, generate
from kwlsp.generate.subjects import INCLUDABLE
from kwlsp.generate.updating import EDITED, FOREIGN, LEAKING, RunOptions
from kwlsp.markdown.markup import counted
from kwlsp.pages.omissions import UNREAD
from kwlsp.results.arguments import named_path
from kwlsp.vfs.git import GitError
from kwlsp.workspace.workspace import Workspace

_LABELS = {"outlines": "Reading files", "pages": "Writing pages"}
_MAX_SHOWN = 20  # of the pages that a run changed, and of the files that it leaves out by default for one reason


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="only these files, folders or pages (default: all)")
    add("--out", metavar="DIR", help=f"the book's folder (default: the setting, else {DEFAULT_FOLDER} in the root)")
    add("--source", action=BooleanOptionalAction, help="embed a copy of the source in each docs page, or leave it out")
    add("--include", action="append", metavar="PATTERN", help="document these files, which are left out by default")
    add("--tracked", action="store_true", help="only files that were added to git; exit with 1 until their pages are")
    add("--check", action="store_true", help="write nothing, and exit with 1 if the book is outdated")
    add("--diff", action="store_true", help="like --check, and print the changes as a patch")
    add("--force", action="store_true", help="also replace and remove edited pages, and others' pages")
    workspace_arguments(parser)


def run(options: Namespace) -> int:
    if options.diff and options.format != "text":
        raise UsageError(f"--diff prints a patch; leave out --format {options.format}")
    rules = RunOptions(
        check=options.check or options.diff, force=options.force, tracked_only=options.tracked, diff=options.diff
    )
    bar = ProgressBar()
    with open_workspace(options) as workspace:
        require_understood(workspace.settings)
        workspace.index.listener.progress = lambda progress: bar.update(
            _LABELS[progress.stage], progress.done, progress.total
        )
        only = [named_path(workspace, argument) for argument in options.paths]
        if outside := [path for path in only if not paths.within(path, workspace.root)]:
            raise UsageError(f"{shown_path(outside[0])} is outside the root {workspace.root}; give another --root")
        try:
            book = _book(workspace, options)
            report = generate(workspace, book, rules, only)
        except ForeignBookError as error:
            raise UsageError(f"{error}; write beside it with `--out DIR`, or replace it with `--force`") from error
        except RefusedError as error:
            raise UsageError(f"{error}; give the book another folder with `--out DIR`") from error
        except GitError as error:
            raise UsageError(f"kwlsp cannot tell which files may be documented: {error}") from error
        finally:
            bar.clear()
    if options.format == "json":
        _print_json(workspace, book, report)
    elif options.diff:
        _print_diff(book, report)
    else:
        _print_text(book, report, rules.check)
    _print_warnings(book, report)
    changed = bool(report.written or report.removed)
    nothing = not (report.subjects or changed or any(paths.within(path, book.folder) for path in only))
    if nothing and options.format == "text" and not options.diff:
        print("No file to document: all are ignored, excluded, skipped, or pages of a book.")
    return 1 if report.kept or report.untracked or nothing or (rules.check and changed) else 0


def _book(workspace: Workspace, options: Namespace) -> Book:
    """A flag wins over its setting."""
    settings = workspace.settings.generate
    folder = _folder(workspace, options.out) if options.out else configured_folder(workspace)
    source = settings.source if options.source is None else options.source
    return Book(workspace.root, folder, source is not False, tuple(map(anchored, options.include or settings.include)))


def _folder(workspace: Workspace, out: str) -> str:
    """A relative `out` starts at the current folder if that is in the root, else at the root."""
    here, real_root = paths.real(os.curdir), paths.real(workspace.root)
    start = paths.relative(here, real_root) if paths.within(here, real_root) else ""
    folder = paths.absolute(os.path.join(start, out), workspace.root)
    if paths.within(folder, real_root):
        folder = paths.join(workspace.root, paths.relative(folder, real_root))
    return as_on_disk(workspace.files, folder)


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


def _print_diff(book: Book, report: Report) -> None:
    for page, change in report.changes.items():
        before, after = (None if data is None else data.decode(errors="surrogateescape") for data in change)
        print_patch(book.name(page), before, after)
    for page, why in report.kept.items():
        complain(f"{shown_path(page)} would be kept: {why}")
    complain(f"{shown_path(book.folder)}: {report.outcome(check=True)}")


def _print_warnings(book: Book, report: Report) -> None:
    if report.site:
        complain(
            f"warning: {shown_path(book.folder)} is {report.site}, whose build will take in the book's pages; "
            "write the book elsewhere with `--out DIR`, or confirm the folder with `out` in the [generate] settings"
        )
    if report.not_checked_out:
        complain(f"warning: {report.sparse_warning()}")
    if report.untracked:
        pages = counted(len(report.untracked), "page")
        complain(f"git does not track {pages} of the book yet; run `git add {shown_path(book.folder)}`")
    if warning := report.ignored_warning(book.root):
        complain(f"warning: {warning} and fail `kwlsp generate --check`; `git check-ignore -v PAGE` names the pattern")


def _print_skipped(skipped: dict[str, str]) -> None:
    counts = Counter[str]()
    for path, why in skipped.items():
        counts[why] += 1
        if why != UNREAD and (why not in INCLUDABLE or counts[why] <= _MAX_SHOWN):
            print(f"{paint('skipped', 'dim')} {paint(f'{shown_path(path)}: {why}')}")
    more = sum(max(0, counts[why] - _MAX_SHOWN) for why in INCLUDABLE if why != UNREAD)
    if more:
        print(paint(f"... and {more:,} more; `--format json` lists them", "dim"))
    if counts[UNREAD]:
        print(paint(f"only listed: {counted(counts[UNREAD], 'file')} of a kind that kwlsp does not read", "dim"))
    if any(counts[why] for why in INCLUDABLE):
        print(paint("`include` under [generate] brings back unread, lock, generated and vendored files.", "dim"))


def _print_text(book: Book, report: Report, check: bool) -> None:
    def lines(label: str, colour: str, texts: Iterable[str]) -> None:
        for text in texts:
            print(f"{paint(label, colour)} {paint(text)}")

    _print_skipped(report.skipped)
    labels = ("outdated", "obsolete") if check else ("wrote", "removed")
    for label, pages in zip(labels, (report.written, report.removed), strict=True):
        lines(label, "yellow" if check else "green", map(shown_path, pages[:_MAX_SHOWN]))
        if len(pages) > _MAX_SHOWN:
            print(paint(f"... and {len(pages) - _MAX_SHOWN:,} more; `--format json` lists them", "dim"))
    lines("kept", "yellow", (f"{shown_path(page)}: {why}" for page, why in report.kept.items()))
    print(paint(f"{shown_path(book.folder)}: {report.outcome(check)}", "bold"))
    if {EDITED, LEAKING, FOREIGN} & set(report.kept.values()):
        print("Move the kept pages away, write the book elsewhere with `--out DIR`, or give them up with `--force`.")
