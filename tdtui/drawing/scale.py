"""From a number to its shade, and the legend that says so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tdtui.drawing.canvas import Line
from tdtui.drawing.numbers import number, round_up
from tdtui.drawing.palette import Palette, Shade
from tdtui.worlds.world import NONE, Flags, Floats, Ints

LEAST_SHARE = 0.25  # how far up a ramp from zero the least value is, so that a faint reward does not look like none


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ramp: str = "values"  # or "traces", or "signed"

    @classmethod
    def around(cls, values: Floats) -> Scale:
        """Round ends that hold these values, and zero."""
        low, high = round_up(float(values.min(initial=0))), round_up(float(values.max(initial=0)))
        return cls(low, high) if low < high else cls(-1, 1)

    @classmethod
    def tightly_around(cls, values: Floats) -> Scale:
        """Round ends that hold these values, and zero only if it is near."""
        low, high = float(values.min()), float(values.max())
        if high - low <= 1e-9 * abs(high):
            return cls.around(values)
        step = round_up((high - low) / 5, (1, 2, 5, 10))
        low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        return cls(0 if 0 < low <= step else low, high)

    def __or__(self, other: Scale) -> Scale:
        return Scale(min(self.low, other.low), max(self.high, other.high), self.ramp)

    def share(self, value: float) -> float:
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))

    def levels(self, palette: Palette, values: Floats) -> Ints:
        """Each value's place on the ramp; NONE where a ramp from zero has nothing to show."""
        shares = np.fmin(1.0, np.fmax(0.0, (values - self.low) / (self.high - self.low)))
        from_zero = self.low == 0 and self.ramp == "values"
        if from_zero:
            shares = LEAST_SHARE + (1 - LEAST_SHARE) * shares
        levels = np.rint(shares * (len(palette.ramps[self.ramp]) - 1)).astype(np.int64)
        return np.where(from_zero & (values <= 0), NONE, levels)

    def shade_at(self, palette: Palette, level: int) -> Shade:
        if level == NONE and palette.rich:
            return Shade(" ", palette.board.floor(0, 0))
        return palette.ramps[self.ramp][max(0, level)]

    def shades(self, palette: Palette, values: Sequence[float]) -> list[Shade]:
        return [self.shade_at(palette, level) for level in self.levels(palette, np.array(values)).tolist()]

    def shade(self, palette: Palette, value: float) -> Shade:
        return self.shades(palette, [value])[0]

    def beyond(self, values: Floats) -> Flags:
        """Those so far off the scale that their shades would mislead."""
        margin = (self.high - self.low) / 20
        return ~((self.low - margin <= values) & (values <= self.high + margin))

    def legend(self, palette: Palette, cells: int = 12) -> Line:
        last = min(cells, len(palette.ramps[self.ramp])) - 1
        swatches = self.shades(palette, [self.low + (self.high - self.low) * cell / last for cell in range(last + 1)])
        return [(f"{number(self.low)} ", palette.muted), *swatches, (f" {number(self.high)}", palette.muted)]
