"""One run of the generator, from the files of a workspace to a report."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import partial

from kwlsp.base import paths
from kwlsp.base.batching import batched
from kwlsp.base.cancellation import Cancelled
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX
from kwlsp.generate.book import FOLDER_PAGE, Book
from kwlsp.generate.cache import CurrentPages
from kwlsp.generate.checkout import Checkout
from kwlsp.generate.existing import ExistingPages
from kwlsp.generate.folder import RefusedError, check_folder, site_in
from kwlsp.generate.folder_pages import FolderPages
from kwlsp.generate.folders import covered_folders
from kwlsp.generate.graph import ImportGraph
from kwlsp.generate.keyword_indexes import keyword_indexes
from kwlsp.generate.outline import Outline, read_outlines
from kwlsp.generate.packages import find_packages
from kwlsp.generate.report import Report
from kwlsp.generate.selection import Selection
from kwlsp.generate.subjects import find_subjects
from kwlsp.generate.updating import PageStatus, RunOptions, SubjectResult, SubjectTask, Update, Updater, update_subjects
from kwlsp.index.cache import code_checksum
from kwlsp.index.indexer import Progress
from kwlsp.index.pool import Pool
from kwlsp.pages.omissions import UNREAD
from kwlsp.source.languages import language_of
from kwlsp.vfs.disk import digest
from kwlsp.vfs.writing import exclusive, remove_unfinished
from kwlsp.workspace.workspace import Workspace

_SUFFIXES = (DOCS_SUFFIX, KEYWORDS_SUFFIX)
_BATCH = 64  # subjects
_WORTH_WORKERS = 200  # The pages of this many subjects are written before workers would have started.


class ForeignBookError(RefusedError):
    """The folder holds another generator's book, and `RunOptions` gives up none of its pages."""


def generate(workspace: Workspace, book: Book, options: RunOptions, only: Collection[str] = ()) -> Report:
    """Write or refresh a book. `only` limits that to some files, folders or pages, and the indexes that list them."""
    if options.check:
        return _generate(workspace, book, options, only)
    with exclusive(workspace.top, workspace.index.listener.problem):
        workspace.new_revision()  # Another run may have written while this one waited.
        return _generate(workspace, book, options, only)


def _generate(workspace: Workspace, book: Book, options: RunOptions, only: Collection[str]) -> Report:
    check_folder(workspace, book)
    existing = ExistingPages(workspace, book)
    if not (options.force or options.overwrite or options.delete) and existing.is_another_generators():
        raise ForeignBookError(f"{workspace.relative(book.folder)} holds another generator's book")
    book = book._replace(left=existing.left_files())
    is_new = not existing.has_own()
    checkout = Checkout(workspace)
    ignored = checkout.ignoring(options.tracked_only)
    selection = Selection(book, only, existing, checkout.absent())
    listed, skipped = _read_subjects(workspace, checkout, book, existing, selection, ignored)
    count = sum(not outline.skipped and selection.has_subject(outline.path) for outline in listed)
    report = Report(count, skipped, not_checked_out=len(selection.absent), site=site_in(workspace, book.folder))
    if not options.check:
        existing.clean_up()
    try:
        updater = Updater(existing.files, checkout.git, book, options)
        report.add(_update_pages(workspace, updater, selection, existing, listed))
    except Cancelled:  # The workers were ended at once, perhaps in the middle of a page.
        if not options.check:
            remove_unfinished(os.path.join(folder, name) for folder, _, names in os.walk(book.folder) for name in names)
        raise
    if (report.written and not options.check) or options.tracked_only:
        workspace.new_revision()
        ignored = checkout.ignoring()
    ignored_pages = _ignored_pages(workspace, book, existing, ignored)
    # If git ignores the whole book, that is probably on purpose, so only the first run reports it.
    report.ignored = sorted(ignored_pages) if is_new or len(ignored_pages) < len(existing.fingerprints) else []
    if options.tracked_only:
        untracked = _ignored_pages(workspace, book, existing, checkout.ignoring(tracked_only=True))
        report.untracked = sorted(untracked - ignored_pages)
    return report


def _update_pages(
    workspace: Workspace, updater: Updater, selection: Selection, existing: ExistingPages, listed: list[Outline]
) -> list[Update]:
    book, options = updater.book, updater.options
    outlines = {outline.path: outline for outline in listed if not outline.skipped}
    # If no input and no page has changed since a complete run, there is nothing to do. The path of every file is
    # an input, because a file without pages can still change where an import leads.
    current = CurrentPages(workspace, book)
    common_inputs = digest(repr((book, code_checksum())))
    all_files = sorted(path for path in workspace.index.tree.files("") if not paths.within(path, book.folder))
    inputs = digest(repr((common_inputs, all_files, [(outline.path, outline.checksum) for outline in listed])))
    if _book_key(inputs, existing) in current:
        return []

    # Removals come first: where the disk ignores case, a renamed file's new page has the old one's name.
    folders = covered_folders(book.root, listed)
    indexes = keyword_indexes(book, folders)
    wanted = {book.page(path, suffix) for path in outlines for suffix in _SUFFIXES} | indexes.keys()
    wanted.update(book.folder_page(folder, FOLDER_PAGE) for folder in folders)
    updates = [updater.remove(page) for page in existing.obsolete(wanted) if selection.has_page(page)]
    if not options.check:
        updates += existing.respell_folders(wanted)
    removed = [removal.page for removal in updates if removal.status is PageStatus.REMOVED]
    if case_variants := existing.case_variants(wanted, removed):
        book = book._replace(case_variants=case_variants)
        updater = updater._replace(book=book)
        indexes = keyword_indexes(book, folders)

    # A subject's pages are made again only if they, or what they are made from, have changed.
    graph = ImportGraph(workspace, outlines)
    subject_inputs = {
        path: digest(repr((common_inputs, case_variants, outline.checksum, graph.neighbours[path])))
        for path, outline in outlines.items()
    }

    def subject_key(path: str) -> int:
        fingerprints = (existing.fingerprints.get(book.page(path, suffix), 0) for suffix in _SUFFIXES)
        return hash((subject_inputs[path], *fingerprints))

    tasks = [
        SubjectTask(outline, graph.neighbours[path], selection.is_subject_due(outline, book.page(path, DOCS_SUFFIX)))
        for path, outline in outlines.items()
        if subject_key(path) not in current
    ]
    results = list(_run_tasks(workspace, updater, tasks))
    updates += (page for result in results for page in result.pages)

    # The indexes come last, because they link only to the anchors that the docs pages ended up with.
    missing_anchors = {result.subject: result.missing_anchors for result in results}
    existing.files.new_revision()
    is_due = selection.due_indexes(updates)
    updates += (updater.update(page, text(missing_anchors)) for page, text in indexes.items() if is_due(page))
    if not selection.is_everything:
        folders = covered_folders(book.root, [_as_in_book(book, existing, selection, each) for each in listed])
    folder_pages = FolderPages(book, folders, find_packages(workspace, outlines), graph.users)
    for folder in folders:
        if is_due(page := book.folder_page(folder, FOLDER_PAGE)):
            updates.append(updater.update(page, folder_pages.text(folder)))

    if not options.check:
        existing.record(updates)
    still_stale = {result.subject for result in results if not _all_current(result.pages, options)}
    keys = [subject_key(path) for path in outlines if path not in still_stale]
    if selection.is_everything and _all_current(updates, options):
        keys.append(_book_key(inputs, existing))
    current.replace(keys)
    return updates


def _as_in_book(book: Book, existing: ExistingPages, selection: Selection, outline: Outline) -> Outline:
    """A subject that is not selected keeps its keyword file, or its lack of one."""
    if selection.has_subject(outline.path):
        return outline
    return outline._replace(has_entries=book.page(outline.path, KEYWORDS_SUFFIX) in existing.fingerprints)


def _all_current(updates: list[Update], options: RunOptions) -> bool:
    """Whether the pages on disk are now as they should be."""
    done = () if options.check else (PageStatus.WRITTEN, PageStatus.REMOVED)
    return all(page.status is PageStatus.CURRENT or page.status in done for page in updates)


def _ignored_pages(
    workspace: Workspace, book: Book, existing: ExistingPages, ignored: Callable[[str], bool]
) -> set[str]:
    if not (workspace.files.inside(book.folder) and workspace.files.node(f"{workspace.top}/.git")):
        return set()
    return set(filter(ignored, existing.fingerprints))


def _read_subjects(
    workspace: Workspace,
    checkout: Checkout,
    book: Book,
    existing: ExistingPages,
    selection: Selection,
    ignored: Callable[[str], bool],
) -> tuple[list[Outline], dict[str, str]]:
    """Return the outlines of the files that the indexes are to list, and why selected files get no pages."""

    def is_wanted(path: str) -> bool:
        return book.page(path, DOCS_SUFFIX) in existing.fingerprints or selection.has_subject(path)

    def may_be_listed_unread(path: str) -> bool:
        return not language_of(path) and book.folder_page(paths.parent(path), FOLDER_PAGE) in existing.fingerprints

    files, skipped = find_subjects(workspace, book, ignored)
    files = [path for path in files if is_wanted(path) or may_be_listed_unread(path)]
    skipped |= checkout.not_stored_plainly(files)
    files = [path for path in files if path not in skipped]
    parsed = read_outlines(workspace, files, book.include)
    outlines = [parsed.get(path) or Outline(path, "reading it failed or hung") for path in files]
    skipped |= {outline.path: outline.skipped for outline in outlines if outline.skipped}
    listed = [each for each in outlines if each.skipped == UNREAD or (not each.skipped and is_wanted(each.path))]
    return listed, {path: why for path, why in sorted(skipped.items()) if selection.has_subject(path)}


def _run_tasks(workspace: Workspace, updater: Updater, tasks: list[SubjectTask]) -> Iterator[SubjectResult]:
    files, git, book, options = updater
    job = partial(update_subjects, files.boundary, git, book, options)
    count = 0
    batches = list(batched(tasks, _BATCH))
    with Pool() as pool:
        for batch, updated, failed in pool.run(job, batches, parallel=len(tasks) > _WORTH_WORKERS):
            yield from updated
            for path in (task.outline.path for task in failed):
                kept = Update(book.page(path, DOCS_SUFFIX), PageStatus.KEPT, "writing it failed")
                yield SubjectResult(path, [kept], set())
            count += len(batch)
            workspace.index.listener.progress(Progress("pages", count, len(tasks)))


def _book_key(inputs: int, existing: ExistingPages) -> int:
    return digest(repr((inputs, sorted(existing.fingerprints.items()))))
