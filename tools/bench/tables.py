"""Formats figures as Markdown tables: beside peers and floors, or as a comparison of two commits."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from tools.bench.rows import MAIN_ROWS, ROWS, STALL_ROWS, Reference, Row

# A figure has one value for each turn.
Samples = Mapping[str, list[float]]


def figure_tables(books: Mapping[str, Samples]) -> str:
    """Return a column for each book. The peers and floors are those of the last book."""
    last = list(books.values())[-1]

    def cells(row: Row) -> list[str]:
        return [row.title, *(_median_text(samples.get(row.name), row.unit) for samples in books.values())]

    def references(row: Row, shown: Iterable[Reference | None]) -> str:
        measured = [reference for reference in shown if reference and reference.name in last]
        return ", ".join(f"{reference.label} {_median_text(last[reference.name], row.unit)}" for reference in measured)

    def is_measured(row: Row) -> bool:
        return any(row.name in samples for samples in books.values())

    main = [
        [*cells(row), references(row, row.peers), references(row, [row.floor])] for row in MAIN_ROWS if is_measured(row)
    ]
    stalls = [cells(row) for row in STALL_ROWS if is_measured(row)]
    tables = [
        markdown_table(["", *books, "peers", "floor"], main),
        markdown_table(["slowest hover during", *books], stalls),
    ]
    return "\n\n".join(filter(None, tables))


def comparison_table(earlier: Samples, present: Samples) -> str:
    lines = []
    for row in _compared_rows(earlier, present):
        ratios = _turn_ratios(row, earlier, present)
        budget = f"{row.budget:g}" if row.budget else ""
        if _is_over_budget(row, earlier, present):
            budget += " **over**"
        lines.append(
            [
                row.name,
                _median_text(earlier[row.name], row.unit),
                _median_text(present[row.name], row.unit),
                f"{median(ratios):.2f}",
                f"{min(ratios):.2f} to {max(ratios):.2f}",
                budget,
            ]
        )
    return markdown_table(["row", "earlier", "present", "ratio", "in single turns", "budget"], lines)


def is_within_budget(earlier: Samples, present: Samples) -> bool:
    return not any(_is_over_budget(row, earlier, present) for row in _compared_rows(earlier, present))


def markdown_table(header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    if not lines:
        return ""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *lines])


def with_unit(value: float, unit: str) -> str:
    """Format seconds, megabytes or a share, with two or three significant digits."""
    value *= {"ms": 1000, "%": 100}.get(unit, 1)
    if value >= 100:
        number = f"{value:,.0f}"
    elif value >= 3:
        number = f"{value:.1f}"
    else:
        number = f"{value:.2f}"
    return f"{number}%" if unit == "%" else f"{number} {unit}"


def _median_text(values: list[float] | None, unit: str) -> str:
    return with_unit(median(values), unit) if values else ""


def _compared_rows(earlier: Samples, present: Samples) -> list[Row]:
    return [row for row in ROWS if _turn_ratios(row, earlier, present)]


def _turn_ratios(row: Row, earlier: Samples, present: Samples) -> list[float]:
    """A machine's speed drifts, so each figure is divided by the one that was measured next to it."""
    pairs = zip(earlier.get(row.name, []), present.get(row.name, []), strict=False)
    return [new / old for old, new in pairs if old]


def _is_over_budget(row: Row, earlier: Samples, present: Samples) -> bool:
    return row.budget is not None and median(_turn_ratios(row, earlier, present)) > row.budget
