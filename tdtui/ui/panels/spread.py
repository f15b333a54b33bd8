"""What many seeds did: mean curves with their bands, and the spread of their greedy routes."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from tdtui.drawing.bars import draw_bar
from tdtui.drawing.canvas import Canvas, in_ink
from tdtui.drawing.chart import draw_chart
from tdtui.drawing.numbers import round_up, short
from tdtui.drawing.palette import PLAIN
from tdtui.drawing.scale import Scale
from tdtui.drawing.series import Chart, Series
from tdtui.runs.experiment import Results, Tally
from tdtui.runs.measures import MovingAverage
from tdtui.runs.sweep import Sweep
from tdtui.solvers.truth import is_certain
from tdtui.ui.box import Box, paragraphs
from tdtui.ui.panels import curves
from tdtui.ui.view import View

SMOOTHING = 10  # episodes
LABELS = {"return": "return", "length": "steps", "error": "RMS error"}
SIDE_WIDTH = 24


class Spreads(NamedTuple):
    results: Results
    measure: str
    seeds: int
    episodes: int
    sweep: Sweep | None


def draw_spreads(canvas: Canvas, spreads: Spreads, views: list[View]) -> None:
    results, palette = spreads.results, canvas.palette
    has_side = spreads.sweep is not None or any(view.learns_q for view in views)
    has_side &= canvas.width >= 2 * SIDE_WIDTH + 12
    side = max(SIDE_WIDTH, canvas.width // 5) if has_side else 0
    title = f"Sweep of {spreads.sweep.symbol}" if spreads.sweep else "Many seeds"
    box, beside = Box(canvas.part(0, 0, canvas.width - side), [title]), canvas.part(canvas.width - side, 0)
    done, first = results.runs_done if results.tallies else 0, views[0].settings.seed
    if results.finished and done:
        box.caption([f"seeds {first} to {first + done - 1}", f"{done:,} seeds"], top=True)
    else:
        compiling = ", compiling" if results.activity == "compiling" else ""
        box.caption(in_ink(palette.teal, f"{done:,} of {spreads.seeds:,} seeds{compiling}"), top=True)
    if diverged := sum(tally.diverged for tally in results.tallies):
        box.caption(in_ink(palette.pink.strong, f"{diverged:,} diverged, and are left out"), left=True)
    if results.error or not any(tally.curves for tally in results.tallies):
        said = results.error or ("Every run diverged." if results.finished else "Starting the runs...")
        paragraphs(box.padded, [(said, palette.pink if results.finished else palette.muted)], centred=True)
    elif spreads.sweep:
        draw_chart(box.inner, sweep_chart(spreads, spreads.sweep, views))
        box.caption([f"mean over {spreads.episodes:,} episodes, ± its standard error"])
    else:
        draw_chart(box.inner, seeds_chart(spreads, views))
        box.caption(["the band is ± one run's standard deviation", "band: ± 1 sd"])
    if spreads.sweep and has_side:
        draw_sweep_table(Box(beside, [LABELS[spreads.measure]]), spreads, spreads.sweep, views)
    elif has_side:
        draw_routes(Box(beside, ["Greedy routes"]), results.tallies, views)


def this_run(view: View, spreads: Spreads) -> curves.Curve | None:
    if spreads.measure == "error":
        return curves.errors(view, 400)
    marks = np.array([mark for index, mark in enumerate(view.episode_history.marks) if mark.episodes == index])
    each = np.diff(marks[:, 2 if spreads.measure == "return" else 1])
    return curves.Curve(marks[1:, 0], MovingAverage(SMOOTHING)(each)) if len(each) else None


def seeds_chart(spreads: Spreads, views: list[View]) -> Chart:
    palette, x = views[0].palette, np.arange(1.0, spreads.episodes + 1)
    series, edges = [], [np.zeros(1)]
    for view, tally in zip(views, spreads.results.tallies, strict=True):
        if spread := tally.curves.get(spreads.measure):
            band, ink = (spread.mean - spread.deviation, spread.mean + spread.deviation), view.ink
            series.append(Series(f"{view.name} {short(spread.mean[-1], 6)}", x, spread.mean, band, ink=ink))
            edges += [edge[0 if spreads.measure == "error" else len(edge) // 5 :] for edge in band]
        if view.learner == view.selection.learner and view.run.step.episodes and (own := this_run(view, spreads)):
            series.append(Series("this run", *own, dots=True, ink=palette.muted))
    lines = curves.named_references(views[0]) if spreads.measure == "return" else []
    seen = np.concatenate([*edges, [height for _, height in lines]])
    low = round_up(float(seen.min())) if spreads.measure == "return" else 0
    bounds = bounds_of(spreads.measure, views[0])
    high = min(round_up(max(0.0, float(seen.max()))), max(0.0, bounds[1]))
    low = max(low, bounds[0])
    label = LABELS[spreads.measure] + ("" if spreads.measure == "error" else f", mean of {SMOOTHING}")
    return Chart(series, lines, "episode", label, (0, spreads.episodes), (low, high), bounds=bounds)


def bounds_of(measure: str, view: View) -> tuple[float, float]:
    """What no run can pass."""
    if measure != "return":
        return 0, math.inf
    world, best = view.world, curves.best_return(view) if view.learns_q else None
    low, high = -math.inf, math.inf
    if not (world.outcomes.reward[~world.outcomes.ends].any() or world.outcomes.noise.any()):
        low, high = world.ending_rewards.min(initial=0), world.ending_rewards.max(initial=0)
    same_gamma = len({peer.settings.gamma for peer in view.peers}) == 1
    return low, best if best is not None and same_gamma and is_certain(world) else high


def by_learner(spreads: Spreads, sweep: Sweep) -> list[list[Tally]]:
    tallies, count = spreads.results.tallies, len(sweep.values)
    return [tallies[first : first + count] for first in range(0, len(tallies), count)]


def sweep_chart(spreads: Spreads, sweep: Sweep, views: list[View]) -> Chart:
    x = np.array(sweep.numbers or range(1, len(sweep.values) + 1), dtype=float)
    order, series = np.argsort(x), []
    for view, tallies in zip(views, by_learner(spreads, sweep), strict=True):
        found = [tally.curves.get(spreads.measure) for tally in tallies]
        mean, error = np.array([(one.mean[0], one.stderr[0]) if one else (np.nan, np.nan) for one in found])[order].T
        label = view.name if view.comparing else ""
        series.append(Series(label, x[order], mean, (mean - error, mean + error), ink=view.ink))
    name = sweep.symbol if sweep.numbers else f"{sweep.symbol}, by row of the table"
    return Chart(series, (), name, LABELS[spreads.measure], log_x=bool(x.min() > 0 and x.max() > 30 * x.min()))


def draw_sweep_table(box: Box, spreads: Spreads, sweep: Sweep, views: list[View]) -> None:
    canvas, columns = box.padded, by_learner(spreads, sweep)
    names = canvas.width - 7 * max(1, len(columns))
    for y, value in enumerate(sweep.values[: canvas.height]):
        canvas.part(0, y, names).write(0, 0, value, box.palette.muted)
    for learner, tallies in enumerate(columns):
        means = {y: float(tally.curves[spreads.measure].mean[0]) for y, tally in enumerate(tallies) if tally.curves}
        best = (max if spreads.measure == "return" else min)(means.values(), default=0)
        for y, mean in means.items():
            ink = views[learner].ink
            canvas.part(names + 7 * learner, y, 7).write_right(0, short(mean, 6), ink.lit if mean == best else ink)
    box.caption([f"{len(sweep.values) - canvas.height} more"] if len(sweep.values) > canvas.height else ["best is lit"])


def draw_routes(box: Box, tallies: list[Tally], views: list[View]) -> None:
    """The exact return of each seed's final greedy policy, as shares of the seeds."""
    every = zip(views, tallies, strict=False)
    learners = [(view, tally) for view, tally in every if view.learns_q and tally.greedy_returns]
    box.caption(["share of the seeds"])
    for index, (view, tally) in enumerate(learners):
        height = box.padded.height // len(learners)
        canvas, ink = box.padded.part(0, index * height, height=height), view.ink
        canvas.write(0, 0, view.name, ink.strong)
        for y, (label, count) in enumerate(grouped(tally.greedy_returns, min(12, height - 3)), 1):
            share = count / len(tally.greedy_returns)
            x = canvas.write(0, y, f"{label:>7} ", box.palette.orange if label == "loops" else PLAIN)
            canvas.write(x, y, f"{share:>4.0%} " if share >= 0.005 else " <1% ", box.palette.muted)
            draw_bar(canvas.part(13, y), share, Scale(0, 1), ink)


def grouped(returns: list[float | None], most: int) -> list[tuple[str, int]]:
    """Counts by value, best first; in bands if there are more than `most` values."""
    finite = sorted((value for value in returns if value is not None), reverse=True)
    counts = Counter(short(value, 6) for value in finite)
    if len(counts) > most > 1:
        heights, edges = np.histogram(finite, most)
        counts = Counter[str]()
        for height, edge in zip(heights[::-1], edges[-2::-1], strict=True):
            counts[f"≥{short(edge, 5)}"] += int(height)
    if None in returns:
        counts["loops"] = returns.count(None)
    return list(counts.items())
