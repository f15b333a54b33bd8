"""What a run that plans believes, where that is wrong, and what waits in its queue."""

from copy import copy
from typing import NamedTuple

import numpy as np

from tdtui.agents.priority_queue import most_urgent_first
from tdtui.explain.record import StepRecord
from tdtui.runs.live import LiveRun
from tdtui.worlds.world import Flags, Floats, Ints, World


class Beliefs(NamedTuple):
    """A model, by pair."""

    known: Flags
    next_state: Ints
    reward: Floats
    terminated: Flags

    def stale(self, world: World) -> Flags:
        """The pairs whose remembered outcome the world can no longer give."""
        if world.recording:  # it never changes, and may be very long
            return np.zeros_like(self.known)
        outcomes, pair = world.outcomes, world.outcome_pair
        same_place = (outcomes.next_state == self.next_state[pair]) & (outcomes.ends == self.terminated[pair])
        same_reward = (outcomes.reward == self.reward[pair]) | (outcomes.noise > 0)
        possible = np.zeros(len(self.known), dtype=bool)
        possible[pair[same_place & same_reward]] = True
        return self.known & ~possible


def beliefs_of(run: LiveRun) -> Beliefs:
    model = run.agent.learned_model()
    return Beliefs(model.array("last_tried") > 0, *map(model.array, ("next_state", "reward", "terminated")))


class QueueEvents(NamedTuple):
    popped: list[float]  # each planned update's priority
    pushed: list[list[tuple[int, float]]]  # the pairs queued by the real step, and then by each planned update


def queue_events(record: StepRecord) -> QueueEvents:
    events = QueueEvents([], [[]])
    for write in record.writes:
        if write.name == "priority" and write.new:
            events.pushed[-1].append((write.place, write.new))
        elif write.name == "priority":
            events.popped.append(write.old)
            events.pushed.append([])
    for pushed in events.pushed:
        pushed.sort(key=lambda one: (-one[1], one[0]))
    return events


def queue_of(run: LiveRun) -> list[tuple[int, float]] | None:
    """The waiting pairs and their priorities, in order. None for a method that has no queue."""
    priorities = run.agent.queued_priorities()
    if priorities is None:
        return None
    priority = np.array(priorities)
    if isinstance(run, PartOfStep):  # undo what is still to come
        done = len(run.part.updates)
        for write in reversed(run.part.writes):
            if write.name == "priority" and (write.after > done or (write.after == done and not write.new)):
                priority[write.place] = write.old
    waiting = np.flatnonzero(priority)
    pairs = waiting[most_urgent_first(priority[waiting])]
    return list(zip(pairs.tolist(), priority[pairs].tolist(), strict=True))


class PartOfStep(LiveRun):
    """A copy of a run, only to look at, that can show its latest step with just some of the updates made."""

    def __init__(self, run: LiveRun) -> None:
        """It shares all but Q with the run, since a large model is slow to copy. So the run must stay still."""
        self.whole = self.part = run.latest
        vars(self).update(vars(run), agent=copy(run.agent), _flat=(run.step.count, {}))
        self.agent.Q = [list(row) for row in run.agent.Q]

    def show(self, count: int) -> None:
        """Make it as it was after this many of the step's updates."""
        made, to_come = self.whole.updates[:count], self.whole.updates[count:]
        values = self.values
        for update in reversed(to_come):
            values[update.entry] = update.old
        for update in made:
            values[update.entry] = update.new
        self.show_values(values)
        self.part = self.whole.first_part(count, self.agent.table_name)

    def explain(self, most: float = 0) -> StepRecord:
        return self.part
