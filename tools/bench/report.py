"""The table and the chart."""

import math
from typing import NamedTuple


class Row(NamedTuple):
    title: str
    figure: str
    unit: str
    limit: float  # a multiple of the peer's figure if there is one
    peer: str = ""


PEERS = {
    "bare start": ("a bare pygls server's start", "s"),
    "rumdl index": ("rumdl's indexing", "s"),
    "rumdl query": ("rumdl's median symbol query", "ms"),
    "rumdl rest": ("rumdl's memory at rest", "MB"),
    "rumdl peak": ("rumdl's peak memory", "MB"),
    "lychee": ("lychee's check", "s"),
    "marksman index": ("marksman's first answer", "s"),
    "marksman query": ("marksman's median symbol query", "ms"),
    "marksman rest": ("marksman's memory at rest", "MB"),
    "stat floor": ("floor: list every folder and `stat` every file", "s"),
    "names floor": ("floor: list, read the keyword files with one regular expression, store the postings", "s"),
}
ROWS = [
    Row("First definition, empty cache", "first definition", "s", 2, "bare start"),
    Row("Every listed name searchable, empty cache", "listed", "s", 1 / 10, "rumdl index"),
    Row("Every declaration indexed, empty cache", "declared", "s", 1 / 2, "rumdl index"),
    Row("Links indexed too, empty cache", "indexed", "s", 0),
    Row("First symbol answer, warm cache", "warm start", "s", 3, "bare start"),
    Row("Workspace symbol, p95", "symbols", "ms", 1 / 20, "rumdl query"),
    Row("Definition and hover, p95", "names", "ms", 1 / 40, "rumdl query"),
    Row("Definition and hover while indexing, median", "while indexing", "ms", 0.05),
    Row("References, completion, outline, hints: worst p95", "navigation", "ms", 1 / 4, "rumdl query"),
    Row("Folds, links, highlights, rename, move: worst p95", "editing", "ms", 0.1),
    Row("Keystroke to diagnostics, 200 entries, p95", "keystroke", "ms", 0.05),
    Row("Memory at rest", "rest", "MB", 1 / 8, "rumdl rest"),
    Row("Memory at the peak", "peak", "MB", 1 / 3, "rumdl peak"),
    Row("check: links, anchors, fences; empty cache", "check links", "s", 1 / 2, "lychee"),
    Row("check: all ten codes, empty cache", "check all", "s", 1, "lychee"),
    Row("check: warm, after one edit", "check warm", "s", 1 / 10, "lychee"),
    Row("kwlsp symbols, warm", "symbols command", "s", 1),
    Row("Idle, share of a core", "idle", "%", 0.01),
    Row("Index, share of the workspace's size", "index share", "%", 0.25),
    Row("generate", "generate", "s", 60),
    Row("generate: peak memory", "generate peak", "MB", 500),
    Row("generate again", "generate again", "s", 3),
]
CHART = {
    "Ready for symbol search": ("s", {"kwlsp": "declared", "rumdl": "rumdl index", "marksman": "marksman index"}),
    "Symbol query (kwlsp p95, peers median)": (
        "ms",
        {"kwlsp": "symbols", "rumdl": "rumdl query", "marksman": "marksman query"},
    ),
    "Memory at rest": ("MB", {"kwlsp": "rest", "rumdl": "rumdl rest", "marksman": "marksman rest"}),
    "Checking every link, empty cache": ("s", {"kwlsp": "check links", "lychee": "lychee"}),
}


def table(full, tenth):
    lines = ["| | tenth | full | target on the full book | met |", "| --- | --- | --- | --- | --- |"]
    for row in ROWS:
        limit = row.limit * full[row.peer] if row.peer else row.limit
        factor = f"{row.limit:g} ×" if row.limit >= 1 else f"1/{round(1 / row.limit)} of" if row.limit else ""
        target = shown(limit, row.unit) + (f" ({factor} {PEERS[row.peer][0]})" if row.peer else "") if limit else ""
        met = ("yes" if full[row.figure] <= limit else "**no**") if limit else ""
        small = shown(tenth[row.figure], row.unit) if row.figure in tenth else ""
        lines.append(f"| {row.title} | {small} | {shown(full[row.figure], row.unit)} | {target} | {met} |")
    lines += ["", "| peers and floors, on the full book | |", "| --- | --- |"]
    lines += (f"| {title} | {shown(full[key], unit)} |" for key, (title, unit) in PEERS.items() if key in full)
    return "\n".join(lines)


def chart(full):
    parts, y = [], 6
    for title, (unit, keys) in CHART.items():
        values = {name: full[key] for name, key in keys.items() if key in full}
        y += 24
        parts.append(f'<text x="12" y="{y}" font-weight="bold">{title}</text>')
        for name, value in values.items():
            y += 22
            length, colour = math.ceil(440 * value / max(values.values())), "#1f6feb" if name == "kwlsp" else "#afb8c1"
            parts.append(f'<text x="12" y="{y}">{name}</text>')
            parts.append(f'<rect x="96" y="{y - 13}" width="{length}" height="16" fill="{colour}"/>')
            parts.append(f'<text x="{102 + length}" y="{y}">{shown(value, unit)}</text>')
        y += 8
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{y + 8}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


def shown(value, unit):
    value *= {"ms": 1000, "%": 100}.get(unit, 1)
    return f"{value:,.{0 if value >= 100 else 1 if value >= 3 else 2}f}{'' if unit == '%' else ' '}{unit}"
