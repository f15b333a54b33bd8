"""Background jobs, progress, and that nothing is left running."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext

import psutil
import pytest

from tdtui.cli import running
from tdtui.errors import Failure
from tdtui.runs import workers
from tdtui.runs.experiment import Experiment, Results
from tdtui.runs.job import Job
from tdtui.runs.many import cores, has_numba, run_many
from tdtui.runs.measures import ERROR
from tests.support import settings_for, world_named

pytestmark = pytest.mark.skipif(sys.platform != "linux" or cores() < 2, reason="counts forked workers")

LONG_TRAINING = ["-m", "tdtui", "train", "--runs", "100", "--episodes", "1000000"]
LONG_JOB = """
import time
from tests.runs.test_many_processes import Job, on_the_cliff
Job(on_the_cliff(100, 1_000_000), processes=2, engine="python")
time.sleep(60)
"""


def on_the_cliff(runs, episodes):
    world = world_named("cliff")
    return Experiment(world, [settings_for(world, "algo=sarsa"), settings_for(world)], runs, episodes, greedy=True)


def until(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def started(arguments, descendants, stderr=subprocess.PIPE):
    """Waits until it has that many, and afterwards until they have all gone."""
    with psutil.Popen([sys.executable, *arguments], stderr=stderr, start_new_session=True) as process:
        try:
            until(lambda: len(process.children(recursive=True)) >= descendants)
            family = process.children(recursive=True)
            yield process
            until(lambda: not any(map(alive, family)))
        finally:
            if process.poll() is None:
                process.kill()


@pytest.mark.parametrize("engine", ["python", "auto"])
def test_ctrl_c_ends_everything_quietly(engine):
    with started([*LONG_TRAINING, "--engine", engine], 2) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize(
    ("arguments", "descendants"), [(LONG_TRAINING, 2), (["-c", LONG_JOB], 3)], ids=["train", "job"]
)
def test_workers_die_with_a_killed_parent(arguments, descendants):
    with started(arguments, descendants) as process:
        process.kill()


@pytest.mark.skipif(not has_numba(), reason="needs the extra `fast`")
def test_ctrl_c_while_compiling_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    with started([*LONG_TRAINING, "--log", str(tmp_path / "log.csv")], 0) as process:
        until((tmp_path / "cache").exists)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]


def test_a_killed_worker_is_a_failure_and_not_a_hang():
    with started([*LONG_TRAINING, "--engine", "python"], 2) as process:
        process.children()[0].kill()
        assert process.wait(30) == 1 and b"worker process was ended" in process.stderr.read()


def test_a_terminal_is_shown_progress_and_time_left():
    ours, theirs = os.openpty()
    with started([*LONG_TRAINING, "--engine", "python"], 2, stderr=theirs) as process:
        assert select.select([ours], [], [], 30)[0]
        assert b" left" in os.read(ours, 1000)
        process.kill()
    os.close(ours)
    os.close(theirs)


def test_a_long_job_without_numba_says_once_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setattr(running, "has_numba", lambda: False)
    monkeypatch.setattr(running, "QUIET_AT_FIRST", 0)
    monkeypatch.setattr(running, "BETWEEN_UPDATES", 0)
    progress = running.Progress(on_the_cliff(1, 1))
    for _ in range(3):
        progress.update(Results([], 1e-12, "python"))
    assert capsys.readouterr().err == running.FASTER + "\n"


def test_a_job_ends_with_the_results_of_the_foreground():
    job = Job(experiment := on_the_cliff(8, 100))
    until(lambda: job.poll().finished)
    assert (job.poll().error, job.poll().runs_done, job.poll().progress) == ("", 8, 1)
    for background, foreground in zip(job.poll().tallies, run_many(experiment).tallies, strict=True):
        assert background.curves["return"].mean.tolist() == foreground.curves["return"].mean.tolist()
        assert background.greedy_returns == foreground.greedy_returns


def test_a_job_streams_and_a_cancel_keeps_what_it_has():
    before = set(psutil.Process().children(recursive=True))
    job = Job(on_the_cliff(10_000, 500), processes=2, engine="python")
    until(lambda: job.poll().runs_done)
    family = set(psutil.Process().children(recursive=True)) - before
    job.cancel()
    until(lambda: job.poll().finished and not any(map(alive, family)))
    assert family and 0 < job.poll().runs_done < 10_000 and not job.poll().error


def test_a_job_cancelled_at_once_finishes():
    (job := Job(on_the_cliff(10_000, 500))).cancel()
    until(lambda: job.poll().finished)
    assert (job.poll().runs_done, job.poll().error) == (0, "")


def test_a_job_reports_why_it_failed():
    world = world_named("ab")
    job = Job(Experiment(world, [settings_for(world)], 1, 8, [ERROR]))
    until(lambda: job.poll().finished)
    assert "no exact answer" in job.poll().error


def test_a_worker_that_dies_before_its_first_chunk_is_a_failure_too(monkeypatch):
    """The broken pipe must not pass for that of a reader, such as `head`, which is no failure."""
    ours, theirs = workers.CONTEXT.Pipe()
    theirs.close()
    monkeypatch.setattr(workers, "workers", lambda *_: nullcontext([ours]))
    experiment = on_the_cliff(2, 2)
    with ours, pytest.raises(Failure, match="worker process was ended"):
        workers.run_in_workers(experiment, experiment.chunks(), "python", 1, print, print)
