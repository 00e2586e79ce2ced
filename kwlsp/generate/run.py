"""One run of the generator, from the files of a workspace to a report."""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial

from kwlsp.base import paths
from kwlsp.book.pages import DOCS_SUFFIX, KEYWORDS_SUFFIX, page_kind, page_stem
from kwlsp.generate.book import LETTERS, Book
from kwlsp.generate.existing import Existing, Memo
from kwlsp.generate.folder_pages import folder_pages
from kwlsp.generate.graph import neighbours
from kwlsp.generate.outline import Outline, read_outlines
from kwlsp.generate.subjects import find_subjects
from kwlsp.generate.updating import Outcome, Rules, Task, Update, Updated, remove, update, update_subjects
from kwlsp.index.cache import code_checksum
from kwlsp.index.indexer import Progress
from kwlsp.index.pool import Pool
from kwlsp.markdown.markup import counted
from kwlsp.vfs.files import digest
from kwlsp.vfs.tree import in_skipped
from kwlsp.vfs.writing import exclusive
from kwlsp.workspace.workspace import Workspace

_SUFFIXES = (DOCS_SUFFIX, KEYWORDS_SUFFIX)
_BATCH = 64
_FEW = 200  # subjects whose pages are written sooner than workers start


class RefusedError(Exception):
    """Nothing was written. The message says why, and what to do."""


@dataclass
class Report:
    """When only checking, `written` and `removed` are what would be."""

    subjects: int
    skipped: dict[str, str]  # the files without pages, and why
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # the pages that are not as they should be, and why

    def outcome(self, check: bool = False) -> str:
        labels = ("to write", "to remove", "kept") if check else ("written", "removed", "kept")
        counts = zip(map(len, (self.written, self.removed, self.kept)), labels, strict=True)
        changes = ", ".join(f"{counted(count, 'page')} {label}" for count, label in counts if count)
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        return f"{changes or 'up to date'} ({counted(self.subjects, 'file')}{skipped})"


def generate(workspace: Workspace, book: Book, rules: Rules, only: Collection[str] = ()) -> Report:
    """Write or refresh a book. `only` limits that to some files, folders or pages, and the indexes that list them."""
    if rules.check:
        return _generate(workspace, book, rules, only)
    with exclusive(workspace.top, workspace.index.listener.problem):
        workspace.new_revision()  # Another run may have written while this one waited.
        return _generate(workspace, book, rules, only)


def _generate(workspace: Workspace, book: Book, rules: Rules, only: Collection[str]) -> Report:
    _check_place(workspace, book)
    existing = Existing(workspace, book)
    if not rules.force and existing.is_another_generators():
        raise RefusedError(
            f"{workspace.relative(book.folder)} holds another generator's book; "
            "write beside it with `--out DIR`, or replace it with `--force`"
        )
    chosen = _choice(book, only)
    outlines, skipped = _subjects(workspace, book, existing, chosen)
    report = Report(sum(chosen(book.page(path, DOCS_SUFFIX)) for path in outlines), skipped)
    if not rules.check:
        existing.clean_up()

    memo = Memo(workspace, book)
    setting = digest(repr((book, code_checksum())))
    unlisted = sorted(path for path in workspace.index.tree.files("") if not paths.within(path, book.folder))
    inputs = digest(repr((setting, unlisted, [(path, each.checksum) for path, each in outlines.items()])))
    if _whole(inputs, existing) in memo:
        return report

    indexes = folder_pages(book, outlines.values())
    wanted = {book.page(path, suffix) for path in outlines for suffix in _SUFFIXES} | indexes.keys()
    obsolete = existing.obsolete(wanted)
    # Removals come first: where the disk ignores case, a renamed file's new page has the old one's name.
    updates = [remove(existing.files, book, rules, page) for page in obsolete if chosen(page)]
    if twins := existing.twins(wanted, [each.page for each in updates if each.outcome is Outcome.REMOVED]):
        book = book._replace(twins=twins)
        indexes = folder_pages(book, outlines.values())

    around = neighbours(workspace, outlines)
    causes = {path: digest(repr((setting, twins, each.checksum, around[path]))) for path, each in outlines.items()}

    def key(path: str) -> int:
        return hash((causes[path], *(existing.fingerprints.get(book.page(path, suffix), 0) for suffix in _SUFFIXES)))

    stale = [path for path in outlines if key(path) not in memo]
    tasks = [Task(outlines[path], around[path], chosen(book.page(path, DOCS_SUFFIX))) for path in stale]
    done = list(_run(workspace, existing, book, rules, tasks))
    updates += (page for each in done for page in each.pages)
    missing = {each.subject: each.missing for each in done}
    existing.files.new_revision()
    for page, text in indexes.items():
        if chosen(page) or page not in existing.fingerprints:  # others link to it
            updates.append(update(existing.files, book, rules, page, text(missing)))

    settled = (Outcome.CURRENT,) if rules.check else (Outcome.CURRENT, Outcome.WRITTEN, Outcome.REMOVED)
    unsettled = {each.subject for each in done if any(page.outcome not in settled for page in each.pages)}
    if not rules.check:
        existing.take_in(updates)
    complete = not only and all(each.outcome in settled for each in updates)
    memo.replace([key(path) for path in outlines if path not in unsettled] + [_whole(inputs, existing)] * complete)
    return _filled(report, updates)


def _check_place(workspace: Workspace, book: Book) -> None:
    shown, real = workspace.relative(book.folder), paths.real(book.folder)
    problem = None
    if paths.within(paths.real(book.root), real):
        problem = "holds the sources themselves"
    elif os.path.lexists(book.folder) and not os.path.isdir(book.folder):
        problem = "is not a folder"
    elif workspace.files.inside(book.folder) and real != paths.join(paths.real(book.root), shown):
        problem = "is behind a symbolic link, where the pages' links would be wrong"
    elif in_skipped(book.folder, book.root):
        problem = "is in a folder that kwlsp never reads"
    if problem:
        raise RefusedError(f"{shown} {problem}; give the book another folder with `--out DIR`")


def _choice(book: Book, only: Collection[str]) -> Callable[[str], bool]:
    """Whether a page is asked for."""
    places, indexes = set(), set()  # in the book: a subject's stem, or a folder
    for path in only:
        if not (paths.within(path, book.folder) and page_kind(path)):
            places.add(paths.join(book.folder, book.name(path)))
        elif stem := page_stem(path):
            places.add(stem)
        else:
            indexes.add(path)
    above = {folder for place in places for folder in paths.ancestors(place, book.folder)}

    def chosen(page: str) -> bool:
        if not only or page in indexes or not places.isdisjoint(paths.ancestors(page, book.folder)):
            return True
        if stem := page_stem(page):
            return stem in places
        return paths.parent(page) in above or (bool(places) and paths.within(page, f"{book.folder}/{LETTERS}"))

    return chosen


def _subjects(
    workspace: Workspace, book: Book, existing: Existing, chosen: Callable[[str], bool]
) -> tuple[dict[str, Outline], dict[str, str]]:
    """The files that are asked for or have their pages already, and those that are asked for in vain."""
    found, skipped = find_subjects(workspace, book)
    pages = {path: [book.page(path, suffix) for suffix in _SUFFIXES] for path in found}
    found = [
        path for path in found if chosen(pages[path][0]) or all(page in existing.fingerprints for page in pages[path])
    ]
    read = read_outlines(workspace, found)
    outlines = [read.get(path) or Outline(path, "reading it failed or hung") for path in found]
    skipped |= {outline.path: outline.skipped for outline in outlines if outline.skipped}
    return (
        {outline.path: outline for outline in outlines if not outline.skipped},
        {path: why for path, why in sorted(skipped.items()) if chosen(book.page(path, DOCS_SUFFIX))},
    )


def _run(workspace: Workspace, existing: Existing, book: Book, rules: Rules, tasks: list[Task]) -> Iterator[Updated]:
    job, count = partial(update_subjects, existing.files.boundary, book, rules), 0
    batches = [tasks[at : at + _BATCH] for at in range(0, len(tasks), _BATCH)]
    with Pool() as pool:
        for batch, updated, failed in pool.run(job, batches, parallel=len(tasks) > _FEW):
            yield from updated
            for path in (task.outline.path for task in failed):
                yield Updated(path, [Update(book.page(path, DOCS_SUFFIX), Outcome.KEPT, "writing it failed")], set())
            count += len(batch)
            workspace.index.listener.progress(Progress("pages", count, len(tasks)))


def _whole(inputs: int, existing: Existing) -> int:
    return digest(repr((inputs, sorted(existing.fingerprints.items()))))


def _filled(report: Report, updates: list[Update]) -> Report:
    for page, outcome, why, _ in sorted(updates, key=lambda each: each.page):
        if outcome is Outcome.KEPT:
            report.kept[page] = why
        elif outcome in (Outcome.WRITTEN, Outcome.REMOVED):
            (report.written if outcome is Outcome.WRITTEN else report.removed).append(page)
    return report
