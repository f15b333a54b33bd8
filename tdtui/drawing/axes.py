"""A chart's axes: their ranges, their round ticks, and where a value falls along them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from tdtui.drawing.numbers import exponent
from tdtui.worlds.world import Floats

type Range = tuple[float, float]

LARGEST, SMALLEST = 1e300, 1e-290  # beyond these, the arithmetic of an axis would overflow
FAR = 4  # a value more ranges away than this is placed as if it were no further


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]
    log: bool = False

    def place(self, values: Floats | float) -> Floats:
        """0 at the low end and 1 at the high end. On a log axis, whatever is not above 0 is far below."""
        values = np.clip(values, SMALLEST / 10 if self.log else -LARGEST, LARGEST)
        if self.log:
            return np.asarray((np.log(values) - math.log(self.low)) / (math.log(self.high) - math.log(self.low)))
        span = self.high - self.low
        return np.asarray((np.clip(values, self.low - FAR * span, self.high + FAR * span) - self.low) / span)

    def value_at(self, place: float) -> float:
        if self.log:
            return float(self.low ** (1 - place) * self.high**place)
        return self.low + place * (self.high - self.low)

    @property
    def labels(self) -> list[str]:
        """Short, but never so short that a tick reads as another number."""
        size = max(map(abs, self.ticks), default=0)
        if self.log:
            return [f"{tick:,g}" if 1e-3 <= tick < 1e5 else scientific(tick) for tick in self.ticks]
        if size >= 1e9 or 0 < size < 1e-3:
            return [scientific(tick) for tick in self.ticks]
        unit, suffix = (1e6, "M") if size >= 1e6 else (1e3, "k") if size >= 1e4 else (1, "")
        if suffix and any(tick % (unit / 10) for tick in self.ticks):
            unit, suffix = 1, ""
        scaled = [tick / unit for tick in self.ticks]
        exact = (n for n in range(14) if all(abs(round(tick, n) - tick) <= 1e-13 * abs(tick) for tick in scaled))
        places = next(exact, 14)
        return [f"{tick:,.{places}f}{suffix}" if tick else "0" for tick in scaled]


def scientific(value: float) -> str:
    texts = (exponent(value, digits) for digits in range(17))
    return next(text for text in texts if math.isclose(float(text), value, rel_tol=1e-13)) if value else "0"


def extent(columns: Iterable[Floats], given: Range | None, log: bool) -> Range:
    """The range to show: the given one, or that of the data. It is never empty."""
    low, high = math.inf, -math.inf
    for column in columns if given is None else [np.array(given, dtype=float)]:
        usable = column[np.isfinite(column) & (column > 0)] if log else column[np.isfinite(column)]
        if len(usable):
            low, high = min(low, float(usable.min())), max(high, float(usable.max()))
    if low > high:
        return (1.0, 10.0) if log else (0.0, 1.0)
    low, high = (min(max(end, SMALLEST if log else -LARGEST), LARGEST) for end in (low, high))
    if log:
        return (low / 2, high * 2) if high < low * 1.01 else (low, high)
    if high - low > max(1e-9 * abs(high), SMALLEST):
        return low, high
    margin = abs(high) / 10 if abs(high) > SMALLEST else 1.0
    return low - margin, high + margin


def round_steps(least: float) -> Iterator[float]:
    """1, 2, 5, 10, 20 and so on, from the first that is at least `least`."""
    first = math.floor(math.log10(least))
    steps = (float(f"{digit}e{power}") for power in range(first, first + 4) for digit in (1, 2, 5))
    return (step for step in steps if step >= least * (1 - 1e-9))


def multiples(step: float, low: float, high: float) -> tuple[float, ...]:
    counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    return tuple(float(f"{count * step:.14g}") for count in counts)


def make_axis(low: float, high: float, most: int, log: bool = False, whole: bool = False) -> Axis:
    """An axis with no more than about `most` ticks; `whole` keeps them to whole numbers."""
    most = max(most, 2)
    if not log:
        if whole and 0 < low <= min(1, high / 10):  # a count from 1 reads better on an axis from 0
            low = 0.0
        steps = round_steps(max((high - low) / (most + 1), 1 if whole else 0))
        return Axis(low, high, next(ticks for step in steps if len(ticks := multiples(step, low, high)) <= most))
    first, last = math.log10(low), math.log10(high)
    if last - first < 0.7:
        return Axis(low, high, tuple(tick for tick in make_axis(low, high, most, whole=whole).ticks if tick), log)
    if 3 * (last - first) < most:
        near = (float(f"{digit}e{power}") for power in range(math.floor(first), math.ceil(last) + 1) for digit in "125")
        return Axis(low, high, tuple(tick for tick in near if low <= tick <= high), log)
    powers = make_axis(first - 1e-9, last, most, whole=True).ticks
    return Axis(low, high, tuple(10.0**power for power in powers if power >= first - 1e-9), log)


def axis_on_rows(low: float, high: float, rows: int, least_step: float = 0) -> Axis:
    """The tightest axis whose ticks fall in the middle of evenly spaced rows of text."""
    gaps = range(1, 3) if rows < 5 else range(2, 5) if rows < 20 else range(3, 9)
    fits = []
    for gap in gaps:
        for step in round_steps(max((high - low) / rows * gap, least_step)):
            per_row = step / gap
            bottom, top = math.floor(low / per_row + 0.5), math.ceil(high / per_row - 0.5)
            if top - bottom < rows:
                if low < 0:  # spare rows go where they do not suggest a change of sign
                    bottom -= (rows - 1 - top + bottom) // (1 if high <= 0 else 2)
                ends = (bottom - 0.5) * per_row, (bottom + rows - 0.5) * per_row
                fits.append(Axis(*ends, multiples(step, *ends)))
                break
    if not fits:
        return make_axis(low, high, rows)

    def looseness(axis: Axis) -> tuple[bool, float]:
        return len(axis.ticks) < 2, (axis.high - axis.low) * (1 + 0.3 / max(1, len(axis.ticks)))

    return min(fits, key=looseness)


def bounded_axis(low: float, high: float, rows: int, bounds: Range) -> Axis:
    """The same, unless that would pass a bound or leave a third of the rows empty.

    Then the range runs from the middle of the bottom row to that of the top, with each tick on its nearest row. The top
    row is left spare if a tick would otherwise fall between two rows.
    """
    axis = axis_on_rows(low, high, rows)
    per_row = (axis.high - axis.low) / rows
    inside = bounds[0] - per_row < axis.low and axis.high < bounds[1] + per_row
    if rows < 3 or (inside and axis.high - axis.low <= 1.5 * (high - low)):
        return axis
    ticks, per_row = even_ticks(low, high, rows), (high - low) / (rows - 1)
    if rows >= 6 and worst_offset(ticks, low, per_row) > 0.45:
        fewer, taller = even_ticks(low, high, rows - 1), (high - low) / (rows - 2)
        if worst_offset(fewer, low, taller) < 0.25:
            ticks, per_row = fewer, taller
    return Axis(low - per_row / 2, low + per_row * (rows - 0.5), ticks)


def worst_offset(ticks: tuple[float, ...], low: float, per_row: float) -> float:
    """How far a tick is from the middle of its row, in rows."""
    return max((abs(math.remainder(tick - low, per_row)) / per_row for tick in ticks), default=0)


def even_ticks(low: float, high: float, rows: int) -> tuple[float, ...]:
    per_row = (high - low) / (rows - 1)

    def unevenness(ticks: tuple[float, ...]) -> float:
        gaps = np.diff(np.rint((np.array(ticks) - low) / per_row))
        return float(np.ptp(gaps) / gaps.mean() + 1 / len(ticks)) if len(gaps) else math.inf

    choices = (make_axis(low, high, most).ticks for most in range(2, min(max(rows // 2 + 2, 4), 9)))
    return min(choices, key=unevenness)


def log_axis_on_rows(low: float, high: float, rows: int) -> Axis:
    """The same for powers of ten, where there are enough of them."""
    first, last = math.log10(low), math.log10(high)
    powers = axis_on_rows(first, last, rows, least_step=1)
    if last - first < 3 or max(-powers.low, powers.high) > 300:
        return make_axis(low, high, max(rows // 2 + 1, min(rows, 4)), log=True)
    return Axis(10**powers.low, 10**powers.high, tuple(10.0**power for power in powers.ticks), log=True)
