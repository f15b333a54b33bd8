"""The flags of commands that make many runs, and the progress that they show meanwhile."""

import argparse
import os
import signal
import sys
import time

from tdtui.api.training import COUNTS, stop_at_divergence
from tdtui.cli.arguments import Parser
from tdtui.runs.experiment import Experiment, Results
from tdtui.runs.many import has_numba, run_many
from tdtui.runs.run import can_compile

# In seconds.
QUIET_AT_FIRST = 0.5
BETWEEN_UPDATES = 0.2
LONG = 8.0

BAR = 20
FASTER = "tdtui: this would be many times faster with Numba: `pip install numba` (the extra `fast`)"


def add_run_flags(parser: Parser, runs_help: str, episodes_help: str) -> argparse._MutuallyExclusiveGroup:
    """Returns the group of output formats."""
    parser.add_argument("--runs", metavar="N", help=runs_help)
    parser.add_argument("--episodes", metavar="N", help=episodes_help)
    parser.add_argument("--engine", metavar="X", default="auto", help="auto, python or numba: all give the same result")
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII only")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print only JSON")
    formats.add_argument("--csv", action="store_true", help="print only CSV")
    return formats


def count_of(options: argparse.Namespace, flag: str) -> int | None:
    text = getattr(options, flag)
    return None if text is None else int(COUNTS[flag].read(text))


def time_left(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s left"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min left"
    return f"{seconds / 3600:,.0f} h left"


class Progress:
    """A line on standard error, if that is a terminal. It is wiped at the end."""

    def __init__(self, experiment: Experiment) -> None:
        self.began, self.activity, self.shown = time.monotonic(), "", ""
        self.due = self.began + QUIET_AT_FIRST
        self.could_be_faster = any(map(can_compile, experiment.settings)) and not has_numba()

    def update(self, results: Results) -> None:
        now = time.monotonic()
        if results.activity != self.activity:  # time spent compiling says nothing about the time left
            self.began, self.activity = now, results.activity
            self.show("compiling (slow only the first time)" if self.activity == "compiling" else "")
        if now < self.due or not results.progress:
            return
        self.due, left = now + BETWEEN_UPDATES, (now - self.began) * (1 / results.progress - 1)
        if self.could_be_faster and left > LONG:
            self.could_be_faster = False
            self.show("")
            print(FASTER, file=sys.stderr)
        self.show(f"[{'#' * int(results.progress * BAR):.<{BAR}}] {results.progress:.0%}, {time_left(left)}")

    def show(self, line: str) -> None:
        if sys.stderr.isatty() and line != self.shown:
            print(f"\r{line:<{len(self.shown)}}\r", end="", file=sys.stderr, flush=True)
            self.shown = line


def run_with_progress(experiment: Experiment, engine: str, fail_at_divergence: bool = False) -> Results:
    progress, on_interrupt = Progress(experiment), signal.getsignal(signal.SIGINT)

    def leave_at_once(*_: object) -> None:
        progress.show("")
        os._exit(130)

    def report(results: Results) -> None:
        if results.activity != progress.activity:
            # A KeyboardInterrupt raised inside the compiler can be swallowed, or crash it.
            signal.signal(signal.SIGINT, leave_at_once if results.activity == "compiling" else on_interrupt)
        if fail_at_divergence:
            stop_at_divergence(results)
        progress.update(results)

    try:
        return run_many(experiment, engine, report=report)
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        progress.show("")
