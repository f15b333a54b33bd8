"""The charts of a live run. Compared learners share each chart, and so its scale."""

import math

import numpy as np

from tdtui.drawing.numbers import round_up, short
from tdtui.drawing.scale import Scale
from tdtui.drawing.series import Chart, Series
from tdtui.ui.layout import only_sweeps
from tdtui.ui.panels import curves
from tdtui.ui.panels.curves import Curve, Measure
from tdtui.ui.view import View

ROOM_FOR_DOTS = 44  # columns; on a narrower chart, single episodes only crowd the mean


def episode_range(view: View) -> tuple[float, float]:
    return 0, max(10, round_up(max(peer.run.step.episodes for peer in view.peers)))


def learner_series(view: View, curve: Curve, width: int, name_if_alone: str = "") -> Series:
    """Named by its learner, or by its learner's number where two names would not fit, and by its latest value."""
    name = name_if_alone
    if view.comparing:
        widths = [len(peer.name) + 14 for peer in view.peers]
        is_numbered = not any(peer.shares("values") for peer in view.peers)  # by the titles of other panels
        needed = sum(widths) if is_numbered else max(widths)
        name = view.name if needed <= width else str(view.learner + 1)
    latest = short(curve.values[-1], 6) if len(curve.values) else ""
    return Series(": ".join(filter(None, (name, latest))), *curve, ink=view.ink)


def averaged(view: View, measure: Measure, width: int) -> tuple[list[Series], str]:
    """Each learner's moving mean, over a lone learner's single episodes; and the name of that mean."""
    window = curves.window(view, measure)
    name = f"mean of {window:,}" if window > 1 else ""
    series = [learner_series(peer, curves.means(peer, measure, 2 * width), width, name) for peer in view.peers]
    each = curves.singles(view, measure)
    if not view.comparing and window > 1 and 0 < len(each.values) <= 4 * width and width >= ROOM_FOR_DOTS:
        series.insert(0, Series("each", *each, dots=True))
    return series, f", {name}" if name and view.comparing else ""


def return_scale(view: View) -> Scale:
    """Round ends, shared by every curve of returns. The first episodes' disasters fall off the bottom."""
    means = [curves.means(peer, Measure.RETURN, 32).values for peer in view.peers]
    heights = [height for peer in view.peers for _, height in curves.references(peer)]
    later = np.concatenate([*(mean[len(mean) // 4 :] for mean in means), [0]])
    extremes = [np.sort(later)[len(later) // 10] * 1.25, later.max(), *heights]
    if view.run.step.episodes < 1000:  # noise would otherwise move the ends every few episodes
        noise = view.world.outcomes.noise.max()
        extremes += [-noise, noise / 2]
    if view.run.step.episodes < 100:  # a short mean can be anything that one episode can
        extremes += [view.world.ending_rewards.min(initial=0), view.world.ending_rewards.max(initial=0)]
    return Scale.around(np.array([round_up(float(extreme), (1, 1.5, 2, 3, 5, 7.5, 10)) for extreme in extremes]))


def return_chart(view: View, width: int) -> Chart:
    if only_sweeps(view.timeline):
        series = [learner_series(peer, curves.singles(peer, Measure.RETURN), width) for peer in view.peers]
        name = "value at the start" if np.count_nonzero(view.world.start) == 1 else "mean value of the starts"
        return Chart(series, curves.named_references(view), "sweep", name, episode_range(view))
    (series, mean), scale = averaged(view, Measure.RETURN, width), return_scale(view)
    named, ends = curves.named_references(view), (scale.low, scale.high)
    return Chart(series, named, "episode", f"return{mean}", episode_range(view), ends, bounds=ends)


def length_chart(view: View, width: int) -> Chart:
    """On a log axis, since the first episodes are a hundred times as long as the last."""
    series, mean = averaged(view, Measure.LENGTH, width)
    shortest = curves.shortest_episode(view)
    longest = max(float(one.y.max(initial=1)) for one in series)
    least = shortest or min(float(one.y.min(initial=longest)) for one in series)
    ends = 10.0 ** math.floor(math.log10(least)), round_up(max(longest, 2 * least), (1, 2, 5, 10))
    references = [(f"shortest {shortest}{curves.whose(view)}", shortest)] if shortest else []
    return Chart(series, references, "episode", f"steps{mean}", episode_range(view), ends, log_y=True)


def error_chart(view: View, width: int) -> Chart:
    series, sweeps = [], only_sweeps(view.timeline)
    for peer in view.peers:
        if error := curves.errors(peer, width):
            series.append(learner_series(peer, error, width))
            if not view.comparing and (bound := curves.contraction(peer, error)):
                label = f"γᵏ bound {short(bound.values[-1], 7)}"
                series.append(Series(label, *bound, ink=view.palette.muted, thin=True))
    top = round_up(max(float(one.y.max()) for one in series)) or 1
    names = ("sweep", "largest error") if sweeps else ("episode", "RMS error")
    if sweeps and view.settings.gamma < 1:
        floor = max(top * 1e-12, min(float(one.y[one.y > 0].min(initial=top / 10)) for one in series))
        return Chart(series, (), *names, episode_range(view), (floor, top), log_y=True)
    return Chart(series, (), *names, episode_range(view), (0, top), bounds=(0, math.inf))
