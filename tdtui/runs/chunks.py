"""Doing one chunk of an experiment's runs."""

from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from tdtui.runs.experiment import Chunk, Experiment, Tally
from tdtui.runs.measurements import Measurements
from tdtui.runs.measures import errors
from tdtui.runs.run import Run, can_compile
from tdtui.solvers.routes import greedy_return
lazy from tdtui.runs.compiled_run import CompiledRun

# Steps between chances to report progress or be interrupted.
SLICES = {"python": 20_000, "numba": 400_000}
SWEEPS_SLICE = 100

# A compiled run takes as long to make as a chunk may take to run, so each serves all the chunks of its settings.
COMPILED_RUNS: WeakKeyDictionary[Experiment, dict[int, Run]] = WeakKeyDictionary()
MEASUREMENTS: WeakKeyDictionary[Experiment, Measurements] = WeakKeyDictionary()


def new_run(experiment: Experiment, which: int, engine: str) -> Run:
    settings = experiment.settings[which]
    graded = any(measure.read is errors for measure in experiment.measures)
    if engine == "numba" and can_compile(settings):
        kept = COMPILED_RUNS.setdefault(experiment, {})
        if which not in kept:
            kept[which] = CompiledRun(experiment.world, settings, experiment.episodes, graded)
        return kept[which]
    return Run(experiment.world, settings, experiment.episodes, graded)


def in_slices(run: Run, experiment: Experiment, steps: int, stop: int = 0) -> Iterator[int]:
    """Finish the run, or go to episode `stop`, giving the number of episodes done after every so many steps.

    A run that is to stop at some step counts its share of the steps instead, and one that stops early counts as whole.
    """
    episodes, taken, finished = stop or experiment.episodes, run.step.count, 0
    while finished < episodes and taken < experiment.steps:
        run.advance(min(taken + steps, experiment.steps), finished + 1 if experiment.until else episodes)
        taken, finished = run.step.count, run.step.episodes
        if experiment.until and run.step.done and experiment.until(run):
            finished = episodes
        yield max(finished, episodes * taken // experiment.steps)
        if run.diverged:
            return


def do_chunk(experiment: Experiment, chunk: Chunk, engine: str, progress: Callable[[int], object]) -> Tally:
    """`progress` is often told how many of the chunk's episodes are done."""
    run, tally = new_run(experiment, chunk.which, engine), Tally(chunk.runs)
    settings = run.settings
    steps = SWEEPS_SLICE if settings.method.sweeps else SLICES[engine if can_compile(settings) else "python"]
    has_greedy = settings.method.learns_q and not experiment.world.recording
    if experiment not in MEASUREMENTS:
        MEASUREMENTS[experiment] = Measurements(experiment)
    measurements = MEASUREMENTS[experiment]
    for index in range(chunk.runs):
        seed = settings.seed + chunk.first + index
        run.start_over(seed)
        for part, stop in enumerate(experiment.read_at or [experiment.episodes]):
            for done in in_slices(run, experiment, steps, stop):
                progress(index * experiment.episodes + done)
            if run.diverged:
                break
            measurements.take(run, index - tally.diverged, part)
        tally.steps += run.step.count
        tally.cut_episodes += run.step.cut_episodes
        if run.diverged:
            tally.diverged += 1
            tally.divergence = tally.divergence or f"with seed {seed}, {run.halted}"
            continue
        if experiment.greedy:
            tally.greedy_returns.append(greedy_return(run.world, run.values, settings.gamma) if has_greedy else None)
        if chunk.first + index == 0:
            keep_tables(run, tally)
    if sound := tally.runs - tally.diverged:
        tally.curves = {measure.name: measurements.spread(measure, sound) for measure in experiment.measures}
    return tally


def keep_tables(run: Run, tally: Tally) -> None:
    tally.first_values, tally.first_tried = run.values, run.tried
    tally.first_values[run.agent.without_value()] = np.nan
    if swept := run.agent.swept_policy():
        tally.first_state_values, tally.first_greedy = swept.V, swept.greedy
