"""Draws kwlsp beside its peers as SVG bar charts."""

import math
from statistics import median

from tools.bench.rows import ROWS
from tools.bench.tables import Samples, with_unit

TITLES = {
    "declarations": "Ready for symbol search",
    "symbols": "Symbol query (kwlsp p95, peers median)",
    "resting-memory": "Memory at rest",
    "check-links": "Checking every link, empty cache",
}
LONGEST_BAR = 440


def chart(samples: Samples) -> str:
    shapes = []
    y = 6
    for row in ROWS:
        if row.name not in TITLES or row.name not in samples:
            continue
        bars = {"kwlsp": median(samples[row.name])}
        bars |= {peer.label: median(samples[peer.name]) for peer in row.peers if peer.name in samples}
        y += 24
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{TITLES[row.name]}</text>')
        for label, value in bars.items():
            y += 22
            length = math.ceil(LONGEST_BAR * value / max(bars.values()))
            colour = "#1f6feb" if label == "kwlsp" else "#afb8c1"
            shapes.append(f'<text x="12" y="{y}">{label}</text>')
            shapes.append(f'<rect x="96" y="{y - 13}" width="{length}" height="16" fill="{colour}"/>')
            shapes.append(f'<text x="{102 + length}" y="{y}">{with_unit(value, row.unit)}</text>')
        y += 8
    attributes = f'xmlns="http://www.w3.org/2000/svg" width="640" height="{y + 8}" font-family="sans-serif"'
    background = '<rect width="100%" height="100%" fill="#fff"/>'
    return "\n".join([f'<svg {attributes} font-size="13">', background, *shapes, "</svg>\n"])
