"""All that one step did to an agent. The panels, `--explain` and lessons read this, and redo none of its maths."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tdtui.agents.agent import Agent
from tdtui.agents.episode import WeightedEpisode
from tdtui.agents.whole_table import Batch, Sweep
from tdtui.explain.terms import Term, definition, extreme, is_a, leaves, operands
from tdtui.explain.tracing import TooLong, Tracer, Write, tracing
from tdtui.explain.updates import Update
from tdtui.worlds.world import NONE, Floats

LONGEST_EPISODE = 50_000  # whose end is traced for the screen, in about 40 ms
NEGLIGIBLE = 1e-4  # a smaller change, as a share of the value, does not count as moving it


@dataclass
class StepRecord:
    updates: list[Update] = field(default_factory=list)  # in the order that they were made
    complete: bool = True  # otherwise the step made more updates than these
    before: dict[int, float] = field(default_factory=dict)  # the old value of each entry that the step changed
    times: range = range(0)  # for a method that waits: the time steps whose turn came
    skipped: frozenset[int] = frozenset()  # those of them that it passed over
    cut_off: range = range(0)  # those of them whose returns a ratio of 0 leaves with no weight
    last_zero: int = NONE  # the time step of that ratio
    stored: dict[tuple[str, int], float] = field(default_factory=dict)  # what was written to the agent's other lists
    writes: list[Write] = field(default_factory=list)  # the same, in order and with what was there before
    assigned: dict[str, float] = field(default_factory=dict)  # what it computed and left in the agent's attributes
    returns: list[float] = field(default_factory=list)  # the G of each of `times`
    traced: bool = True  # otherwise only the changes are known, and not their arithmetic
    sweep: Sweep | None = None
    batch: Batch | None = None
    has_model: bool = False  # so an update that does not use the real reward is a planned one
    whole: StepRecord | None = None  # if this is only the first part of a step

    def first_part(self, count: int, table: str) -> StepRecord:
        """The step as it stood after this many of its updates. `table` names the one that `before` is about."""
        return replace(self, updates=self.updates[:count], before=old_values(self.updates[:count], table), whole=self)

    @cached_property
    def main(self) -> Update | None:
        """The update that stands for the step: the first direct one; of a waiting method or a part, the last."""
        if (self.times or self.whole) and self.updates:
            return self.updates[-1]
        return next((update for update in self.updates if update.is_direct), self.updates[0] if self.updates else None)

    @cached_property
    def planned(self) -> list[Update]:
        """The updates that learned from a model's reward, and not from a real one."""
        if self.times or not self.has_model:
            return []
        return [update for update in self.updates if update.is_direct and not update.is_real]

    @cached_property
    def next_value(self) -> float | None:
        """The estimate of what follows S′ that the step bootstrapped on."""
        if self.times and (returns := [index for name, index in self.stored if name == "G"]):
            return definition(self.stored["G", max(returns)])
        horizon = self.main and self.main.horizon
        return horizon.next_value if horizon else None

    @cached_property
    def changed(self) -> list[int]:
        """The entries that the step changed, the main update's first."""
        first = [self.main.entry] if self.main and self.main.entry in self.before else []
        return first + [entry for entry in sorted(self.before) if entry not in first]

    @property
    def looked_at(self) -> list[int]:
        """The entries that the next value was read from."""
        term = self.next_value
        if isinstance(term, Term) and extreme(term):
            return [one.index for one in term.row if one == term]
        return [] if term is None else sorted({leaf.index for leaf in leaves(term) if leaf.kind == "entry"})

    @cached_property
    def traces(self) -> dict[int, float]:
        """Each entry's trace as the update used it."""
        traced = [update for update in self.updates if update.parts and update.parts.trace is not None]
        return {update.entry: float(update.parts.trace) for update in traced if update.parts and update.parts.trace}

    @cached_property
    def ratios(self) -> dict[int, float]:
        """Each π/b that importance sampling worked out, by time step and in time order."""
        return dict(sorted((time, rho) for (name, time), rho in self.stored.items() if name == "rho"))

    @property
    def decay(self) -> float | None:
        """What the traces were multiplied by afterwards."""
        trace = self.main and self.main.parts and self.main.parts.trace
        if not isinstance(trace, Term):
            return None
        product = operands(self.stored.get((trace.name, trace.index), 0.0), "*")
        return next((float(factor) for factor in product if not is_a(factor, "trace")), None)

    @property
    def largest_delta(self) -> float:
        """Where an update has no δ, the size of its change stands in."""
        sizes = (abs(update.parts.delta) for update in self.updates if update.parts)
        return max(sizes, default=max((abs(update.new - update.old) for update in self.updates), default=0.0))


def moves_value(update: Update) -> bool:
    return not math.isclose(update.old, update.new, rel_tol=NEGLIGIBLE)


def old_values(updates: list[Update], table: str) -> dict[int, float]:
    """Of the entries that end up changed."""
    written = [update for update in updates if update.table == table]
    old = {update.entry: update.old for update in reversed(written)}
    new = {update.entry: update.new for update in written}
    return {entry: old[entry] for entry in new if new[entry] != old[entry]}


def record_step(agent: Agent, take: Callable[[], object], most: float = math.inf) -> StepRecord:
    """Record the one step that `take` makes the agent take. Past `most` updates it stops, and the agent is unusable."""
    record, first = StepRecord(), 0 if agent.done else agent.first_waiting()
    if agent.has_step_size and isinstance(getattr(agent, agent.table_name), list):
        tracer = Tracer(most, LONGEST_EPISODE if most < math.inf else math.inf)
        try:
            with tracing(agent, tracer):
                take()
        except TooLong:
            record.complete = False
        record.updates, record.stored = tracer.updates, tracer.stored
        record.writes, record.assigned = tracer.writes, tracer.assigned
        # A user's only update may be real, and yet have lost track of its reward in a call such as `np.clip`.
        record.has_model = agent.has_model or any(update.is_real for update in tracer.updates)
        record.before = old_values(tracer.updates, agent.table_name)
    else:
        values = agent.values()
        take()
        record_changes(record, agent, values, agent.values())
    if agent.waits:
        record.times = range(first, agent.first_waiting())
        record.skipped = frozenset(filter(agent.skips, record.times)) if agent.first_visit else frozenset()
        record.returns = agent.episode.G[record.times.start : record.times.stop]
    if isinstance(agent.episode, WeightedEpisode) and record.ratios:
        weighed = range(max(record.ratios), min(record.ratios) - 1, -1)  # a long episode's middle is not among `stored`
        record.last_zero = next((time for time in weighed if agent.episode.rho[time] == 0), NONE)
        last = record.last_zero - 1 if agent.learns_q else record.last_zero  # Q(S,A) takes A as given
        record.cut_off = range(first, min(last + 1, record.times.stop))
    return record


def record_changes(record: StepRecord, agent: Agent, old: Floats, new: Floats) -> None:
    """For a method that updates its whole table at once. Its one listed update is of the entry that moved most."""
    changed = np.flatnonzero(new != old)
    record.before = dict(zip(changed.tolist(), old[changed].tolist(), strict=True))
    record.traced, record.sweep, record.batch = False, agent.latest_sweep(), agent.latest_batch()
    if len(changed):
        entry = int(np.abs(new - old).argmax())
        record.updates = [Update(agent.table_name, entry, old.item(entry), new.item(entry), new.item(entry))]
