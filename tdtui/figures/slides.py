"""A slide of any world's values and policy: after training, from the exact solution, or from the live screen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tdtui.drawing.numbers import number
from tdtui.drawing.series import Chart, Series
from tdtui.figures import training, wording
from tdtui.figures.result import Curve, Picture
from tdtui.figures.svg import slide
from tdtui.figures.svg.charts import COLOURS
from tdtui.runs.experiment import Experiment, Tally
from tdtui.runs.measures import MovingAverage
from tdtui.runs.sweep import Sweep
from tdtui.runs.timeline import Timeline
from tdtui.settings.declarations import Settings
from tdtui.settings.rules import rules_in_force
from tdtui.solvers import exact, truth
from tdtui.solvers.exact import Solution
from tdtui.worlds.policies import policy_label
from tdtui.worlds.world import World

LONGEST_CAPTION = 150
POINTS = 25  # a live run's curve is averaged down to this many


def with_rules(caption: str, world: World, settings: Settings) -> str:
    """Add as many of the world's rules as there is room for."""
    for rule in rules_in_force(world, settings):
        if len(caption + rule) < LONGEST_CAPTION:
            caption += f" · {rule}"
    return caption


def solution_svg(world: World, question: truth.Question, solution: Solution) -> str:
    policy, gamma, epsilon = question
    caption = f"{world.name} · exact · γ {number(gamma, 9)}"
    if epsilon:
        caption += f", ε {number(epsilon, 9)}"
    if not world.has_actions:
        title, picture = "The exact values", Picture("", world, solution.values, False)
    elif policy is None:
        title = "The best ε-soft policy" if epsilon else "The best policy"
        picture = Picture("", world, solution.q, True, exact.optimal_pairs(world, solution))
        if epsilon:  # exploring makes a state worth less than its best action
            picture = picture._replace(table=solution.values, by_pair=False)
    else:
        title = f"The {policy_label(policy)} policy's values"
        picture = Picture("", world, solution.values, False, training.favoured_pairs(world, question))
    what = "Value at the start" if np.count_nonzero(world.start) == 1 else "Mean value over the starts"
    return slide(
        title,
        with_rules(caption, world, Settings.read({})),
        [picture],
        note=f"{what}: {number(round(solution.start_value, 13))}",
    )


def training_svg(experiment: Experiment, tallies: Sequence[Tally], sweep: Sweep | None = None) -> str:
    """The curve is the error if that was measured, and otherwise the return."""
    if sweep:
        method = experiment.settings[0].method
        title = "Methods compared" if sweep.name == "algo" else f"{method.title} by {sweep.symbol}"
        return slide(title, wording.caption(experiment), charts=[sweep_chart(experiment, tallies, sweep)])
    world, settings, tally = experiment.world, experiment.settings[0], tallies[0]
    picture = training.first_picture(experiment, tally)
    charts = []
    replays = world.recording and not settings.method.learns_q  # its returns are only the data
    if experiment.episodes > 1 and not replays:
        charts.append(learning_chart(experiment, [("", tally)]))
    note = ""
    if not settings.predicts and tally.greedy_returns and not world.recording:
        note = f"Greedy policy's return: {wording.greedy_summary(tally.greedy_returns)}"
    return slide(settings.title, with_rules(wording.caption(experiment), world, settings), [picture], charts, note)


def charted_measure(experiment: Experiment) -> tuple[str, str]:
    """Its name among a tally's curves, and its name on an axis."""
    measures = {measure.name: measure for measure in experiment.measures}
    if "error" in measures:
        return "error", "RMS error"
    if experiment.settings[0].method.sweeps:
        return "return", "start's value"
    view = measures["return"].view
    if isinstance(view, MovingAverage) and view.window > 1:
        return "return", f"return, mean of {view.window:,}"
    return "return", "return"


def learning_chart(experiment: Experiment, labelled: Sequence[tuple[str, Tally]]) -> Chart:
    (name, y_label), x = charted_measure(experiment), training.charted_episodes(experiment)
    series = [Curve(label, x, tally.curves[name].mean, tally.curves[name].stderr).series() for label, tally in labelled]
    chart = Chart(series, x_label="sweep" if experiment.settings[0].method.sweeps else "episode", y_label=y_label)
    if name == "error":
        return replace(chart, bounds=(0, np.inf))
    same_gamma = len({settings.gamma for settings in experiment.settings}) == 1
    return with_best_return(chart, experiment.world, experiment.settings[0] if same_gamma else None)


def with_best_return(chart: Chart, world: World, settings: Settings | None) -> Chart:
    """Add the best possible return, and keep the first few dreadful episodes from flattening the rest."""
    best = training.best_return(world, settings) if settings and not settings["exploring-starts"] else None
    heights = [] if best is None else [best]
    chart = replace(chart, references=[(f"best {wording.rounded(height)}", height) for height in heights])
    if best is not None and truth.is_certain(world) and chart.x_label == "episode":
        chart = replace(chart, bounds=(-np.inf, best))
    ranges = [training.range_after_the_start(series.y, heights) for series in chart.series]
    if floors := [found[0] for found in ranges if found]:
        low, high = min(floors), max([*heights, *(float(series.y.max()) for series in chart.series)])
        chart = replace(chart, y_range=(low, high + (high - low) / 8))
    return chart


def sweep_chart(experiment: Experiment, tallies: Sequence[Tally], sweep: Sweep) -> Chart:
    """A curve for each of a few values. With many, the mean over all episodes against the value."""
    if len(tallies) <= len(COLOURS) or not sweep.numbers:
        labels = [f"{sweep.symbol} = {value}" for value in sweep.values]
        if sweep.name == "algo":
            labels = [settings.title for settings in experiment.settings]
        return learning_chart(experiment, [pair for pair in zip(labels, tallies, strict=True) if not pair[1].diverged])
    name, order = charted_measure(experiment)[0], np.argsort(sweep.numbers)
    means = [
        np.nan if tally.diverged else tally.curves.get("overall", tally.curves[name]).mean.mean() for tally in tallies
    ]
    series = Series("", np.array(sweep.numbers)[order], np.array(means)[order])
    return Chart([series], x_label=sweep.symbol, y_label="mean RMS error" if name == "error" else "mean return")


def timeline_svg(timeline: Timeline, pictures: Sequence[Picture]) -> str:
    """The live run as it is now. `pictures` has one for each learner, titled with its name."""
    world, each = timeline.world, [run.settings for run in timeline.runs]
    sweeps, controls = each[0].method.sweeps, all(settings.method.learns_q for settings in each)
    caption = wording.caption_of(world.name, f"after {wording.progress(each[0], timeline.episodes)}", each)
    charts = []
    if controls and not sweeps and timeline.episodes > 1:  # a fixed policy's return says nothing about learning
        labels = [picture.title for picture in pictures] if len(pictures) > 1 else [""]
        series = [returns_so_far(timeline, learner, label) for learner, label in enumerate(labels)]
        chart = Chart(series, x_label="episode", y_label="mean return")
        charts.append(with_best_return(chart, world, each[0] if each[0].gamma == each[-1].gamma else None))
    title = " against ".join(picture.title for picture in pictures)
    if len(pictures) == 1:
        pictures = [pictures[0]._replace(title="")]
    return slide(title, with_rules(caption, world, each[0]), pictures, charts)


def returns_so_far(timeline: Timeline, learner: int, label: str) -> Series:
    """The mean return in each stretch of episodes."""
    marks = timeline.history.episode_histories[learner].until(timeline.episodes).marks
    episodes = np.array([mark.episodes for mark in marks], dtype=float)
    totals = np.array([mark.total_return for mark in marks])
    ends = np.unique(np.searchsorted(episodes, np.linspace(0, episodes[-1], POINTS + 1)))
    return Series(label, episodes[ends][1:], np.diff(totals[ends]) / np.diff(episodes[ends]))
