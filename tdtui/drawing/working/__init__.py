"""The latest step written out in the book's notation, from its record. Nothing here redoes the learning."""

from collections.abc import Iterator

from tdtui.drawing.working import solved, updates, waiting
from tdtui.drawing.working.moves import choice, transition
from tdtui.drawing.working.notes import Note, Phase
from tdtui.runs.live import LiveRun

__all__ = ["Note", "Phase", "choice", "equation", "working"]


def equation(run: LiveRun) -> Note:
    settings = run.stepped_with
    if settings.method.sweeps or settings.batch:
        return solved.equation(settings)
    return waiting.equation(settings) if settings.waits else updates.equation(settings, run.step.side)


def working(run: LiveRun) -> Iterator[Note]:
    """Every line, in order. There may be thousands, so take only as many as there is room for."""
    settings = run.stepped_with
    if not settings.method.sweeps:
        yield transition(run)
    yield equation(run)
    if settings.method.sweeps:
        yield from solved.sweep(run)
    elif settings.batch:
        yield from solved.batch(run)
    else:
        yield from waiting.notes(run) if settings.waits else updates.notes(run)
