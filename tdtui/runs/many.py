"""Runs an experiment on every core. The results do not depend on the engine or on the number of cores."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec

import numpy.random  # noqa: F401 (or the trial would time this import, and each worker repeat it)

from tdtui.errors import BadInput, Failure
from tdtui.garbage_collection import without_garbage_collection
from tdtui.runs.chunks import do_chunk, in_slices, new_run
from tdtui.runs.experiment import Chunk, Experiment, Results, Tally
from tdtui.runs.run import can_compile
lazy from tdtui.runs.workers import run_in_workers

ENGINES = ("auto", "python", "numba")

# In seconds of interpreted work.
TRIAL = 0.03  # spent on guessing how long a job will take
WORTH_SHARING = 0.1
WORTH_COMPILING = 0.8  # for each core; about what it costs to load Numba and a cached loop
WORTH_STALLING = 3.0  # the same where results are watched as they come, which a first compile holds up for seconds
FIRST_LOOK = 0.4

type Report = Callable[[Results], object]


def cores() -> int:
    return os.process_cpu_count() or 1


def has_numba() -> bool:
    return find_spec("numba") is not None


def run_many(
    experiment: Experiment,
    engine: str = "auto",
    processes: int | None = None,
    report: Report = lambda results: None,
    watched: bool = False,
) -> Results:
    """`report` sees the results often as they grow. If `watched`, a few runs come before any compiling.

    This forks, so a program with threads uses `job.Job` instead.
    """
    if engine == "numba" and not has_numba():
        raise BadInput("--engine numba needs Numba: install it with `pip install numba`, or use --engine python")
    results, chunks = Results.awaited(experiment), experiment.chunks()
    processes = min(processes or cores(), cores(), len(chunks))
    if sys.platform != "linux" and not experiment.can_be_sent:  # only a forked worker has the agent
        processes = 1
    may_compile = engine == "auto" and any(map(can_compile, experiment.settings))
    undecided = may_compile or processes > 1 or watched
    seconds = interpreted_seconds(experiment) if undecided else 0.0
    insists = engine == "numba"
    if engine == "auto":
        repays = seconds / processes > (WORTH_STALLING if watched else WORTH_COMPILING)
        engine = "numba" if repays and has_numba() else "python"
    if engine == "numba" and any(map(can_compile, experiment.settings)):
        if watched and seconds * chunks[0].runs / experiment.runs < FIRST_LOOK:
            one_each = len(experiment.settings)
            gather(experiment, chunks[:one_each], "python", 1, results, report)
            chunks = chunks[one_each:]
        results.activity = "compiling"
        report(results)
        try:
            load_loops(experiment)
        except Failure:
            raise
        except Exception as error:  # such as a Numba that does not import with this NumPy
            if insists:
                raise Failure(f"Numba failed, so use --engine python: {str(error).strip()[:200]}") from error
            engine = "python"
    else:
        engine = "python"
    gather(experiment, chunks, engine, processes if seconds > WORTH_SHARING else 1, results, report)
    results.finished = True
    return results


def interpreted_seconds(experiment: Experiment) -> float:
    """A guess at the whole job on one core, from a brief trial of up to four of its settings."""
    count = len(experiment.settings)
    tried = sorted({(2 * quarter + 1) * count // 8 for quarter in range(4)})
    return (
        sum(seconds_an_episode(experiment, which, TRIAL / len(tried)) for which in tried) / len(tried) * experiment.size
    )


def seconds_an_episode(experiment: Experiment, which: int, allowed: float) -> float:
    run = new_run(experiment, which, "python")
    began, steps = time.perf_counter(), 10 if run.settings.method.sweeps else 1000
    for index in range(experiment.runs):
        run.start_over(index)
        for done in in_slices(run, experiment, steps):
            if (took := time.perf_counter() - began) > allowed:
                return took / max(1, index * experiment.episodes + done)
    return took / (experiment.runs * experiment.episodes)


def load_loops(experiment: Experiment) -> None:
    """Once here, so that the workers do not each do it."""
    loops = {
        (settings.agent, settings.chooses_first, settings.alpha.power > 0, settings.trace_kind): which
        for which, settings in enumerate(experiment.settings)
        if can_compile(settings)
    }
    with without_garbage_collection(freeze=True):
        for which in loops.values():
            new_run(experiment, which, "numba")


def gather(
    experiment: Experiment, chunks: Sequence[Chunk], engine: str, processes: int, results: Results, report: Report
) -> None:
    results.activity = engine
    taken = sum(tally.runs for tally in results.tallies) * experiment.episodes

    def progress(episodes: int) -> None:
        results.progress = (taken + episodes) / experiment.size
        report(results)

    def take(chunk: Chunk, tally: Tally) -> None:
        nonlocal taken
        results.tallies[chunk.which].absorb(tally)
        taken += chunk.runs * experiment.episodes
        results.progress = max(results.progress, taken / experiment.size)
        report(results)

    if processes > 1:
        run_in_workers(experiment, chunks, engine, processes, take, progress)
    else:
        for chunk in chunks:
            take(chunk, do_chunk(experiment, chunk, engine, progress))
