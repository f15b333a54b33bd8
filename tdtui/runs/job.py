"""An experiment in the background, for a caller that must never wait.

A fresh Python runs this module and sends back its results as they grow. It ends when its input is closed, which
happens on a cancel and on the caller's death alike.
"""

import os
import pickle
import sys
import threading
import time
from copy import deepcopy
from dataclasses import replace
from functools import partial
lazy import subprocess

from tdtui.errors import Failure
from tdtui.garbage_collection import without_garbage_collection
from tdtui.runs.children import command_for, import_path
lazy from tdtui.runs.experiment import Experiment, Results
lazy from tdtui.runs.many import run_many
lazy from tdtui.runs.workers import exit_after

BETWEEN_REPORTS = 0.08  # seconds


class Job:
    def __init__(self, experiment: Experiment, processes: int | None = None, engine: str = "auto") -> None:
        """Starts at once, on at most `processes` cores."""
        self.experiment = experiment
        self._results = Results.awaited(experiment)
        self._cancelled = False
        self._child: subprocess.Popen[bytes] | None = None
        target = partial(self._follow, processes, engine) if experiment.can_be_sent else self._work_here
        threading.Thread(target=target, daemon=True).start()

    def poll(self) -> Results:
        """The results so far. It is the same object until there is news, and is never changed."""
        return self._results

    def cancel(self) -> None:
        """Stop, keeping the results so far. They will soon say `finished`."""
        self._cancelled = True
        if self._child:
            self._child.kill()

    def _work_here(self) -> None:
        def report(results: Results) -> None:
            if self._cancelled:
                raise Failure("")
            if results.runs_done != self._results.runs_done:
                self._results = deepcopy(results)

        try:
            self._results = run_many(self.experiment, "python", 1, report)
        except Failure as error:
            self._results = replace(self._results, finished=True, error=str(error))

    def _follow(self, processes: int | None, engine: str) -> None:
        try:
            with subprocess.Popen(
                command_for(__name__),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | import_path() | {"OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,  # away from the terminal and its signals
            ) as child:
                assert child.stdin and child.stdout
                self._child = child
                if self._cancelled:
                    child.kill()
                pickle.dump((self.experiment, engine, processes), child.stdin)
                child.stdin.flush()
                while not self._results.finished:
                    self._results = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.PickleError) as error:
            reason = "their process was ended" if self._child else error
            error_text = "" if self._cancelled else f"the runs stopped short: {reason}"
            self._results = replace(self._results, finished=True, error=error_text)


def serve() -> None:
    with without_garbage_collection(freeze=True):  # this is what imports the package
        experiment, engine, processes = pickle.load(sys.stdin.buffer)
    exit_after(lambda: os.read(0, 1))
    if hasattr(os, "nice"):
        os.nice(5)  # the caller's keys come first
    latest, due, told = Results.awaited(experiment), 0.0, ("", False)

    def send(results: Results) -> None:
        pickle.dump(results, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def report(results: Results) -> None:
        nonlocal latest, due, told
        latest, stage = results, (results.activity, results.runs_done > 0)
        if time.monotonic() > due or stage != told:
            send(results)
            due, told = time.monotonic() + BETWEEN_REPORTS, stage

    try:
        send(run_many(experiment, engine, processes, report, watched=True))
    except Exception as error:
        reason = str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
        send(replace(latest, finished=True, error=reason))


if __name__ == "__main__":
    serve()
