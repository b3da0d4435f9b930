"""Charts as positions for SVG. Across is in per cent, so that a chart fits any width and its text keeps its size."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, pairwise
from math import ceil

from portal.reports.metrics import Figure

TOP, BASE = 26, 176
LEFT = 11.0
MOST_LABELS, MOST_VALUES = 5, 14
GRID_LINES = 4


@dataclass(frozen=True)
class Column:
    """`y` is None where there is no value. `said` is for a screen reader, and for a pointer that rests on it."""

    x: float
    width: float
    y: float | None
    label: str
    value: str
    said: str
    url: str

    @property
    def middle(self) -> float:
        return round(self.x + self.width / 2, 2)

    @property
    def bar_width(self) -> float:
        return round(self.width * 0.7, 2)

    @property
    def bar_x(self) -> float:
        return round(self.x + self.width * 0.15, 2)

    @property
    def height(self) -> float:
        return round(BASE - (self.y or BASE), 1)


@dataclass(frozen=True)
class Plot:
    columns: list[Column]
    # Each line's height, and its label.
    grid: list[tuple[float, str]]
    is_line: bool = False
    left, base = LEFT, BASE

    @property
    def segments(self) -> list[tuple[Column, Column]]:
        """A gap stays a gap."""
        return [(one, other) for one, other in pairwise(self.columns) if self.is_line and one.y and other.y]


def count_plot(figures: Mapping[str, Figure]) -> Plot:
    step = _round_step(max(figure.count for figure in figures.values()))
    said = {name: (one.count, f"{one.count:,}" if one.count else "", f"{one.count:,}") for name, one in figures.items()}
    grid = [(_y(step * line, 0, step * GRID_LINES), _short(step * line)) for line in range(GRID_LINES + 1)]
    return Plot(_columns(figures, said, 0, step * GRID_LINES), grid)


def rate_plot(figures: Mapping[str, Figure]) -> Plot:
    """A line, unlike a bar, may start above zero."""
    lowest = min((one.percent for one in figures.values() if one.percent is not None), default=0)
    floor = next(floor for floor in (80, 60, 0) if floor <= lowest)
    said = {
        name: (None, "", "none")
        if one.percent is None
        else (
            one.percent,
            show_percent(one.percent)[:-1],
            f"{show_percent(one.percent)}, {one.count:,} of {one.whole:,}",
        )
        for name, one in figures.items()
    }
    grid = [(_y(level, floor, 100), f"{level}%") for level in range(floor, 101, (100 - floor) // GRID_LINES)]
    return Plot(_columns(figures, said, floor, 100), grid, is_line=True)


def show_percent(percent: float) -> str:
    """Half up. Only all of them is 100%, and only none is 0%."""
    return f"{int(percent) if percent in (0, 100) else min(max(int(percent + 0.5), 1), 99)}%"


def _columns(
    figures: Mapping[str, Figure], said: Mapping[str, tuple[float | None, str, str]], floor: int, ceiling: int
) -> list[Column]:
    """`said` holds each one's value, that value in brief, and in full."""
    width, every = (100 - LEFT) / len(figures), ceil(len(figures) / MOST_LABELS)
    has_room = (
        len(figures) <= MOST_VALUES and len(figures) * max(len(one[1]) for one in said.values()) <= 3 * MOST_VALUES
    )
    return [
        Column(
            x=round(LEFT + place * width, 2),
            width=round(width, 2),
            y=None if value is None else _y(value, floor, ceiling),
            label=name if place % every == (every - 1) // 2 else "",
            value=brief if has_room else "",
            said=f"{name}: {full}",
            url=figures[name].url,
        )
        for place, (name, (value, brief, full)) in enumerate(said.items())
    ]


def _y(value: float, floor: int, ceiling: int) -> float:
    return round(BASE - (BASE - TOP) * (value - floor) / (ceiling - floor), 1)


def _round_step(highest: int) -> int:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 3, 5))
    return int(next(step for step in steps if step * GRID_LINES >= highest))


def _short(number: int) -> str:
    return f"{number / 1000:g}k" if number >= 1000 else str(number)
