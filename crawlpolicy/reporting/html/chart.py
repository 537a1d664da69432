"""Progress over time, as coordinates for an SVG."""

import math
from itertools import pairwise
from typing import NamedTuple

from crawlpolicy.store.reader import JobReader

_POINTS = 150
_COUNT_STEPS: list[int] = [factor * 10**power for power in range(10) for factor in (1, 2, 5)]
_TIME_UNITS = {"d": 86400, "h": 3600, "min": 60, "s": 1}
_TIME_STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600]
_TIME_STEPS += [43200, *(days * 86400 for days in _COUNT_STEPS)]


class Point(NamedTuple):
    """The counts at one moment."""

    seconds: float
    pages: int
    items: int
    queued: int


class Chart:
    """Positions are percentages, from the left and from the top."""

    def __init__(self, points: list[Point]) -> None:
        self.points = points
        self._span = max(points[-1].seconds, _TIME_STEPS[0])
        highest = max(1, *(max(point[1:]) for point in points))
        self._step = next(step for step in _COUNT_STEPS if highest / step <= 5)
        self._top = math.ceil(highest / self._step) * self._step

    def line(self, series: str) -> str:
        return " ".join(
            f"{self._x(point.seconds)},{self._y(getattr(point, series))}" for point in self.points
        )

    def count_ticks(self) -> list[tuple[float, int]]:
        return [(self._y(count), count) for count in range(0, self._top + 1, self._step)]

    def time_ticks(self) -> list[tuple[float, str]]:
        step = next(step for step in _TIME_STEPS if self._span / step <= 6)
        unit = next((unit for unit, length in _TIME_UNITS.items() if step >= length), "s")
        times = [number * step for number in range(int(self._span / step) + 1)]
        return [(self._x(time), f"{time / _TIME_UNITS[unit]:g} {unit}") for time in times]

    def columns(self) -> list[tuple[float, float, Point]]:
        """The left edge and the width of the strip that tells each point's figures."""
        return [
            (self._x(before.seconds), self._x(point.seconds - before.seconds), point)
            for before, point in pairwise(self.points)
        ]

    def _x(self, seconds: float) -> float:
        return round(100 * seconds / self._span, 2)

    def _y(self, count: int) -> float:
        return round(100 - 100 * count / self._top, 2)


def progress_chart(reader: JobReader) -> Chart:
    record = reader.record
    samples = [
        (record.started_at, 0, 0, 0),
        *reader.progress(_POINTS),
        (record.active_at, record.counts.pages, record.counts.items, record.counts.pending),
    ]
    return Chart(sorted(Point(max(at - record.started_at, 0), *counts) for at, *counts in samples))
