"""The working of methods that update the whole table at once: sweeps of the model, and batches."""

from collections.abc import Iterator

from tdtui.agents.whole_table import Batch
from tdtui.drawing.numbers import counted, number, term
from tdtui.drawing.working.notes import DETAIL, Note, Phase, aside
from tdtui.drawing.working.sweeps import discount_factor, summed, sweep_notes
from tdtui.runs.live import LiveRun


def notes(run: LiveRun, in_full: bool) -> Iterator[Note]:
    """`in_full`, as in an answer key, shortens no sum."""
    record = run.latest
    if record.sweep:
        yield from sweep_notes(run, record.sweep, in_full)
    elif record.batch:
        yield from batch_notes(run, record.batch, in_full)


def batch_notes(run: LiveRun, batch: Batch, in_full: bool) -> Iterator[Note]:
    step, changed = run.step, run.latest.changed
    if not step.done:
        waiting = counted(step.time, "visit")
        yield Note(Phase.TARGET, [f"The batch is solved again when the episode is over: {waiting} waiting."])
        return
    solved = f"Solved over {counted(step.episodes, 'episode')}: {counted(len(changed), 'state')} moved."
    yield aside(Phase.UPDATE, solved, DETAIL)
    if batch.endless:
        stuck = run.world.states[batch.endless[0]]
        yield Note(Phase.UPDATE, [(f"So far {stuck} may never end, so at γ = 1 it has no finite value.", "alarm")])
    factor = discount_factor(batch.discount)
    onward: dict[int, list[str]] = {}
    for (state, target), weight in batch.links.items() if changed else ():
        onward.setdefault(state, []).append(f"{factor}{number(weight)}×{term(run.value(target))}")
    for state in (state for state in changed if state not in batch.endless):
        total = summed([number(batch.rewards[state]), *onward.get(state, ())], in_full)
        mean = f" = ({total}) / {counted(batch.visits[state], 'visit')} = "
        yield Note(Phase.UPDATE, [(run.entry_name(state), "new"), mean, (number(run.value(state)), "new")], DETAIL)
