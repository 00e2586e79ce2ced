"""What a run of the generator did."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kwlsp.base import paths
from kwlsp.generate.updating import PageChange, PageStatus, Update
from kwlsp.markdown.markup import counted


@dataclass
class Report:
    """When a run only checks, `written` and `removed` hold the pages that it would write and remove."""

    subjects: int
    skipped: dict[str, str]  # the files without pages, and why
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # the pages that are not as they should be, and why
    changes: dict[str, PageChange] = field(default_factory=dict)  # by page; filled only with `RunOptions.diff`
    ignored: list[str] = field(default_factory=list)  # the pages that git ignores
    untracked: list[str] = field(default_factory=list)  # with `tracked_only`, the pages to add to git
    not_checked_out: int = 0  # how many of the book's sources and pages a sparse checkout lacks
    site: str | None = None  # the documentation site whose folder holds the book

    def add(self, updates: Iterable[Update]) -> None:
        for update in sorted(updates, key=lambda update: update.page):
            if update.change:
                self.changes[update.page] = update.change
            if update.status is PageStatus.WRITTEN:
                self.written.append(update.page)
            elif update.status is PageStatus.REMOVED:
                self.removed.append(update.page)
            elif update.status is PageStatus.KEPT:
                self.kept[update.page] = update.why

    def ignored_warning(self, root: str) -> str | None:
        if not self.ignored:
            return None
        pages, example = counted(len(self.ignored), "page"), paths.relative(self.ignored[0], root)
        return f"git ignores {pages} of the book, such as {example}, so a clone's book will be incomplete"

    def sparse_warning(self) -> str:
        return (
            f"the checkout lacks {counted(self.not_checked_out, 'file')} of the book or its sources, so the indexes "
            "and the lists of importers wait for a run in a full checkout"
        )

    def outcome(self, check: bool = False) -> str:
        """Sum the run up, as in "3 pages written (2 files, 1 skipped)"."""
        counts = {
            "to write" if check else "written": len(self.written),
            "to remove" if check else "removed": len(self.removed),
            "kept": len(self.kept),
        }
        changes = ", ".join(f"{counted(count, 'page')} {label}" for label, count in counts.items() if count)
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        return f"{changes or 'up to date'} ({counted(self.subjects, 'file')}{skipped})"
