"""A line chart in character cells, with axes, a legend and reference lines."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tdtui.drawing.axes import Axis, axis_on_rows, log_axis_on_rows
from tdtui.drawing.braille import dot_at
from tdtui.drawing.canvas import Canvas, Span
from tdtui.drawing.palette import PLAIN, Ink
from tdtui.drawing.plot import Plot
from tdtui.drawing.series import Chart, Series

__all__ = ["Chart", "Series", "draw_chart", "draw_legend"]

MARKERS = "●▲■◆○□✕✛"  # they differ in ASCII too
ROOMY = 10  # from this many rows, the x axis and its numbers get a row each

Look = tuple[Series, str, Ink]  # with its marker, if it needs one


def draw_chart(canvas: Canvas, chart: Chart, on_click: Callable[[float], object] | None = None) -> None:
    """Fill the canvas. `on_click` is given the x value that was clicked."""
    if canvas.width < 8 or canvas.height < 2:
        return
    floats = [replace(one, x=np.asarray(one.x, float), y=np.asarray(one.y, float)) for one in chart.series]
    chart = replace(chart, series=floats)
    top = draw_legend(canvas, chart)
    rows = canvas.height - top - (2 if canvas.height >= ROOMY else 1)
    low, high = chart.y_extent()
    y_axis = (log_axis_on_rows if chart.log_y else axis_on_rows)(low, high, rows)
    y_labels = y_axis.labels
    left = min(max(map(len, y_labels), default=0), canvas.width // 2) + 1
    area = canvas.part(left, top, None, rows)
    plot = Plot(area, chart.x_axis(min(area.width // 9 + 1, 11)), y_axis)

    area.fill()
    for row in range(rows):
        canvas.put(left - 1, top + row, "│", canvas.palette.faint)
    for tick, label in zip(y_axis.ticks, y_labels, strict=True):
        row = top + plot.row_of(tick)
        canvas.part(0, row, left - 1, 1).write(0, 0, label.rjust(left - 1), canvas.palette.muted)
        canvas.put(left - 1, row, "┤", canvas.palette.faint)
    draw_x_axis(canvas.part(left - 1, top + rows), plot.x_axis, chart.x_label)
    draw_curves(plot, chart)
    if on_click:
        area.on_click(lambda x, _: on_click(plot.x_axis.value_at((x + 0.5) / area.width)))


def looks_of(canvas: Canvas, chart: Chart) -> list[Look]:
    palette, lines = canvas.palette, [series for series in chart.series if not series.dots]
    looks = [(series, "", series.ink or palette.faint) for series in chart.series if series.dots]
    for index, series in enumerate(lines):
        marker = MARKERS[index % len(MARKERS)] if len(lines) > 1 or len(series.x) == 1 else ""
        looks.append((series, marker, series.ink or palette.series[index % len(palette.series)]))
    return looks


def draw_legend(canvas: Canvas, chart: Chart) -> int:
    """The y axis's name, then the legend. Returns the number of rows used."""
    most_rows = canvas.height // 4
    entries: list[list[Span]] = [
        [("⋮" if series.dots else marker or "─", ink), (f" {series.label}", PLAIN)]
        for series, marker, ink in sorted(looks_of(canvas, chart), key=lambda look: look[0].dots)
        if chart.legend and series.label
    ]
    if chart.y_label:
        entries.insert(0, [(chart.y_label, canvas.palette.muted)])
    rows = packed(canvas, entries)
    if len(rows) > most_rows and chart.y_label:
        rows = packed(canvas, entries[1:])
    if len(rows) > most_rows > 0:  # the last row takes the rest, and ends in …
        rows[most_rows - 1 :] = [[span for row in rows[most_rows - 1 :] for span in (*row, ("  ", PLAIN))]]
    for y, row in enumerate(rows[:most_rows]):
        canvas.write(0, y, row)
    return min(len(rows), most_rows)


def packed(canvas: Canvas, entries: list[list[Span]]) -> list[list[Span]]:
    rows: list[list[Span]] = []
    for entry in entries:
        if rows and canvas.measure(rows[-1]) + 2 + canvas.measure(entry) <= canvas.width:
            rows[-1] += [("  ", PLAIN), *entry]
        else:
            rows.append(list(entry))
    return rows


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
    looks = looks_of(plot.canvas, chart)
    for series, _, ink in looks:
        if series.band:
            plot.band(series.x, *series.band, ink)
    in_view = [(label, y) for label, y in chart.references if abs(plot.y_axis.place(y) - 0.5) <= 0.5 + 1e-9]
    references = [(label, plot.row_of(y)) for label, y in in_view]
    for series, _, ink in looks:
        if series.dots:
            plot.curve(series, ink)
    for _, row in references:
        plot.dashes(row)
    for series, _, ink in looks:
        if not series.dots:
            plot.curve(series, ink)
    marked = [look for look in looks if look[1]]
    for index, (series, marker, ink) in enumerate(marked):
        plot.markers(series, marker, ink, (index + 0.5) / len(marked))
    for label, row in references:
        plot.name_reference(label, row)
