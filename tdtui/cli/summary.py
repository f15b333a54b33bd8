"""What `tdtui train` prints for a person to read."""

import math
from collections.abc import Sequence

import numpy as np

from tdtui.cli.page import PrintedPage, page_of
from tdtui.cli.state_values import add_state_values, add_table
from tdtui.drawing.numbers import counted, number
from tdtui.drawing.palette import Ink, learner_inks
from tdtui.drawing.series import Chart, Series
from tdtui.figures import wording
from tdtui.figures.result import Picture
from tdtui.figures.training import (
    best_return,
    charted_episodes,
    curve_view,
    first_picture,
    last_episodes,
    range_after_the_start,
)
from tdtui.runs.experiment import Experiment, Tally
from tdtui.runs.run import fixed_policy
from tdtui.runs.sweep import Sweep
from tdtui.settings.rules import rules_in_force
from tdtui.solvers import bellman
from tdtui.solvers.truth import is_certain

WORTH_CHARTING = 20  # recorded episodes


def show(
    experiment: Experiment,
    tallies: list[Tally],
    sweep: Sweep | None,
    ascii_only: bool,
    with_q: bool,
    notes: Sequence[str],
) -> None:
    """`notes` follow the rules in force."""
    titles = dict.fromkeys(settings.title for settings in experiment.settings)
    title = next(iter(titles)) if len(titles) == 1 else experiment.settings[0].method.title
    with page_of(ascii_only) as page:
        if sweep:
            title = f"{'Methods' if sweep.name == 'algo' else title} by {sweep.symbol}"
        page.heading(title, wording.caption(experiment))
        rules = (rule for settings in experiment.settings for rule in rules_in_force(experiment.world, settings))
        for line in dict.fromkeys([*rules, *notes]):
            page.say(line, page.palette.muted)
        if sweep:
            add_sweep(page, experiment, tallies, sweep)
        else:
            add_run(page, experiment, tallies[0], with_q)


def add_values(page: PrintedPage, experiment: Experiment, tally: Tally, with_q: bool) -> None:
    world, settings, table = experiment.world, experiment.settings[0], tally.first_values
    assert table is not None
    if tally.first_state_values is not None and tally.first_greedy is not None:
        marked = "policy's action" if "policy" in settings.method.options else "greedy action"
        picture = Picture(f"V, and the {marked}s", world, tally.first_state_values, False, tally.first_greedy)
        q = table if settings.method.learns_q else bellman.action_values(world, table, settings.gamma)
        add_state_values(page, picture, tally.first_greedy, q if with_q else None, marked)
        return
    title = "Values" if settings.predicts else "Greedy policy"
    if tally.runs > 1:
        title += " of the first run"
    page.pictures([first_picture(experiment, tally)._replace(title=title)])
    if not (with_q and settings.method.learns_q):
        return
    if settings.predicts:
        policy = fixed_policy(world, settings)
        v, marks = bellman.state_sums(world, policy * table), bellman.greedy_pairs(world, policy)
    else:
        v, marks = bellman.state_maxima(world, table), bellman.shown_greedy(world, table)
    add_table(page, world, v, marks, table, "policy's action" if settings.predicts else "greedy action")


def add_run(page: PrintedPage, experiment: Experiment, tally: Tally, with_q: bool) -> None:
    world, settings = experiment.world, experiment.settings[0]
    method, best = settings.method, best_return(world, settings)
    add_values(page, experiment, tally, with_q)
    if experiment.episodes >= (WORTH_CHARTING if world.recording else 3):
        page.charts([learning_curve(experiment, tally, best, learner_inks(page.palette, [method.name])[0])])
    cut = f", {counted(tally.cut_episodes, 'episode')} cut short" if tally.cut_episodes else ""
    last = counted(last_episodes(experiment), "episode").removeprefix("1 ")
    earned = "behaviour's return" if settings.behaviour else "return"
    rows = [
        ["steps", f"{tally.steps:,}{cut}"],
        [f"{earned}, last {last}", wording.summed_up(tally.curves["last return"])],
    ]
    if method.sweeps:
        rows = [["start's value", wording.summed_up(tally.curves["last return"])]]
    if "error" in tally.curves:
        rows.append(["RMS error at the end", wording.summed_up(tally.curves["error"])])
    if not settings.predicts and not world.recording:
        against = "" if best is None else f" (best {number(best)})"
        rows.append(["greedy policy's return", wording.greedy_summary(tally.greedy_returns) + against])
    page.table(rows, headed=False)
    if caveat := settings.caveat(world):
        page.say(caveat, page.palette.orange)


def learning_curve(experiment: Experiment, tally: Tally, best: float | None, ink: Ink) -> Chart:
    name, sweeps = experiment.measures[0].name, experiment.settings[0].method.sweeps
    spread, x = tally.curves[name], charted_episodes(experiment)
    label = "RMS error" if name == "error" else "start's value" if sweeps else "return"
    window, mean, deviation = curve_view(experiment, name == "error").window, spread.mean, spread.deviation
    about = [f"mean of {window:,} episodes"] if window > 1 else []
    band = None
    if tally.runs > 1:
        about.append("band: one run's standard deviation")
        band = mean - deviation, mean + deviation
    series = [Series(", ".join(about), x, mean, band, ink=ink)]
    is_comparable = name != "error" and not experiment.settings[0]["exploring-starts"]
    references = [] if best is None or not is_comparable else [(f"best {wording.rounded(best)}", best)]
    y_range = range_after_the_start(mean, [height for _, height in references]) if label == "return" else None
    bounds = (0, math.inf) if name == "error" else (-math.inf, math.inf)
    if references and best is not None and is_certain(experiment.world) and not sweeps:
        bounds = -math.inf, best
    return Chart(series, references, "sweep" if sweeps else "episode", label, y_range=y_range, bounds=bounds)


def add_sweep(page: PrintedPage, experiment: Experiment, tallies: list[Tally], sweep: Sweep) -> None:
    name = experiment.measures[0].name
    last, column = f"last {last_episodes(experiment):,}", "last return"
    if name == "error":
        last, column = "final error", "error"
    if (x := sweep.numbers) and len(x) > 1:
        order, curves = np.argsort(x), []
        for label, key in (("all episodes", "overall"), (last, column)):
            ends = [np.nan if tally.diverged else tally.curves[key].mean[-1] for tally in tallies]
            curves.append(Series(label, np.array(x)[order], np.array(ends)[order]))
        page.charts([Chart(curves, x_label=sweep.symbol, y_label="RMS error" if name == "error" else "return")])
    judged = not experiment.world.recording and all(settings.method.learns_q for settings in experiment.settings)
    rows = [[sweep.symbol, f"mean {name}", last, "cut", "greedy policy's return" if judged else ""]]
    for value, tally in zip(sweep.values, tallies, strict=True):
        if tally.diverged:
            rows.append([value, "", "", "", f"diverged in {tally.diverged:,} of {counted(tally.runs, 'run')}"])
        else:
            means = (wording.summed_up(tally.curves[key]) for key in ("overall", column))
            greedy = wording.greedy_summary(tally.greedy_returns, most=1) if judged else ""
            rows.append([value, *means, f"{tally.cut_episodes:,}", greedy])
    page.table(rows)
