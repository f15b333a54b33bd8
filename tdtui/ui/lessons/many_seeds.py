"""The panel that shows a page's many seeds: their mean curves, or how one value is spread over them."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from tdtui.drawing.canvas import Canvas
from tdtui.drawing.chart import draw_chart
from tdtui.drawing.histograms import Histogram, draw_histograms
from tdtui.drawing.numbers import counted, number
from tdtui.drawing.palette import Ink, Palette, learner_inks
from tdtui.drawing.series import Chart, Series
from tdtui.ui.box import Box


def inks_of(palette: Palette, methods: Sequence[str]) -> list[Ink]:
    """A method's second line avoids blue and orange, which on the pages around it stand for other methods."""
    distinct = list(dict.fromkeys(methods))
    own = dict(zip(distinct, learner_inks(palette, distinct), strict=True))
    order = (palette.pink, palette.olive, palette.violet, palette.teal, palette.orange, palette.blue)
    spare = cycle([ink for ink in order if ink not in own.values()] or order)
    return [next(spare) if method in methods[:index] else own[method] for index, method in enumerate(methods)]


def chart_inks(palette: Palette, chart: dict[str, Any]) -> list[Ink]:
    """The scene's own two learners keep the colours that they had in it."""
    return (learner_inks if chart.get("paired") else inks_of)(palette, chart["algos"])


def inks_by_label(palette: Palette, chart: dict[str, Any]) -> dict[str, Ink]:
    labels = [label for label, *_ in chart.get("histograms") or chart["lines"]]
    return dict(zip(labels, chart_inks(palette, chart), strict=True))


def draw_seeds(canvas: Canvas, chart: dict[str, Any]) -> None:
    """`chart` is what `lessons.seeds.chart_of` makes."""
    title = "From the page before" if chart.get("earlier") else "Many seeds"
    box, runs = Box(canvas, [title]), counted(chart["runs"], "run")
    inks, limits = chart_inks(canvas.palette, chart), chart["limits"] and tuple(chart["limits"])
    if "histograms" in chart:
        histograms = [
            Histogram(label, np.array(shares), mean, ink)
            for (label, shares, mean), ink in zip(chart["histograms"], inks, strict=True)
        ]
        draw_histograms(box.padded, histograms, limits, chart["exact"])
        box.caption([f"{chart['measure']}, in {runs}", chart["measure"]], top=True)
        return
    episodes = np.array(chart["episodes"])
    series = [
        Series(label, episodes, np.array(means), ink=ink)
        for (label, means), ink in zip(chart["lines"], inks, strict=True)
    ]
    references = [(f"{label} {number(height, 3)}", height) for label, height in chart["references"]]
    bounds = limits or (-np.inf, np.inf)
    draw_chart(box.padded, Chart(series, references, "episode", y_range=limits, bounds=bounds, marks=chart["marks"]))
    box.caption([f"{chart['measure']}, mean of {runs}", chart["measure"]], top=True)
