"""The geometry of the charts.

Positions across are percentages and heights are pixels, so a chart fits any screen without
shrinking its labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor, log10
from typing import Any, NamedTuple

from sqlalchemy import Row

_MOST_DATE_LABELS = 5
_SHORTEST_TIMELINE_DAYS = 28


class Tick(NamedTuple):
    x: float
    day: date


@dataclass(frozen=True)
class DateAxis:
    first: date
    last: date
    step_days: int = 1

    @property
    def step_width(self) -> float:
        return 100 * self.step_days / ((self.last - self.first).days + self.step_days)

    def left(self, day: date) -> float:
        return round(self.step_width * (day - self.first).days / self.step_days, 3)

    def middle(self, day: date) -> float:
        return round(self.left(day) + self.step_width / 2, 3)

    @property
    def ticks(self) -> list[Tick]:
        """Evenly spread and clear of both ends, where a label would be cut."""
        steps = (self.last - self.first).days // self.step_days + 1
        labels = min(steps, _MOST_DATE_LABELS)
        places = (int(steps * (n + 0.5) / labels) for n in range(labels))
        days = (date.fromordinal(self.first.toordinal() + at * self.step_days) for at in places)
        return [Tick(self.middle(day), day) for day in days]


def week_axis(weeks: Sequence[Row[Any]]) -> DateAxis:
    return DateAxis(weeks[0].week_start, weeks[-1].week_start, step_days=7)


def day_axis(days: Sequence[date]) -> DateAxis:
    last = max(days).toordinal()
    first = max(1, min(min(days).toordinal(), last - _SHORTEST_TIMELINE_DAYS))
    return DateAxis(date.fromordinal(first), max(days))


def round_top(values: Sequence[float | None]) -> int:
    """The top of a value axis: a round number, at or above every value, whose half is whole."""
    half = max([2.0, *(value for value in values if value)]) / 2
    unit: int = 10 ** floor(log10(half))
    return 2 * unit * ceil(half / unit)
