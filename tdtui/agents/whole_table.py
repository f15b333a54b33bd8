"""What the methods that update their whole table at once report, since there is no single update to trace."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tdtui.worlds.world import Flags, Floats, World


class SweptPolicy(NamedTuple):
    """Where dynamic programming stands."""

    V: Floats  # which the next sweep bootstraps on
    greedy: Flags  # the pairs to draw as arrows beside it
    is_held: bool  # it keeps a policy between sweeps, so that may not be greedy on V
    contracts: bool  # γᵏ bounds its error


class Branch(NamedTuple):
    """One term of an expected update: probability × (reward + γ × next_value)."""

    probability: float
    reward: float
    next_value: float


class Improvement(NamedTuple):
    """Two policies, and the action values that led from one to the other."""

    before: Floats
    after: Floats
    Q: Floats


@dataclass(frozen=True)
class Sweep:
    world: World
    gamma: float
    in_place: bool
    weights: Floats | None  # the policy under which action values were averaged; None if their largest was taken
    looked_up: Floats  # the state values that it read
    V: Floats  # and those that it left
    Q: Floats | None  # None for a method that keeps only V
    converged: bool
    solved: bool  # it solved its policy's equations, in place of sweeping
    improvement: Improvement | None  # if it began by changing its policy
    stage: str  # what it was part of
    is_turning_point: bool

    def values_seen_from(self, state: int) -> Floats:
        """The state values as they stood when it came to this state."""
        return np.append(self.V[:state], self.looked_up[state:]) if self.in_place else self.looked_up

    def branches(self, entry: int) -> list[Branch]:
        """The terms that it summed for an entry."""
        world, outcomes = self.world, self.world.outcomes
        if self.Q is None and self.weights is not None:
            state, weights = entry, {pair: self.weights[pair] for pair in world.pairs(entry)}
        else:
            state, weights = world.pair_state.item(entry), {entry: 1.0}
        V = self.values_seen_from(state)
        return [
            Branch(
                weight * outcomes.probability[outcome],
                outcomes.reward[outcome],
                0.0 if outcomes.ends[outcome] else V[outcomes.next_state[outcome]],
            )
            for pair, weight in weights.items()
            if weight
            for outcome in range(world.first_outcome[pair], world.first_outcome[pair + 1])
        ]


class Batch(NamedTuple):
    """The equations of a batch: visits(s) V(s) = rewards(s) + discount × Σ links(s, s′) V(s′)."""

    visits: list[int]
    rewards: list[float]
    discount: float
    links: dict[tuple[int, int], float]
    endless: list[int]  # the states that have no finite value yet
