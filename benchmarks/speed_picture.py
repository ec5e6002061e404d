"""Draws the README's picture of accuracy beside speed."""

from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

OURS, THEIRS = "#1f63b5", "#6b6b6b"


class Point(NamedTuple):
    name: str
    rate: float  # Items a second
    score: float
    is_ours: bool


class Panel(NamedTuple):
    title: str
    rate: str
    score: str
    points: list[Point]


def draw(panels: list[Panel], file: Path) -> None:
    figure = Figure((4.4 * len(panels), 3.1), layout="constrained")
    for plot, panel in zip(figure.subplots(1, len(panels)), panels, strict=True):
        plot.set(xscale="log", xlabel=f"{panel.rate}, log scale", ylabel=panel.score)
        plot.set_title(panel.title, loc="left", weight="bold")
        plot.margins(x=0.35, y=0.3)
        plot.xaxis.set_major_formatter("{x:,.0f}")
        plot.spines[["top", "right"]].set_visible(False)
        plot.grid(color="#e8e8e8")
        # Each side's points lie close together, so only its best is named from above.
        best = {point.is_ours: point for point in sorted(panel.points, key=lambda p: p.score)}
        for point in panel.points:
            colour, place = OURS if point.is_ours else THEIRS, (point.rate, point.score)
            plot.plot(*place, "o", color=colour, markersize=8)
            offset = (0, 9 if point is best[point.is_ours] else -17)
            plot.annotate(
                point.name, place, offset, textcoords="offset points", ha="center", color=colour
            )
    figure.savefig(file, dpi=160)
