"""The working of dynamic programming: each state's new value, with the sums behind it, and each improvement."""

from collections.abc import Iterator

import numpy as np

from tdtui.agents.whole_table import Improvement, Sweep
from tdtui.drawing.numbers import counted, number, term
from tdtui.drawing.working.notes import DETAIL, EXTRA, RULE, SPARE, Note, Part, Phase, aside, noun
from tdtui.runs.live import LiveRun
from tdtui.solvers import bellman
from tdtui.worlds.world import World

MOST_TERMS = 4


def summed(terms: list[str], in_full: bool = False) -> str:
    if in_full or len(terms) <= MOST_TERMS:
        return " + ".join(terms)
    return " + ".join([*terms[: MOST_TERMS - 1], counted(len(terms) - MOST_TERMS + 1, "more term")])


def discount_factor(gamma: float) -> str:
    return "" if gamma == 1 else f"{number(gamma)}×"


def sweep_notes(run: LiveRun, sweep: Sweep, in_full: bool) -> Iterator[Note]:
    """`in_full` goes through the states in order. Otherwise the one that moved most comes first."""
    record, world, count = run.latest, run.world, run.step.count
    if sweep.is_turning_point:
        yield Note(Phase.UPDATE, [(sweep.stage, "alarm")], DETAIL)
    elif sweep.stage:
        yield aside(Phase.UPDATE, sweep.stage)
    if sweep.improvement:
        yield from improvements(world, sweep.improvement, in_full)
    if sweep.solved and not sweep.converged:
        yield Note(Phase.UPDATE, [f"Evaluation {count:,}: the policy's exact values, from its linear equations."])
        states = np.flatnonzero(world.reachable).tolist()
    elif sweep.solved:
        yield Note(Phase.UPDATE, ["The policy is stable: no action is better than the one that it takes."])
        return
    elif record.main is None:
        yield Note(Phase.UPDATE, [f"Sweep {count:,} changed nothing: the values have converged."])
        return
    else:
        moved = counted(len(record.before), noun(run.stepped_with))
        most = f"the largest change is {number(record.main.new - record.main.old, signed=True)}"
        yield Note(Phase.UPDATE, [f"Sweep {count:,}{' (in place)' if sweep.in_place else ''} moved {moved}; {most}:"])
        state_of = world.pair_state if run.learns_q else np.arange(len(world.states))
        states = sorted(set(state_of[np.fromiter(record.before, int)].tolist()))  # np.unique has a slow import
        if not in_full:
            first = state_of.item(record.main.entry)
            states.remove(first)
            states.insert(0, first)

    main = record.main.entry if record.main else None
    for state in states:
        entries = list(run.entries(state))
        is_main = main in entries
        for entry in sorted(entries, key=lambda entry: entry != main and not in_full):
            if in_full or entry in record.before:
                yield backup(run, sweep, entry, in_full)._replace(need=RULE if entry == main else SPARE)
            if entry == main and run.learns_q and not in_full:
                yield state_value(world, sweep, state, in_full)._replace(need=DETAIL)
        if run.learns_q and (in_full or not is_main):
            yield state_value(world, sweep, state, in_full)


def backup(run: LiveRun, sweep: Sweep, entry: int, in_full: bool) -> Note:
    factor, places = discount_factor(sweep.gamma), 4 if in_full else 3
    terms = [
        f"{number(probability, places)}×({number(reward, places)} + {factor}{term(next_value, places)})"
        for probability, reward, next_value in sweep.branches(entry)
    ]
    name, new = run.entry_name(entry), number(run.value(entry))
    indent = "  " if in_full and run.learns_q else ""
    return Note(Phase.UPDATE, [indent, (name, "new"), f" ← {summed(terms, in_full)} = ", (new, "new")])


def state_value(world: World, sweep: Sweep, state: int, in_full: bool) -> Note:
    """V from the state's action values: their largest, or their mean under the policy."""
    pairs, weights, value = world.pairs(state), sweep.weights, sweep.V.item(state)
    assert sweep.Q is not None
    q = sweep.Q[pairs.start : pairs.stop]
    if weights is None:
        how, chosen = "max Q", np.isclose(q, value, rtol=1e-11, atol=0)
    else:
        chosen = weights[pairs.start : pairs.stop] > 0
        terms = [f"{number(weights[pair], 4)}×{term(sweep.Q[pair], 4)}" for pair in pairs if weights[pair]]
        how = summed(terms, in_full) if len(terms) > 1 else "Q"
    by = f", by {action_names(world, np.array(pairs)[chosen].tolist(), in_full)}" if world.has_actions else ""
    name: Part = (f"V({world.states[state]})", "new")
    return Note(Phase.UPDATE, [name, f" = {how} = ", (number(value), "new"), (by, "aside")], SPARE)


def improvements(world: World, improvement: Improvement, in_full: bool) -> Iterator[Note]:
    """A line for each state whose action changed, with the action values that decided it."""
    before, after, q = improvement
    changed = np.flatnonzero(world.reachable & (bellman.state_sums(world, before != after) > 0)).tolist()
    for state in changed if in_full else changed[:MOST_TERMS]:
        old, new = ([pair for pair in world.pairs(state) if policy[pair]] for policy in (before, after))
        was = sum(before[pair] * q[pair] for pair in old)
        gain = f" (worth {number(q[new[0]])}, against {number(was)})"
        change = f"π({world.states[state]}): {action_names(world, old, in_full)} → "
        yield Note(Phase.UPDATE, ["  ", change, (action_names(world, new, in_full), "action"), (gain, "aside")], EXTRA)


def action_names(world: World, pairs: list[int], in_full: bool) -> str:
    if len(pairs) > 2 and len(pairs) == len(world.pairs(world.pair_state.item(pairs[0]))):
        return "any action"
    if len(pairs) > MOST_TERMS and not in_full:
        return counted(len(pairs), "action")
    return " or ".join(map(world.action_name, pairs))
