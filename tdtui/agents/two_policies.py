"""The behaviour and the target of an off-policy run as tables, and how well the one serves the other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tdtui.solvers import bellman, exact
from tdtui.worlds.world import Floats, World

RECORDED = "recorded"  # as `--behaviour`: the probabilities that a log carries


@dataclass(frozen=True, eq=False)
class TwoPolicies:
    """Each table has the probability of every pair."""

    world: World
    behaviour: Floats | None  # None if it is ε-greedy on Q, or a log's
    target: Floats | None  # None if it is greedy on Q
    target_epsilon: float

    @classmethod
    def of(cls, world: World, settings: Mapping[str, Any], learns_q: bool) -> TwoPolicies:
        """`--epsilon` adds exploring to the policy that acts, and `--target-epsilon` to the one learned about."""
        gamma, target_epsilon = settings["gamma"], settings["target-epsilon"] or 0.0
        behaviour = target = None
        if settings["behaviour"] not in ("", RECORDED):
            behaviour = exact.named_policy(world, settings["behaviour"], gamma, settings["epsilon"].constant)
        if settings["policy"] or not learns_q:
            target = exact.named_policy(world, settings["policy"], gamma, target_epsilon)
        return cls(world, behaviour, target, target_epsilon)

    @property
    def most_in_target(self) -> Floats:
        """The most probability that the target can give each pair. Any action may become the greedy one."""
        if self.target is not None:
            return self.target
        return bellman.softened(self.world, np.ones(len(self.world.pair_action)), self.target_epsilon)

    def uncovered_pair(self) -> int | None:
        """A pair that the target may take and the behaviour never does (S&B 5.5)."""
        world, recording = self.world, self.world.recording
        missing = np.zeros(len(world.pair_action), dtype=bool)
        if self.behaviour is not None:
            missing = (self.behaviour == 0) & world.reachable[world.pair_state]
        elif recording and len(recording.behaviour) and self.target is not None:
            certain = np.zeros_like(missing)  # an action of probability 1 leaves none for the others
            certain[recording.pair[recording.behaviour == 1]] = True
            missing = bellman.state_sums(world, certain)[world.pair_state] > certain
        pairs = np.flatnonzero(missing & (self.most_in_target > 0))
        return int(pairs[0]) if len(pairs) else None

    def largest_ratio(self) -> float:
        world, recording = self.world, self.world.recording
        if self.behaviour is not None:
            taken = (self.behaviour > 0) & world.reachable[world.pair_state]
            return float((self.most_in_target[taken] / self.behaviour[taken]).max())
        if recording and len(recording.behaviour):
            return float((self.most_in_target[recording.pair] / recording.behaviour).max())
        return 1.0

    def overlap(self, steps: int, least: float) -> float:
        """The chance that the two would act alike through a whole episode, or for `steps`. Below `least`, a bound."""
        world, outcomes = self.world, self.world.outcomes
        if self.behaviour is None or self.target is None or world.recording:
            return 1.0
        both = np.minimum(self.behaviour, self.target)[world.outcome_pair] * outcomes.probability
        chance: Any = np.ones(len(world.states))
        for _ in range(steps):
            onward = np.where(outcomes.ends, 1.0, chance[outcomes.next_state])
            chance, before = np.bincount(world.pair_state[world.outcome_pair], both * onward, len(chance)), chance
            if world.start @ chance < least or np.abs(chance - before).max() < 1e-9:
                break
        return float(world.start @ chance)
