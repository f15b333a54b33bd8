"""What a chart shows, whether it is drawn in a terminal or as a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tdtui.drawing.axes import Axis, Range, extent, make_axis
from tdtui.drawing.palette import Ink
from tdtui.worlds.world import Floats


@dataclass(frozen=True, eq=False)
class Series:
    label: str  # an empty one stays out of the legend
    x: Floats
    y: Floats  # nan is a gap
    band: tuple[Floats, Floats] | None = None  # its low and high edges
    dots: bool = False  # faint points, not joined
    ink: Ink | None = None
    thin: bool = False  # a guide to the eye, such as a bound or the exact answer
    heavy: bool = False  # points that matter as much as the lines


@dataclass(frozen=True, eq=False)
class Chart:
    series: Sequence[Series]
    references: Sequence[tuple[str, float]] = ()  # a label and a height for each dashed line
    x_label: str = ""
    y_label: str = ""
    x_range: Range | None = None
    y_range: Range | None = None
    log_x: bool = False
    log_y: bool = False
    legend: bool = True
    bounds: Range = (-math.inf, math.inf)  # what the quantity cannot pass, such as 0 and 1 for a share
    marks: Sequence[tuple[str, float]] = ()  # a label and an x for each moment at which something was changed
    references_from: float = -math.inf  # the x at which the dashed lines begin

    def __post_init__(self) -> None:
        # A mean ± its deviation can reach values that no run can have.
        def clipped(one: Series) -> Series:
            band = one.band and (np.clip(one.band[0], *self.bounds), np.clip(one.band[1], *self.bounds))
            return replace(one, band=band) if band else one

        object.__setattr__(self, "series", list(map(clipped, self.series)))

    def x_axis(self, most_ticks: int) -> Axis:
        columns = [series.x for series in self.series]
        whole = all((x == np.rint(x)).all() for x in columns)
        return make_axis(*extent(columns, self.x_range, self.log_x), most_ticks, self.log_x, whole)

    def y_extent(self) -> Range:
        columns = [column for series in self.series for column in (series.y, *(series.band or ()))]
        return extent([*columns, np.array([height for _, height in self.references])], self.y_range, self.log_y)
