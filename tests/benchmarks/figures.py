"""How long each figure takes as a whole command, on all cores: `python -m tests.benchmarks.figures`."""

import time

from tdtui.figures.book import FIGURES
from tdtui.runs.experiment import Experiment
from tdtui.runs.job import Job
from tdtui.runs.many import has_numba
from tests.benchmarks.engine import command
from tests.benchmarks.report import report
from tests.support import settings_for, world_named

# The book's number of runs, or 1,000 where it has more. The other figures are timed at their defaults.
BOOK_RUNS = {
    "cliff": 1000,
    "cliff-alpha": 1000,
    "walk": 100,
    "batch": 100,
    "n-step": 100,
    "lambda": 100,
    "maxbias": 1000,
}
COMPILED_LIMITS = {"cliff": 2, "cliff-alpha": 8}


def timed(arguments, limit):
    took, megabytes = command(f"figure {arguments}")
    report(f"figure {arguments}", f"{took:.2f} s {megabytes:.0f} MB", f"under {limit} s", took < limit)


def background_job():
    world = world_named("cliff")
    experiment = Experiment(world, [settings_for(world, "algo=sarsa"), settings_for(world)], 100, 500, greedy=True)
    began = time.perf_counter()
    job = Job(experiment)
    held = time.perf_counter() - began
    report("starting a background job holds its caller", f"{held * 1000:.1f} ms", "under 5 ms", held < 0.005)
    while not job.poll().runs_done:
        assert not job.poll().error
        time.sleep(0.002)
    took = time.perf_counter() - began
    report("first band of 100 seeds, two learners", f"{took:.2f} s", "under 0.5 s", took < 0.5)
    job.cancel()


def main():
    background_job()
    for name in FIGURES:
        timed(f"{name} --engine python", 10)
    for name in FIGURES if has_numba() else ():
        command(f"figure {name} --engine numba")  # fills the cache
        timed(f"{name} --runs {BOOK_RUNS[name]}" if name in BOOK_RUNS else name, COMPILED_LIMITS.get(name, 4))


if __name__ == "__main__":
    main()
