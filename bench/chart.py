"""Draws results of run.py as bars: chart.py OUT.svg (TITLE WORKLOAD MEASURE RESULTS.json)..."""

import json
import statistics
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

from run import figure

WIDTH, LEFT, LONGEST, ROW = 760, 190, 480, 24
STYLE = "text{font:14px sans-serif;fill:#24292f}.title{font-weight:bold}.tool{text-anchor:end}"


def times(workload: str, measure: str, results: str) -> dict[str, float]:
    rows = json.loads(Path(results).read_text(encoding="utf-8"))
    chosen = [row for row in rows if (row["workload"], row["measure"]) == (workload, measure)]
    return {row["tool"]: statistics.median(row["times"]) for row in chosen if row["tool"] != "fragment"}


def panel(title: str, bars: dict[str, float], top: int) -> Iterator[str]:
    yield f'<text class="title" x="16" y="{top}">{escape(title)}</text>'
    for index, tool in enumerate(sorted(bars, key=bars.__getitem__), 1):
        y, length = top + ROW * index, LONGEST * bars[tool] / max(bars.values())
        color = "#e8890c" if tool == "Prism" else "#aab2bd"
        yield f'<text class="tool" x="{LEFT - 8}" y="{y}">{escape(tool)}</text>'
        yield f'<rect x="{LEFT}" y="{y - 14}" width="{length:.1f}" height="18" fill="{color}"/>'
        yield f'<text x="{LEFT + length + 6:.1f}" y="{y}">{figure(bars[tool])} ms</text>'


def main() -> None:
    if len(sys.argv) < 6 or len(sys.argv) % 4 != 2:
        sys.exit(__doc__)
    shapes, top = list[str](), 30
    for first in range(2, len(sys.argv), 4):
        bars = times(*sys.argv[first + 1 : first + 4])
        shapes += panel(sys.argv[first], bars, top)
        top += ROW * (len(bars) + 2)
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top - ROW}">'
    paper = f'<style>{STYLE}</style><rect width="100%" height="100%" fill="white"/>'
    Path(sys.argv[1]).write_text("\n".join([head, paper, *shapes, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
