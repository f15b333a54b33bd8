"""Lets the updates that end a long episode give way to a key.

A signal stops them part way, as Ctrl+C would, so a method's text needs no checks of its own.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

from tdtui.runs.live import LiveRun

CHECK_SECONDS = 0.002  # of processor time


class Interrupted(BaseException):
    """The update has left its tables half changed."""


def is_inside(code: CodeType, frame: FrameType | None) -> bool:
    """Whether `code` is running, and has called only our own. An import, for one, must not be cut short."""
    while frame and frame.f_globals.get("__name__", "").startswith("tdtui."):
        if frame.f_code is code:
            return True
        frame = frame.f_back
    return False


@contextmanager
def interrupting(code: CodeType, gives_way: Callable[[], bool]) -> Iterator[None]:
    """Raise `Interrupted` inside `code` once it `gives_way`. Where there are no timer signals, it runs whole."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def check(number: int, frame: FrameType | None) -> None:
        if gives_way() and is_inside(code, frame):
            raise Interrupted

    signal.signal(signal.SIGVTALRM, check)  # it is left in place, since a late signal would end the process
    signal.setitimer(signal.ITIMER_VIRTUAL, CHECK_SECONDS, CHECK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def advance_or_give_way(runs: list[LiveRun], steps: int, gives_way: Callable[[], bool]) -> bool:
    """Each takes so many steps, or ends its long episode. False if they gave way, and are back where they were."""
    undos = [run.prepare_undo() for run in runs]
    try:
        for run in runs:
            with interrupting(type(run.agent).update.__code__, gives_way):
                run.advance(run.step.count + steps, run.step.episodes + 1)
    except Interrupted:
        for undo in undos:
            undo()
        return False
    return True
