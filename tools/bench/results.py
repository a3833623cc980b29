"""Measurements as columns of named figures, printed as a Markdown table or saved as JSON."""

import json
from collections.abc import Mapping
from pathlib import Path

# A figure's name ends in its unit, if it has one: "setup (s)".
Column = dict[str, float | str]
Results = dict[str, Column]

MIB = 2**20


def _cell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int) or value >= 100:
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def _row_names(results: Results) -> list[str]:
    """Every figure's name; one that only some columns have stays behind its predecessor."""
    names: list[str] = []
    for column in results.values():
        position = 0
        for name in column:
            if name not in names:
                names.insert(position, name)
            position = names.index(name) + 1
    return names


def table(results: Results) -> str:
    rows = [["", *results]]
    for name in _row_names(results):
        rows.append([name, *(_cell(column.get(name, "")) for column in results.values())])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])

    def line(row: list[str]) -> str:
        figures = map(str.rjust, row[1:], widths[1:])
        return "| " + " | ".join([row[0].ljust(widths[0]), *figures]) + " |"

    return "\n".join(map(line, rows))


def save(results: Mapping[str, object], path: Path) -> None:
    path.write_text(json.dumps(results, indent=2) + "\n")
