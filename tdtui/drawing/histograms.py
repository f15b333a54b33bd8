"""How a number is spread over many runs: a histogram for each learner, one above the other on one axis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tdtui.drawing.axes import Range, make_axis
from tdtui.drawing.bars import rising_rows
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import number
from tdtui.drawing.palette import Ink
from tdtui.worlds.world import Floats

TALLEST = 24  # rows, for one histogram


class Histogram(NamedTuple):
    label: str
    shares: Floats  # of the runs, by bin; the first and last are centred on the limits, and take all beyond them
    mean: float
    ink: Ink


def draw_histograms(canvas: Canvas, histograms: Sequence[Histogram], limits: Range, exact: float | None) -> None:
    """Each has its label at the left, and a row beneath it in which ▲ marks its mean."""
    palette, bins = canvas.palette, len(histograms[0].shares)
    margin = min(canvas.width // 4, max(canvas.measure(one.label) for one in histograms) + 1)
    room = canvas.width - margin - 2
    height = min(TALLEST, (canvas.height - 2) // len(histograms) - 1)
    if height < 1 or room < 2:
        return
    width = bins * (room // bins) if room >= bins else room
    bar = max(1, width // bins)
    canvas = canvas.centre(margin + width + 2, len(histograms) * (height + 1) + 2)
    axis = make_axis(*limits, width // 9)

    def column(value: float) -> int:
        return margin + bar // 2 + round(float(np.clip(axis.place(value), 0, 1)) * (width - bar))

    if exact is not None:
        canvas.part(column(exact), 1, 1, canvas.height - 2).fill("┊", palette.muted)
        label = f"true value {number(exact, 3)}"
        canvas.write(max(0, min(canvas.width - len(label), column(exact) - len(label) // 2)), 0, label, palette.muted)
    columns = [by_column(one.shares, width) for one in histograms]
    tallest = max(shares.max() for shares in columns)
    for index, (histogram, shares) in enumerate(zip(histograms, columns, strict=True)):
        top = 1 + index * (height + 1)
        canvas.part(0, 0, margin - 1).write(0, top + height - 1, histogram.label, histogram.ink.strong)
        canvas.put(margin, top + height, "─" * width, palette.faint)
        draw_bars(canvas.part(margin, top, width, height), shares / tallest, histogram.ink)
        x, words = column(histogram.mean), f" mean {number(histogram.mean, 2)} "
        canvas.put(x, top + height, "▲", histogram.ink.strong)
        canvas.write(x + 1 if x + len(words) < canvas.width else x - len(words), top + height, words, histogram.ink)
    for tick, label in zip(axis.ticks, axis.labels, strict=True):
        if tick == limits[1] and any(one.shares[-1] for one in histograms):
            label = f"≥{label}"
        elif tick == limits[0] and any(one.shares[0] for one in histograms):
            label = f"≤{label}"
        canvas.write(max(0, column(tick) - len(label) // 2), canvas.height - 1, label, palette.muted)


def by_column(shares: Floats, width: int) -> Floats:
    """Widen the bins to fill the columns, or pool them if there are too many."""
    if width >= len(shares):
        return np.repeat(shares, width // len(shares))
    return np.bincount(np.rint(np.linspace(0, width - 1, len(shares))).astype(int), shares).astype(float)


def draw_bars(canvas: Canvas, heights: Floats, ink: Ink) -> None:
    """Whatever is behind them shows wherever they do not reach."""
    eighths = [max(1, round(height * 8 * canvas.height)) if height else 0 for height in heights.tolist()]
    for y, row in enumerate(rising_rows(eighths, canvas.height)):
        for x, glyph in enumerate(row):
            if glyph != " ":
                canvas.put(x, y, glyph, ink)
