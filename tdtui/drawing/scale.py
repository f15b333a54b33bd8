"""From a number to its shade, and the legend that says so."""

from dataclasses import dataclass

from tdtui.drawing.canvas import Line
from tdtui.drawing.numbers import number, round_up
from tdtui.drawing.palette import Palette, Shade
from tdtui.worlds.world import Floats


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ramp: str = "values"  # or "traces", or "signed"

    @classmethod
    def around(cls, values: Floats) -> "Scale":
        """Round ends that hold these values, and zero."""
        low, high = round_up(float(values.min(initial=0))), round_up(float(values.max(initial=0)))
        return cls(low, high) if low < high else cls(-1, 1)

    def __or__(self, other: "Scale") -> "Scale":
        return Scale(min(self.low, other.low), max(self.high, other.high), self.ramp)

    def share(self, value: float) -> float:
        return min(1.0, max(0.0, (value - self.low) / (self.high - self.low)))

    def shades(self, palette: Palette) -> list[Shade]:
        return palette.ramps[self.ramp]

    def shade(self, palette: Palette, value: float) -> Shade:
        shades = self.shades(palette)
        level = round(self.share(value) * (len(shades) - 1))
        # The first faint news of a reward must not look like no news.
        return shades[1 if level == 0 == self.low and value > 0 and self.ramp == "values" else level]

    def beyond(self, value: float) -> bool:
        """So far off the scale that its shade would mislead."""
        margin = (self.high - self.low) / 20
        return not self.low - margin <= value <= self.high + margin

    def legend(self, palette: Palette, cells: int = 12) -> Line:
        shades = self.shades(palette)
        cells = min(cells, len(shades))
        swatches = [shades[round(cell * (len(shades) - 1) / (cells - 1))] for cell in range(cells)]
        return [(f"{number(self.low)} ", palette.muted), *swatches, (f" {number(self.high)}", palette.muted)]
