"""Guesses a target by similarity. Only the editor offers these, as `#start_backtest` is like `#stop_backtest`."""

from collections.abc import Iterable

from kwlsp.base import paths
from kwlsp.book.pages import is_markdown
from kwlsp.diagnostics.links import destination_like, fragment_span, path_span
from kwlsp.diagnostics.model import Change, Finding, Fix, quoted
from kwlsp.diagnostics.page import CheckedPage
from kwlsp.markdown.escape import plain
from kwlsp.markdown.targets import quote_target, split_target

_MOST_GUESSES = 3
_LEAST_SIMILARITY = 70  # percent


def suggestions(page: CheckedPage, finding: Finding) -> list[Fix]:
    reader, path, target = page.reader, finding.target_path, finding.target
    if not path or not target or (finding.fix and finding.fix.safe):
        return []
    span = page.span(finding)
    written, fragment = split_target(target) or ("", "")
    file = reader.files.read(path) if is_markdown(path) else None
    guesses = []
    if finding.code == "broken-link":
        folder, span = paths.parent(path), path_span(page, span)
        names = _similar(paths.name(path), reader.files.listing(folder))
        guesses = [destination_like(page, written, paths.join(folder, name)) for name in names]
    elif finding.code == "broken-anchor" and file:
        span = fragment_span(page, span)
        guesses = [quote_target("", name) for name in _similar(fragment, reader.document(file).anchors)]
    elif finding.code == "missing-section" and file:
        headings = [heading.text for heading in reader.document(file).headings]
        guesses = [plain(name) for name in _similar(target, headings)]
    old = quoted(span.of(page.string))
    return [Fix(f"Change {old} to {quoted(guess)} (a guess)", False, (Change(*span, guess),)) for guess in guesses]


def _similar(word: str, words: Iterable[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    others = sorted(set(words) - {word})
    matches = process.extract(
        word[:200], others, scorer=fuzz.ratio, limit=_MOST_GUESSES, score_cutoff=_LEAST_SIMILARITY
    )
    return [other for other, _score, _index in matches]
