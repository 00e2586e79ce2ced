"""Guesses by similarity. They are only ever offered in the editor: `#start_backtest` is like `#stop_backtest`."""

from collections.abc import Iterable

from kwlsp.base import paths
from kwlsp.diagnostics.model import Change, Finding, Fix, Page, quoted
from kwlsp.diagnostics.rules.links import fragment_span, path_span, respelt
from kwlsp.markdown.escape import plain
from kwlsp.markdown.targets import quote_target, split_target
from kwlsp.pages.reader import is_markdown

_OFFERED = 3
_ALIKE = 70  # percent


def suggestions(page: Page, finding: Finding) -> list[Fix]:
    reader, path, target = page.reader, finding.target_path, finding.target
    if not path or not target or (finding.fix and finding.fix.safe):
        return []
    span = page.span(finding)
    written, fragment = split_target(target) or ("", "")
    file = reader.files.read(path) if is_markdown(path) else None
    texts = []
    if finding.code == "broken-link":
        folder, span = paths.parent(path), path_span(page, span)
        names = _similar(paths.name(path), reader.files.listing(folder))
        texts = [respelt(page, written, paths.join(folder, name)) for name in names]
    elif finding.code == "broken-anchor" and file:
        span = fragment_span(page, span)
        texts = [quote_target("", name) for name in _similar(fragment, reader.document(file).anchors)]
    elif finding.code == "missing-section" and file:
        texts = [plain(name) for name in _similar(target, (each.text for each in reader.document(file).headings))]
    return [Fix(f"Change to {quoted(text)} (a guess)", False, (Change(*span, text),)) for text in texts]


def _similar(word: str, words: Iterable[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    others = sorted(set(words) - {word})
    return [
        hit[0] for hit in process.extract(word[:200], others, scorer=fuzz.ratio, limit=_OFFERED, score_cutoff=_ALIKE)
    ]
