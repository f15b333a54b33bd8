"""The working of methods that learn at every step: one update in full, and a line for each of the others."""

from collections.abc import Iterator
from dataclasses import replace

from tdtui.drawing.numbers import counted, number, term
from tdtui.drawing.working import planning
from tdtui.drawing.working.arithmetic import Roles, is_computed, shown_value, written
from tdtui.drawing.working.notes import DETAIL, EXTRA, SPARE, Note, Part, Phase, Role, aside, noun, subscripted
from tdtui.explain.record import StepRecord
from tdtui.explain.terms import Term, computed, extreme, factors, is_a, operands, weights
from tdtui.explain.updates import Update
from tdtui.runs.live import LiveRun

MOST_LISTED = 4  # actions


def name_of(run: LiveRun, table: str, entry: int) -> str:
    return subscripted(table) + run.entry_name(entry)[1:]


def next_value_note(run: LiveRun, record: StepRecord) -> Note | None:
    """Where the estimate of what follows came from."""
    used, wording, step = record.next_value, run.stepped_with.agent.wording, run.step
    value: Part = (number(float(used or 0.0)), "next value")
    own = subscripted(record.main.table) if record.main else ""
    ends = not isinstance(used, Term) if record.whole else step.terminated
    if ends and not used:
        words = wording.get("terminal", "Nothing follows an ending: ").format(own=own)
        return Note(Phase.TARGET, [words, value], DETAIL if "terminal" in wording else SPARE)
    if not isinstance(used, Term):
        return None
    if which := extreme(used):
        listed = ", ".join(number(float(one)) for one in used.row)
        if len(used.row) > MOST_LISTED:
            listed = f"{len(used.row)} actions"
        whole = f"{which} {subscripted(used.name)}({run.world.states[run.state_of(used.index)]},a)"
        return Note(Phase.TARGET, [(f"{whole} = {which}({listed}) = ", "aside"), value], EXTRA)
    if used.kind == "entry" and "next value" in wording:
        state, action = run.world.states[run.state_of(used.index)], run.world.action_name(used.index)
        words = wording["next value"].format(own=own, other=subscripted(used.name), state=state, action=action)
        return Note(Phase.TARGET, [words, value], DETAIL)
    if used.kind == "entry":
        return Note(Phase.TARGET, [(f"{name_of(run, used.name, used.index)} = ", "aside"), value], SPARE)
    share_ties = run.stepped_with.ties == "random" and len(run.entries(step.next_state)) <= MOST_LISTED
    if (summed := weights(used, share_ties)) and abs(sum(weight for _, weight in summed.values()) - 1) < 1e-9:
        return Note(Phase.TARGET, [f"Σ π Q = {expectation(list(summed.values()))} = ", value], DETAIL)
    return Note(Phase.TARGET, ["next value = ", *written(used, tight=True), " = ", value], DETAIL)


def expectation(terms: list[tuple[Term, float]]) -> str:
    """With many actions, the weight that they all share goes to their mean."""
    if len(terms) > MOST_LISTED:
        values, least = [float(one) for one, _ in terms], min(weight for _, weight in terms)
        if all(one == max(values) or abs(weight - least) < 1e-12 for one, weight in terms):
            shared, mean = least * len(terms), sum(values) / len(values)
            return f"{number(1 - shared)}×max {term(max(values))} + {number(shared)}×mean {term(mean)}"
    return " + ".join(f"{number(weight)}×{term(float(one), 3)}" for one, weight in terms)


def notes(run: LiveRun, record: StepRecord, in_order: bool = False) -> Iterator[Note]:
    """`in_order` keeps planned updates in the order that they were made."""
    if record.whole and record.planned:
        yield planning.imagined_step(run, record)
        yield from main_notes(run, replace(record, updates=record.planned[-1:]))
        return
    if run.stepped_with.agent.has_queue:
        yield from planning.real_step_queued(run, record)
    elif record.main is None or not record.traced:  # its arithmetic could not be followed
        yield from unexplained(run, record)
    else:
        yield from main_notes(run, record)
    if record.planned:
        yield from planning.planned_notes(run, record, in_order)


def main_notes(run: LiveRun, record: StepRecord) -> Iterator[Note]:
    """The main update in full, and a line for each that goes with it."""
    main = record.main
    assert main
    roles: dict[int, Role] = {}
    if note := next_value_note(run, record):
        roles[id(record.next_value)] = "next value"
        yield note
    if parts := main.parts:
        target = written(parts.target, roles)
        yield Note(Phase.TARGET, ["target = ", *target, f" = {number(float(parts.target))}"], SPARE)
        delta: Part = (number(shown_value(parts.delta), signed=True), "delta")
        yield Note(Phase.DELTA, [("δ", "delta"), " = ", *written(parts.delta, roles), " = ", delta])
        roles |= {id(parts.delta): "delta", id(parts.step_size): "alpha"}
    drift = drift_of(main)
    if isinstance(drift, Term):
        roles[id(drift)] = "delta"
    listed_elsewhere = {id(main), *map(id, record.planned)}
    whole, others = with_correction(main, [update for update in record.updates if id(update) not in listed_elsewhere])
    yield update_note(run, whole, roles)

    traced = [one for one in others if one.parts and main.parts and one.parts.delta is main.parts.delta]
    shared = set(map(id, traced))
    yield from (other_note(run, update, roles) for update in others if id(update) not in shared)
    if main.parts and main.parts.trace is not None:
        yield trace_note(run, record, len(traced))
        if drift and "drift" in run.stepped_with.agent.wording:
            yield aside(Phase.UPDATE, run.stepped_with.agent.wording["drift"].format(value=number(float(drift))))
        recency = {entry: place for place, entry in enumerate(run.traces)}
        for update in sorted(traced, key=lambda one: recency.get(one.entry, 0)):
            line = update_note(run, update, roles)
            yield Note(Phase.UPDATE, ["  ", *(muted(part) for part in line.parts)], SPARE)
    elif not record.planned and not any(update.is_direct for update in others):
        only = f"With λ = 0 the trace vanishes at once, so only this {noun(run.stepped_with)} learned."
        if "lambda" in run.stepped_with.method.options and not run.stepped_with.lam:
            yield aside(Phase.DECAY, only, SPARE)


def with_correction(main: Update, others: list[Update]) -> tuple[Update, list[Update]]:
    """A later write that only takes something off the same entry reads better as part of the main update."""
    for update in others:
        pair, same_entry = operands(update.expression, "-"), (update.table, update.entry) == (main.table, main.entry)
        if same_entry and pair and is_a(pair[0], "entry", main.table) and pair[0] == main.new:
            expression = computed(update.new, "-", (main.expression, pair[1]))
            rest = [other for other in others if other is not update]
            return Update(main.table, main.entry, main.old, update.new, expression), rest
    return main, others


def drift_of(update: Update) -> float | None:
    """What is added to δ before it is spread, if anything is."""
    summed = operands(update.expression, "+")
    for factor in factors(summed[1]) if summed and update.parts else ():
        if (pair := operands(factor, "+")) and update.parts and pair[0] is update.parts.delta:
            return pair[1]
    return None


def muted(part: Part) -> Part:
    """An entry that is not the one in the equation does not take that one's colour."""
    return part[0] if isinstance(part, tuple) and part[1] in ("entry", "new") else part


def update_note(run: LiveRun, update: Update, roles: Roles) -> Note:
    name: Part = (name_of(run, update.table, update.entry), "new")
    result: Part = (number(update.new), "new")
    if not is_computed(update.expression):
        return Note(Phase.UPDATE, [name, " ← ", result])
    return Note(Phase.UPDATE, [name, " ← ", *written(update.expression, roles), " = ", result])


def other_note(run: LiveRun, update: Update, roles: Roles) -> Note:
    """An update beside the main one, such as that of Double Q's mean."""
    wording = run.stepped_with.agent.wording
    if update.table in wording:
        entry = name_of(run, update.table, update.entry)
        return aside(Phase.UPDATE, wording[update.table].format(entry=entry, value=number(update.new)))
    return update_note(run, update, roles)._replace(need=DETAIL)


def trace_note(run: LiveRun, record: StepRecord, earlier: int) -> Note:
    settings, decay = run.stepped_with, record.decay
    if decay:
        is_usual = decay == settings.gamma * settings.lam
        fate = f"traces now fade by {'γλ = ' if is_usual else ''}{number(decay)}"
    elif decay is None:
        fate = "each by its trace"
    else:
        cause = settings.agent.wording.get("traces cut") if settings.gamma and not run.step.done else None
        fate = f"the traces are cleared, as {cause}" if cause else "the traces are cleared"
    reached = counted(earlier, f"earlier {noun(settings)}")
    return Note(Phase.DECAY, [(f"The same δ reaches {reached}; ", "aside"), (fate, "trace")], DETAIL)


def unexplained(run: LiveRun, record: StepRecord) -> Iterator[Note]:
    """For a step that wrote nothing, or whose arithmetic could not be followed."""
    if not record.before:
        yield Note(Phase.UPDATE, ["This step changed no value."])
    for entry, old in record.before.items():
        new: Part = (number(run.value(entry)), "new")
        yield Note(Phase.UPDATE, [(run.entry_name(entry), "new"), f" went from {number(old)} to ", new], DETAIL)
