"""A line chart in character cells, with axes, a legend and reference lines."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tdtui.drawing.axes import Axis, bounded_axis, log_axis_on_rows
from tdtui.drawing.braille import dot_at
from tdtui.drawing.canvas import Canvas, Span
from tdtui.drawing.numbers import short, trimmed
from tdtui.drawing.palette import PLAIN, Ink
from tdtui.drawing.plot import Plot
from tdtui.drawing.series import Chart, Series

MARKERS = "●▲■◆○□✕✛"  # they differ in ASCII too
ROOMY = 10  # from this many rows, the x axis and its numbers get a row each
MOST_SOLID = 3  # more lines than this are drawn thin


class Styled(NamedTuple):
    series: Series
    marker: str  # empty if it needs none
    ink: Ink


def draw_chart(canvas: Canvas, chart: Chart, on_click: Callable[[float], object] | None = None) -> None:
    """Fill the canvas. `on_click` is given the x value that was clicked."""
    if canvas.width < 8 or canvas.height < 2:
        return
    floats = [replace(one, x=np.asarray(one.x, float), y=np.asarray(one.y, float)) for one in chart.series]
    chart = replace(chart, series=floats)
    top = draw_legend(canvas, chart)
    rows = canvas.height - top - (2 if canvas.height >= ROOMY else 1)
    low, high = chart.y_extent()
    y_axis = log_axis_on_rows(low, high, rows) if chart.log_y else bounded_axis(low, high, rows, chart.bounds)
    labels = row_labels(y_axis, rows, chart.references)
    left = min(max(map(len, labels.values()), default=0), canvas.width // 2) + 1
    area = canvas.part(left, top, None, rows)
    plot = Plot(area, chart.x_axis(min(area.width // 9 + 1, 8)), y_axis)

    area.fill()
    draw_y_axis(canvas.part(0, top, left, rows), labels)
    draw_x_axis(canvas.part(left - 1, top + rows), plot.x_axis, chart.x_label)
    draw_curves(plot, chart)
    if on_click:
        area.on_click(lambda x, _: on_click(plot.x_axis.value_at((x + 0.5) / area.width)))


def styled(canvas: Canvas, chart: Chart) -> list[Styled]:
    palette, lines = canvas.palette, [series for series in chart.series if not series.dots]
    every = [Styled(series, "", series.ink or palette.faint) for series in chart.series if series.dots]
    compared = sum(not series.thin for series in lines) > 1
    for index, series in enumerate(lines):
        marked = (compared or len(series.x) == 1) and not series.thin
        ink = series.ink or palette.series[index % len(palette.series)]
        every.append(Styled(series, MARKERS[index % len(MARKERS)] if marked else "", ink))
    return every


def swatch(series: Series) -> str:
    if series.dots:
        return "■" if series.heavy else "⋮"
    return "┄" if series.thin else "━"


def legend_entries(canvas: Canvas, chart: Chart) -> list[list[Span]]:
    """Lines come first, each named in its own colour."""
    return [
        [(marker or swatch(series), ink), (f" {series.label}", ink)]
        for series, marker, ink in sorted(styled(canvas, chart), key=lambda one: one.series.dots)
        if series.label
    ]


def draw_legend(canvas: Canvas, chart: Chart) -> int:
    """The y axis's name, then the legend. Returns the number of rows used."""
    most_rows = canvas.height // 4
    entries = legend_entries(canvas, chart) if chart.legend else []
    if chart.y_label:
        entries.insert(0, [(chart.y_label, canvas.palette.muted)])
    rows = canvas.pack(entries, 2)
    if len(rows) > most_rows and chart.y_label:
        rows = canvas.pack(entries[1:], 2)
    if len(rows) > most_rows > 0:  # the last row takes the rest, and ends in …
        rows[most_rows - 1 :] = [[span for row in rows[most_rows - 1 :] for span in (*row, ("  ", PLAIN))]]
    canvas.write_rows(rows[:most_rows])
    return min(len(rows), most_rows)


def row_labels(axis: Axis, rows: int, references: Sequence[tuple[str, float]] = ()) -> dict[int, str]:
    """A dashed line on a tick's row, but not at its height, names the row itself. The highest is the one drawn."""

    def row_of(height: float) -> int:
        return int(dot_at(1 - axis.place(height), rows))

    heights = sorted(height for _, height in references if axis.low <= height <= axis.high)
    dashed, labels = {row_of(height): height for height in heights}, {}
    for tick, label in zip(axis.ticks, axis.labels, strict=True):
        height = dashed.get(row := row_of(tick), tick)
        is_near = abs(axis.place(height) - axis.place(tick)) * rows < 0.15
        labels[row] = label if is_near else trimmed(short(height, 6))
    return labels


def draw_y_axis(canvas: Canvas, labels: dict[int, str]) -> None:
    """The line is in the canvas's last column."""
    line = canvas.width - 1
    canvas.part(line, 0).fill("│", canvas.palette.faint)
    for row, label in labels.items():
        canvas.part(0, 0, line).write(0, row, label.rjust(line), canvas.palette.muted)
        canvas.put(line, row, "┤", canvas.palette.faint)


def draw_x_axis(canvas: Canvas, axis: Axis, name: str) -> None:
    """With one row, the numbers sit in the line itself; with two, below it."""
    palette, below = canvas.palette, canvas.height - 1
    canvas.put(0, 0, "└" + "─" * canvas.width, palette.faint)
    columns = (1 + dot_at(axis.place(np.array(axis.ticks)), canvas.width - 1)).tolist()
    taken: list[tuple[int, int]] = []
    for column, label in zip(columns, axis.labels, strict=True):
        left = max(1 - below, min(column - len(label) // 2, canvas.width - len(label)))
        if not taken or left > taken[-1][1]:
            canvas.put(column, 0, "┬", palette.faint)
            canvas.write(left, below, label, palette.muted)
            taken.append((left, left + len(label)))
    # The name goes in the line, in the last gap between ticks that holds it.
    edges = [0, *(edge for span in taken for edge in span), canvas.width]
    size = canvas.measure(name) + 2
    gaps = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if end - start >= size + 1]
    if name and gaps:
        canvas.write((sum(gaps[-1]) - size + 1) // 2, 0, f" {name} ", palette.muted)
    elif name and below and size < canvas.width:
        canvas.write(canvas.width - size - 1, 0, f" {name} ", palette.muted)


def draw_curves(plot: Plot, chart: Chart) -> None:
    every = styled(plot.canvas, chart)
    lines = [one for one in every if not (one.series.dots or one.series.thin)]
    for series, _, ink in every:
        if series.band:
            plot.band(series.x, *series.band, ink)
    in_view = [(label, y) for label, y in chart.references if abs(plot.y_axis.place(y) - 0.5) <= 0.5 + 1e-9]
    in_view.sort(key=lambda line: -line[1])
    references = [(label, plot.row_of(y)) for label, y in in_view]
    for series, _, ink in every:
        if series.dots:
            plot.curve(series, ink, solid=series.heavy)
    for _, height in in_view:
        plot.dashes(height, chart.references_from)
    for index, (series, _, ink) in enumerate(lines):
        # Without colour, a second line is told from the first by being dotted.
        solid = len(lines) <= MOST_SOLID and (ink.fore is not None or index == 0)
        plot.curve(series, ink, solid, turn=(index, len(lines)))
    for series, _, ink in every:
        if series.thin:
            plot.curve(series, ink)
    marked = [one for one in lines if one.marker]
    for index, (series, marker, ink) in enumerate(marked):
        plot.markers(series, marker, ink, (index + 0.5) / len(marked))
    edges = [-1, *(row for _, row in references), plot.canvas.height]
    for (label, row), above, below in zip(references, edges, edges[2:], strict=False):
        plot.name_reference(label, row, range(min(row, above + 1), max(row + 1, below)))
    plot.name_off_scale()
    for label, x in reversed(chart.marks):  # the latest has first pick of the room for its name
        plot.mark(label, x)
