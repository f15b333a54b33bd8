"""The curves as sparklines, for a panel with no room for axes."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tdtui.drawing.bars import draw_sparkline
from tdtui.drawing.canvas import Canvas
from tdtui.drawing.numbers import round_up, short
from tdtui.drawing.palette import Ink
from tdtui.drawing.scale import Scale
from tdtui.ui.panels import curves
from tdtui.ui.panels.charts import return_scale
from tdtui.ui.panels.curves import Curve, Measure
from tdtui.ui.view import View
from tdtui.worlds.world import Floats

LABEL_WIDTH = 20


class Sparkline(NamedTuple):
    label: str
    curve: Curve
    scale: Scale
    ink: Ink


def from_zero(every: Sequence[Curve]) -> Scale:
    return Scale(0, round_up(max(float(curve.values.max(initial=0)) for curve in every)) or 1)


def error_lines(view: View, width: int) -> list[Sparkline]:
    palette, found = view.palette, {peer: error for peer in view.peers if (error := curves.errors(peer, width))}
    scale = from_zero(list(found.values()))
    if view.comparing:
        return [Sparkline(f"{peer.learner + 1} error", found[peer], scale, peer.ink) for peer in found]
    lines = [Sparkline("error", found[view], scale, palette.pink)]
    if bound := curves.contraction(view, found[view]):
        lines.append(Sparkline("γᵏ bound", bound, scale, palette.muted))
    return lines


def episode_lines(view: View, measure: Measure, width: int) -> list[Sparkline]:
    """Of returns or lengths: a lone learner's latest episodes, and each learner's mean."""
    palette, name = view.palette, "return" if measure is Measure.RETURN else "steps"
    means = [curves.means(peer, measure, width) for peer in view.peers]
    scale = return_scale(view) if measure is Measure.RETURN else from_zero(means)
    if view.comparing:
        return [
            Sparkline(f"{index + 1} {name}", mean, scale, view.peers[index].ink) for index, mean in enumerate(means)
        ]
    recent = curves.latest(view, measure, width)
    start = "start value" if np.count_nonzero(view.world.start) == 1 else "mean of starts"
    label = start if view.settings.method.sweeps else name
    lines = [Sparkline(label, recent, recent_scale(recent), palette.teal)]
    if not view.settings.method.sweeps and (window := curves.window(view, measure)) > 1:
        lines.append(Sparkline(f"mean of {short(window, 4)}", means[0], scale, view.ink))
    return lines


def recent_scale(recent: Curve) -> Scale:
    """A fall off the cliff goes to the bottom, and leaves the eight heights to tell −13 from −17."""
    places = np.arange(len(recent.values))
    typical = 2 * abs(float(np.interp(0.75 * places[-1], places, np.sort(recent.values))))  # quicker than `percentile`
    shown = np.maximum(recent.values, -typical) if recent.values.max() < 0 else recent.values
    return Scale.around(shown)


def sparklines_of(view: View, width: int) -> list[Sparkline]:
    lines: list[Sparkline] = []
    for measure in curves.measures_of(view):
        lines += error_lines(view, width) if measure is Measure.ERROR else episode_lines(view, measure, width)
    if not view.comparing:
        changes = curves.latest_changes(view, width)
        lines.append(Sparkline("change", changes, from_zero([changes]), view.palette.violet))
    return lines


def draw_sparklines(canvas: Canvas, view: View) -> None:
    beside = canvas.width >= 2 * LABEL_WIDTH or canvas.height < 4  # each label, and not above its line
    label_width = max(0, min(LABEL_WIDTH, canvas.width - 8)) if beside else canvas.width
    width, most = (canvas.width - label_width - 1, canvas.height) if beside else (canvas.width, canvas.height // 2)
    sparklines = sparklines_of(view, width)[:most]
    pitch = canvas.height // len(sparklines)
    for index, one in enumerate(sparklines):
        row = canvas.part(0, index * pitch, height=pitch)
        label = row.part(0, 0, label_width)
        label.write(0, 0, one.label, canvas.palette.muted)
        episodes, values = one.curve
        label.write_right(0, f" {short(values[-1], 6)}" if len(values) else "")
        line = row.part(label_width + 1, 0) if beside else row.part(0, 1)
        if len(values):  # each fills its row, so that those of a short run line up
            picks = np.linspace(0, len(values) - 1, line.width).round().astype(int)
            episodes, values = episodes[picks], values[picks]
        line.part(0, 0, len(episodes)).on_click(partial(go_to_column, view, episodes))
        draw_sparkline(line, values.tolist(), one.scale, one.ink)


def go_to_column(view: View, episodes: Floats, x: int, y: int) -> None:
    view.go_to_episode(int(episodes[x]))
