"""The steps that measure kwlsp's commands. Each returns its figures by the names in `rows.py`."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tools.bench.installation import Installation
from tools.bench.questions import Questions
from tools.bench.stopwatch import Figures, require

EDITS = 3


def check_links(kwlsp: Installation, questions: Questions) -> Figures:
    run = kwlsp.with_empty_cache().run("check", "--select", "broken-link,broken-anchor,broken-fence")
    return {"check-links": run.seconds}


def check(kwlsp: Installation, questions: Questions) -> Figures:
    """Check with an empty cache, and again after each of some edits to one page, which is then restored."""
    kwlsp = kwlsp.with_empty_cache()
    cold = kwlsp.run("check")
    page = questions.lookup_pages[0][0].page
    original = page.read_bytes()
    warm_times = []
    try:
        for number in range(EDITS):
            missing = f"gone-{number}.md"
            page.write_bytes(original + f"\n[new]({missing})\n".encode())
            warm = kwlsp.run("check")
            require(missing in warm.output, "a warm `kwlsp check` missed the edit")
            warm_times.append(warm.seconds)
    finally:
        page.write_bytes(original)
    require(kwlsp.run("check").output == cold.output, "a warm `kwlsp check` differs from a cold one")
    return {"check-cold": cold.seconds, "check-warm": median(warm_times)}


def symbols(kwlsp: Installation, questions: Questions) -> Figures:
    kwlsp.ensure_index()
    times = []
    for entry in questions.classes[:5]:
        run = kwlsp.run("symbols", entry.name)
        require(entry.name in run.output, f"`kwlsp symbols {entry.name}` did not find it")
        times.append(run.seconds)
    return {"symbols-command": median(times)}


def generate(kwlsp: Installation, questions: Questions) -> Figures:
    with copy_of_sources(kwlsp.root) as sources:
        kwlsp = kwlsp.with_empty_cache(sources)
        first = kwlsp.run("generate")
        written = _change_times(sources)
        require(first.status == 0 and written, f"`kwlsp generate` failed: {first.errors[-300:]}")
        second = kwlsp.run("generate")
        require(_change_times(sources) == written, "a second `kwlsp generate` wrote pages")
        checked = kwlsp.run("check")
        require(checked.status == 0, "the generated book has findings")
    return {
        "generate": first.seconds,
        "generate-memory": first.peak_memory,
        "generate-again": second.seconds,
        "check-generated": checked.seconds,
    }


@contextmanager
def copy_of_sources(book: Path) -> Iterator[Path]:
    """Copy a repository without its `docs/`."""

    def ignored(folder: str, names: list[str]) -> list[str]:
        return ["docs"] if Path(folder) == book else []

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield shutil.copytree(book, Path(scratch, "sources").resolve(), ignore=ignored)


def _change_times(folder: Path) -> dict[Path, int]:
    return {page: page.stat().st_ctime_ns for page in folder.rglob("*.md")}
