"""Draws the warm times of `run --json` as an SVG bar chart."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from results import Results

WIDTH, LABELS, BARS, ROW, TOP = 720, 250, 400, 26, 44
OURS, THEIRS = "#2f7d4f", "#9a9a9a"


class Bar(NamedTuple):
    label: str
    milliseconds: float
    colour: str


def _bars(results: Results, peers: Sequence[Sequence[str]]) -> list[Bar]:
    bars = []
    for case, column in results.items():
        bars.append(Bar(f"gpuprove, {case}", float(column["warm (ms)"]), OURS))
        bars += [Bar(f"{name}, {case}", float(ms), THEIRS) for name, at, ms in peers if at == case]
    return bars


def draw(results: Results, peers: Sequence[Sequence[str]]) -> str:
    """Each peer is a name, the case that it follows, and its milliseconds."""
    bars = _bars(results, peers)
    scale = BARS / max(bar.milliseconds for bar in bars)
    device = escape(str(next(iter(results.values()))["device"]))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
        f'height="{TOP + ROW * len(bars) + 8}" font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="12" y="24" font-weight="bold">One warm PLONK proof on {device}</text>',
    ]
    for i, bar in enumerate(bars):
        y, length = TOP + ROW * i, round(bar.milliseconds * scale)
        lines += [
            f'<text x="{LABELS - 8}" y="{y + 14}" text-anchor="end">{escape(bar.label)}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{length}" height="18" fill="{bar.colour}"/>',
            f'<text x="{LABELS + length + 6}" y="{y + 14}">{bar.milliseconds:.0f} ms</text>',
        ]
    return "\n".join([*lines, "</svg>"])
