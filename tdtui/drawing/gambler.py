"""The gambler's problem as the book draws it: value, and stake, against capital."""

import numpy as np

from tdtui.drawing.axes import Range
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.chart import draw_chart
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.series import Chart, Series
from tdtui.drawing.table_view import TableView
from tdtui.solvers import bellman
from tdtui.worlds.world import NONE


def draw_by_capital(canvas: Canvas, shown: TableView, series: list[Series], name: str, ends: Range) -> None:
    state = shown.agent if shown.cursor == NONE else shown.cursor
    marks = [] if state == NONE else [(f"capital {shown.world.states[state]}", float(state))]
    last, pick = len(shown.world.states) - 1, shown.on_pick
    chart = Chart(series, (), "capital", name, (0, last), ends, bounds=ends, marks=marks)
    draw_chart(canvas, chart, (lambda capital: pick(round(capital))) if pick else None)


def draw_capital_values(canvas: Canvas, shown: TableView) -> None:
    world, states = shown.world, np.flatnonzero(shown.world.reachable)
    series = [Series("", states.astype(float), shown.by_state.table[states], ink=canvas.palette.blue)]
    if shown.truth is not None:
        exact = bellman.state_maxima(world, shown.truth) if shown.by_pair else shown.truth
        series.append(Series("exact", states.astype(float), exact[states], ink=PLAIN, thin=True))
    draw_by_capital(canvas, shown, series, "value", (shown.scale.low, shown.scale.high))


def draw_stakes(canvas: Canvas, shown: TableView) -> None:
    """The smallest of the best stakes is the line, as in the book's Figure 4.3. Those that tie with it are dots."""
    world, series = shown.world, []
    stakes = np.array(world.actions, dtype=float)[world.pair_action]
    if shown.greedy is not None:
        marked = shown.greedy & world.reachable[world.pair_state]
        smallest = bellman.first_marked(world, marked)
        capital, tied = world.pair_state.astype(float), marked & ~smallest
        series.append(Series("smallest best", capital[smallest], stakes[smallest], ink=canvas.palette.orange))
        if tied.any():
            series.append(Series("ties", capital[tied], stakes[tied], dots=True, ink=canvas.palette.blue, heavy=True))
    draw_by_capital(canvas, shown, series, "stake", (0, float(stakes.max())))
