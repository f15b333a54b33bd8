"""Curves on axes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from tdtui.drawing.axes import Axis, make_axis
from tdtui.drawing.series import Chart, Series
from tdtui.figures.svg.shapes import (
    FAINT,
    GREY,
    LETTER,
    Box,
    Point,
    backed_text,
    filled,
    minus,
    shortened,
    size_to_fit,
    stroke,
    text,
    text_width,
)
from tdtui.worlds.world import Floats

MOST_POINTS = 4000
MOST_MARKED = 20  # a curve with no more points than this has a marker on each
LEGEND_ROW, LEGEND_GAP = 20, 16  # the height of each row, and the space below them
LEGEND_SAMPLE = 54  # the room for a piece of the line, and the gap after its label
DASHED = 'stroke-dasharray="6 5"'

# Okabe and Ito's colours, which stay apart under colour blindness. The markers do so in black and white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
MARKERS = (
    "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "m0-6l6 10h-12z",
    "m-4.5-4.5h9v9h-9z",
    "m0-6.5l6 6.5l-6 6.5l-6-6.5z",
)


class Plot(NamedTuple):
    """The area inside a pair of axes."""

    box: Box
    x_axis: Axis
    y_axis: Axis

    def across(self, x: Floats | float) -> Floats:
        return self.box.x + self.x_axis.place(x) * self.box.width

    def down(self, y: Floats | float) -> Floats:
        return self.box.bottom - self.y_axis.place(y) * self.box.height

    def axes(self, y_label: str, y_names: Sequence[str] = ()) -> Iterator[str]:
        """The two axes, with the ticks of y only. `y_names` replaces their numbers."""
        box, labels = self.box, y_names or [minus(label) for label in self.y_axis.labels]
        size = size_to_fit(max(labels, key=len, default=""), 44, 15)
        for tick, label in zip(self.y_axis.ticks, labels, strict=True):
            yield stroke(f"M{box.x:.1f} {self.down(tick):.1f}H{box.right:.1f}", FAINT)
            yield text(box.x - 8, float(self.down(tick)) + 5, label, size, "end")
        yield stroke(f"M{box.x:.1f} {box.y:.1f}V{box.bottom:.1f}H{box.right:.1f}", GREY)
        yield text(
            box.x - 56, box.centre[1], y_label, size_to_fit(y_label, box.height + 30, 17), fill="black", turn=-90
        )

    def x_tick(self, x: float, label: str) -> str:
        place, bottom = float(self.across(x)), self.box.bottom
        return stroke(f"M{place:.1f} {bottom:.1f}v6", GREY) + text(place, bottom + 23, label)


def plot_area(box: Box) -> Box:
    """What is left after room for the ticks and the labels."""
    return box.inset(left=70, top=6, right=14, bottom=50)


def padded_axis(chart: Chart, most_ticks: int) -> Axis:
    """The y axis, with a little room beyond the data, but no tick where the quantity cannot be."""
    low, high = chart.y_extent()
    if not chart.y_range:
        margin = (high - low) / 30
        low, high = (low / 1.1, high * 1.1) if chart.log_y else (low - margin, high + margin)
    axis = make_axis(low, high, most_ticks, chart.log_y)
    ticks = tuple(tick for tick in axis.ticks if chart.bounds[0] <= tick <= chart.bounds[1])
    return Axis(axis.low, axis.high, ticks, axis.log)


def draw_charts(charts: Sequence[Chart], box: Box) -> Iterator[str]:
    """Side by side, under the legend of the first."""
    if any(series.label for series in charts[0].series):
        parts, height = legend(charts[0].series, box)
        yield from parts
        box = box.inset(top=height)
    for chart, part in zip(charts, box.tiles(1, len(charts), 8), strict=True):
        yield from draw_chart(chart, plot_area(part))


def colour_of(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int, x: float, y: float) -> str:
    colour = colour_of(index)
    fill = "white" if index // len(MARKERS) % 2 else colour
    return f'<path d="M{x:.1f} {y:.1f}{MARKERS[index % len(MARKERS)]}" fill="{fill}" stroke="{colour}"/>'


def legend(every: Sequence[Series], box: Box) -> tuple[list[str], float]:
    """Its parts, at the top of the box, and their height. Entries go on to another row before they get too small."""
    labels = "".join(series.label for series in every)
    size = max(12, size_to_fit(labels, box.width - LEGEND_SAMPLE * len(every), 15))
    parts, x, row = [], box.x, 0
    for index, series in enumerate(every):
        label = shortened(series.label, int((box.width - LEGEND_SAMPLE) / (LETTER * size)))
        width = LEGEND_SAMPLE + text_width(label, size)
        if x + width > box.right + 1:
            x, row = box.x, row + 1
        y = box.y + 17 + LEGEND_ROW * row
        parts.append(stroke(f"M{x:.1f} {y:.1f}h26", colour_of(index), 2.2) + marker(index, x + 13, y))
        parts.append(text(x + 32, y + 5, label, size, "start", "black"))
        x += width
    return parts, LEGEND_ROW * (row + 1) + LEGEND_GAP


def draw_chart(chart: Chart, box: Box) -> Iterator[str]:
    plot = Plot(box, chart.x_axis(int(box.width) // 70), padded_axis(chart, min(8, max(4, int(box.height) // 28))))
    yield from plot.axes(chart.y_label)
    yield from map(plot.x_tick, plot.x_axis.ticks, plot.x_axis.labels, strict=True)
    yield text(box.centre[0], box.bottom + 45, chart.x_label, 17, fill="black")
    name = f"plot{box.x:.0f}"
    yield f'<clipPath id="{name}"><path d="{box.inset(left=-8, right=-8).path()}"/></clipPath>'
    yield f'<g clip-path="url(#{name})">'
    for index, series in enumerate(chart.series):
        yield from draw_series(plot, series, index, len(chart.series))
    yield "</g>"
    for label, height in chart.references:
        if box.y <= (level := float(plot.down(height))) <= box.bottom:
            yield stroke(f"M{box.x:.1f} {level:.1f}H{box.right:.1f}", GREY, 1.3, DASHED)
            yield backed_text(clear_place(plot, chart.series, level, text_width(label, 14)), minus(label), 14, GREY)
    for label, x in chart.marks:
        if box.x <= (place := float(plot.across(x))) <= box.right:
            yield stroke(f"M{place:.1f} {box.y:.1f}V{box.bottom:.1f}", GREY, 1, 'stroke-dasharray="2 4"')
            yield text(place - 6, box.y + 14, label, 14, "end")


def clear_place(plot: Plot, every: Sequence[Series], level: float, width: float) -> Point:
    """For the label of a line at this level: the first place along it that hides least of the curves."""
    box = plot.box
    heights = [level - 10, level + 11] if level + 18 < box.bottom else [level - 10]
    middles: list[float] = np.linspace(box.x + 10 + width / 2, box.right - 10 - width / 2, 5).tolist()
    curves = [(plot.across(series.x), plot.down(series.y)) for series in every]

    def hidden(place: Point) -> int:
        columns = place[0] + np.linspace(-width / 2, width / 2, 40)
        return sum(int((abs(np.interp(columns, x, y, np.nan, np.nan) - place[1]) < 12).sum()) for x, y in curves)

    return min(product(middles, heights), key=hidden)


def draw_series(plot: Plot, series: Series, index: int, count: int) -> Iterator[str]:
    box, kept = plot.box, thinned(series)
    x, y = plot.across(series.x[kept]), plot.down(series.y[kept])
    inside = (y >= box.y) & (y <= box.bottom)
    if series.band:  # only where the mean is inside: far off the chart, a huge error would reach back into it
        lower, upper = (plot.down(edge[kept])[inside] for edge in series.band)
        edge = line_path(np.r_[x[inside], x[inside][::-1]], np.r_[lower, upper[::-1]])
        yield filled(edge, colour_of(index), 'fill-opacity="0.16"')
    yield stroke(line_path(x, y), colour_of(index), 2.2)
    marked = np.arange(len(x))
    if len(x) > MOST_MARKED:  # eight markers, staggered so that those of different curves do not hide each other
        places = box.x + (np.arange(8) + (index + 0.5) / count) * box.width / 8
        marked = np.searchsorted(x, places).clip(0, len(x) - 1)
    if series.label or len(x) <= MOST_MARKED:
        yield from (marker(index, float(x[point]), float(y[point])) for point in marked if inside[point])


def thinned(series: Series) -> list[int]:
    """Of very many points, the lowest and highest of each stretch. Stretches grow, to suit a log axis too."""
    count = len(series.y)
    if count <= MOST_POINTS:
        return list(range(count))
    edges = np.union1d(np.linspace(0, count, 1000), np.geomspace(1, count, 1000)).round().astype(int)
    stretches = [(first, series.y[first:last]) for first, last in pairwise(edges.tolist()) if last > first]
    return sorted({first + int(point) for first, y in stretches for point in (y.argmin(), y.argmax())})


def line_path(x: Floats, y: Floats) -> str:
    """nan leaves a gap."""
    known = ~np.isnan(y)
    return "".join(f"{'L' if i and known[i - 1] else 'M'}{x[i]:.1f} {y[i]:.1f}" for i in np.flatnonzero(known))
