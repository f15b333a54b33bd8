"""Getting an experiment's compiled loops ready, once, before any worker needs them."""

import _thread
import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tdtui.learning import assembly
from tdtui.runs.chunks import engine_named, new_run
from tdtui.runs.experiment import Experiment
from tdtui.runs.run import can_compile


def load_loops(experiment: Experiment) -> None:
    compilable = [(which, settings) for which, settings in enumerate(experiment.settings) if can_compile(settings)]
    loops = {assembly.pieces(experiment.world, settings): which for which, settings in compilable}
    # Numba makes a great many objects that last, and searching them for garbage would slow a short job markedly.
    gc.disable()
    try:
        with interrupts_kept():
            for which in loops.values():
                new_run(experiment, which, engine_named("numba")).advance(steps=0)
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def interrupts_kept() -> Iterator[None]:
    """The compiler runs many callbacks and finalisers, and Python drops a Ctrl+C that lands in one. So repeat it."""
    usual_hook, repeats = sys.unraisablehook, []

    def hook(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            repeats.append(threading.Timer(0.02, _thread.interrupt_main))
            repeats[-1].start()
        elif not repeats:
            usual_hook(dropped)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual_hook
        if repeats:
            repeats[-1].cancel()
            raise KeyboardInterrupt
