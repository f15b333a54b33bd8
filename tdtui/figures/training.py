"""What is shown of a training run, whether in the terminal or on a slide."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from tdtui.drawing.pictures import has_grids
from tdtui.errors import Failure
from tdtui.figures.result import Picture
from tdtui.runs.experiment import Experiment, Tally
from tdtui.runs.measures import ERROR, LENGTH, RETURN, MeanOver, MovingAverage
from tdtui.runs.run import fixed_policy
from tdtui.settings.declarations import Settings
from tdtui.solvers import bellman, exact, truth
from tdtui.worlds.world import Flags, Floats, World

QUICKLY_SOLVED = 3000  # states
CHEAP_ERROR = 1_000_000  # states times episodes
MOST_POINTS = 2001  # on a curve


def last_episodes(experiment: Experiment) -> int:
    return 1 if experiment.settings[0].method.sweeps else max(1, experiment.episodes // 5)


def curve_view(experiment: Experiment, of_error: bool) -> MovingAverage:
    """Returns are noisy, so they are smoothed."""
    is_smooth = of_error or experiment.settings[0].method.sweeps
    return MovingAverage(1 if is_smooth else max(1, experiment.episodes // 50), 1 + experiment.episodes // MOST_POINTS)


def charted_episodes(experiment: Experiment) -> Floats:
    return curve_view(experiment, False).episodes(experiment.episodes)


def with_summary_measures(experiment: Experiment) -> Experiment:
    """A fixed policy's return says nothing about learning, so prediction is shown by its error where that is cheap."""
    world, graded = experiment.world, ERROR in experiment.measures
    predicts = all(settings.predicts or settings.behaviour for settings in experiment.settings)
    if predicts and not graded and len(world.states) * experiment.episodes <= CHEAP_ERROR:
        with suppress(Failure):  # there may be no exact answer
            for settings in experiment.settings:
                settings.exact_table(world)
            graded = True
    last, charted = MeanOver(-last_episodes(experiment)), ERROR if graded else RETURN
    ends = RETURN.seen("last return", last), LENGTH.seen("last length", last)
    curve = charted.seen(charted.name, curve_view(experiment, graded))
    return replace(experiment, measures=(curve, charted.seen("overall", MeanOver()), *ends))


def best_return(world: World, settings: Settings) -> float | None:
    """None for prediction, and where the answer would be slow or does not exist."""
    if not settings.predicts and len(world.states) <= QUICKLY_SOLVED:
        with suppress(Failure):
            return exact.best(world, settings.gamma).start_value
    return None


def range_after_the_start(curve: Floats, heights: list[float]) -> tuple[float, float] | None:
    """A range in which the first few dreadful episodes do not flatten all the others. None if they would not."""
    later = np.append(curve[len(curve) // 10 :], heights)
    low, high = float(later.min()), float(later.max())
    floor = low - max((high - low) / 2, abs(low) / 2)
    return (floor, high) if curve.min() < floor else None


def favoured_pairs(world: World, question: truth.Question) -> Flags | None:
    """The likeliest actions of the policy being evaluated. None for the random policy, which favours none."""
    policy, gamma, _ = question
    if policy in (None, "random") or world.recording:
        return None
    return bellman.greedy_pairs(world, exact.named_policy(world, str(policy), gamma, 0))


def first_picture(experiment: Experiment, tally: Tally) -> Picture:
    """What the first run learned."""
    world, settings = experiment.world, experiment.settings[0]
    assert tally.first_values is not None
    title = "The first run" if tally.runs > 1 else ""
    if tally.first_state_values is not None:  # dynamic programming is shown as V, as in the book
        picture = Picture(title, world, tally.first_state_values, False, tally.first_greedy)
    elif settings.method.learns_q and settings.predicts:
        policy = fixed_policy(world, settings)
        favoured: Flags | None = bellman.greedy_pairs(world, policy)
        picture = Picture(title, world, tally.first_values, True, favoured, tally.first_tried)
        if has_grids(world):  # each state gets one number, which is not its largest Q here
            tried = bellman.state_sums(world, policy * picture.has_value) > 0
            picture = Picture(title, world, bellman.state_sums(world, policy * picture.table), False, favoured, tried)
    elif settings.method.learns_q:
        picture = Picture(title, world, tally.first_values, True, tried=tally.first_tried)
    else:
        favoured = favoured_pairs(world, settings.question)
        picture = Picture(title, world, tally.first_values, False, favoured, tally.first_tried)
    if "error" in tally.curves and not settings.method.learns_q:
        return picture._replace(exact=settings.exact_table(world))
    return picture
