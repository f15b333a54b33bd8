"""The working of n-step tree backup: the return, built up a level at a time from the latest step."""

from collections.abc import Iterator

from tdtui.drawing.numbers import counted, number
from tdtui.drawing.working import returns
from tdtui.drawing.working.arithmetic import Roles, written
from tdtui.drawing.working.notes import DETAIL, ESSENTIAL, EXTRA, Note, Part, Phase, aside, text_of
from tdtui.drawing.working.ratios import named
from tdtui.drawing.working.updates import next_value_note, update_note
from tdtui.explain.record import StepRecord
from tdtui.explain.terms import definition, operands
from tdtui.explain.updates import split_target
from tdtui.runs.live import LiveRun


def notes(run: LiveRun, record: StepRecord) -> Iterator[Note]:
    if not record.times:
        yield from returns.notes(run, record)
        return
    if note := next_value_note(run, record):
        yield note._replace(need=EXTRA)
    first = record.times.start
    for time in range(run.step.time - 1, first - 1, -1):
        if ("G", time) in record.stored:
            yield level_note(run, record, time)._replace(need=DETAIL if time > first else ESSENTIAL)
    if len(record.times) > 1:
        yield aside(Phase.UPDATE, f"The episode is over: {counted(len(record.times), 'update')} in time order.")
    for index, update in enumerate(record.updates):
        line = update_note(run, update, returns.roles_in(update))
        yield line._replace(need=DETAIL if index else ESSENTIAL)


def level_note(run: LiveRun, record: StepRecord, time: int) -> Note:
    """G = R + γ (the other actions' share + π(A′|S′) G′), with each of those as one number."""
    G = record.stored["G", time]
    split = split_target(G)
    branches = operands(split[1], "+") if split and time + 1 < run.step.time else ()
    followed = operands(branches[1], "*") if branches else ()
    roles: Roles = dict.fromkeys(map(id, [*branches[:1], *followed[:1]]), "next value")
    parts: list[Part] = [
        (f"t={time} ", "aside"),
        f"G = {text_of(written(G, roles, tight=True))} = ",
        (number(float(definition(G))), "reward"),
    ]
    if followed:
        action, state = named(run, time + 1)
        chance = f"; π({action}|{state}) = {number(float(followed[0]))}"
        parts.append((chance, "aside") if followed[0] else (f"{chance} cuts off the rest", "alarm"))
    cut = "cut off, " if followed and not followed[0] else ""
    return Note(Phase.TARGET, parts, brief=f"t={time} {cut}G = {number(float(definition(G)))}")
