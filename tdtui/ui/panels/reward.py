"""The panel of curves: charts with axes where there is room, and sparklines where there is not."""

from dataclasses import replace
from functools import partial

from tdtui.drawing.canvas import Canvas, Line
from tdtui.drawing.chart import draw_chart, legend_entries
from tdtui.drawing.numbers import short
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.series import Chart
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.pairing import pairing_captions
from tdtui.ui.panels import curves
from tdtui.ui.panels.charts import error_chart, length_chart, return_chart
from tdtui.ui.panels.curves import Measure
from tdtui.ui.panels.sparklines import draw_sparklines
from tdtui.ui.view import View

ROOM_FOR_A_CHART = ((36, 4), (28, 8))
TITLES = {Measure.RETURN: "Reward", Measure.LENGTH: "Episode length", Measure.ERROR: "Error"}
CHARTS = {Measure.RETURN: return_chart, Measure.LENGTH: length_chart, Measure.ERROR: error_chart}


def title(view: View) -> str:
    first = curves.measures_of(view)[0]
    return "Start's value" if first is Measure.RETURN and view.settings.method.sweeps else TITLES[first]


def draw(box: Box, view: View) -> None:
    canvas = box.inner
    draw_captions(box, view)
    if not any(peer.run.step.episodes for peer in view.peers):
        unit = "sweep" if view.settings.method.sweeps else "episode"
        returns = " | ".join(short(peer.run.step.episode_return, 7) for peer in view.peers)
        so_far = [("return so far ", box.palette.muted), (returns, PLAIN)]
        waiting = [(f"Curves begin after the first {unit}.", box.palette.faint)]
        paragraphs(box.padded, *([so_far] if view.run.step.count else []), waiting, centred=True)
    elif any(canvas.width >= width and canvas.height >= height for width, height in ROOM_FOR_A_CHART):
        draw_charts(box, view)
    else:
        draw_sparklines(box.padded, view)


def draw_charts(box: Box, view: View) -> None:
    """The second measure gets a chart only where the first still has plenty of room."""
    canvas, measures = box.inner, curves.measures_of(view)
    if len(measures) > 1 and canvas.height >= 20:
        parts = [canvas.part(0, 0, height=canvas.height * 3 // 5), canvas.part(0, canvas.height * 3 // 5)]
    elif len(measures) > 1 and canvas.width >= 110:
        parts = [canvas.part(0, 0, canvas.width * 3 // 5 - 2), canvas.part(canvas.width * 3 // 5, 0)]
    else:
        parts = [canvas]
    for part, measure in zip(parts, measures, strict=False):
        chart = CHARTS[measure](view, part.width)
        chart = replace(chart, marks=curves.changes(view), references_from=curves.references_from(view))
        if canvas.height < 12 and len(parts) == 1 and box.caption(one_line_legends(canvas, chart), top=True):
            chart = replace(chart, legend=False, y_label="")  # which frees a row of the few there are
        draw_chart(part, chart, partial(go_to_place, view))


def one_line_legends(canvas: Canvas, chart: Chart) -> list[Line]:
    lines = replace(chart, series=[series for series in chart.series if not series.dots])
    named = [span for entry in legend_entries(canvas, lines) for span in (("  ", PLAIN), *entry)]
    return [[(chart.y_label, canvas.palette.muted), *named], named[1:]]


def go_to_place(view: View, episode: float) -> None:
    """A click beyond the present goes forward only as far as the run has been before."""
    reached = max(view.run.step.episodes, view.timeline.history.episode_histories[view.learner].marks[-1].episodes)
    view.go_to_episode(max(0, min(round(episode), reached)))


def draw_captions(box: Box, view: View) -> None:
    palette = box.palette
    controllers = [peer for peer in view.peers if not (peer.settings.predicts or view.world.recording)]
    if controllers:
        routes = " | ".join(curves.greedy_text(peer) for peer in controllers)
        best = None if curves.whose(view) else curves.best_return(controllers[0])  # two maps have no one best
        greedy: Line = [(routes, PLAIN.strong)]
        after: Line = [] if best is None else [(" best ", palette.muted), (short(best, 6), PLAIN)]
        names = ("greedy route ", "greedy ", "")
        if curves.measures_of(view)[0] is Measure.LENGTH:  # or they would be read as lengths too
            names = ("greedy route's return ", "greedy return ", "return ")
        # Room is kept for "loops", or the best return would jump between the borders as the route changes.
        looping = names[1] + " | ".join(curves.LOOPS_TEXT for _ in controllers)
        has_room = box.canvas.measure([(looping, PLAIN), *after]) <= box.room()
        if not (has_room and box.caption([[(name, palette.muted), *greedy, *after] for name in names[:2]])):
            box.caption([[(name, palette.muted), *greedy] for name in names[1:]])
            bests = [] if best is None else [short(best, 6), short(best, 4)]
            box.caption([[("best ", palette.muted), (text, PLAIN)] for text in bests], top=True)
    elif view.settings.method.sweeps and view.settings.gamma == 1:
        box.caption(["no γᵏ bound at γ = 1", "no bound at γ=1"])
    if view.comparing:
        box.caption(pairing_captions(view.world, *(peer.settings for peer in view.peers)), left=True)
