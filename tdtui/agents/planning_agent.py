"""What the methods that plan share: a learned model, and one update for real and imagined steps alike (S&B 8.1)."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from tdtui.agents.agent import Agent, Parameter
from tdtui.agents.model import Model
from tdtui.agents.tables import flatten
from tdtui.worlds.world import World

PLANNING = Parameter(
    "planning",
    5,
    "updates planned from the model after each step",
    bounds=(0, 1000),
    symbol="plan",
    keys="yY",
    stops=(0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000),
)


class PlanningAgent(Agent):
    has_model = True
    takes = ("next-action",)
    parameters: ClassVar[tuple[Parameter, ...]] = (PLANNING,)
    saved = {"model": "model", "updates": "N"}
    cautious_alpha: ClassVar[str] = "0.1"  # where outcomes vary, so that replaying one of them does less harm
    planning: int

    def setup(self) -> None:
        self.model = Model(self.action_counts)
        self.N = self.table(0)  # each pair's updates, real and planned

    def learn(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        """Q-learning's update."""
        Q, N = self.Q, self.N
        next_value = 0.0 if terminated else max(Q[s2])
        delta = r + self.gamma * next_value - Q[s][a]
        N[s][a] += 1
        Q[s][a] += self.step_size(N[s][a]) * delta

    def learned_model(self) -> Model:
        return self.model

    def updates_made(self) -> int:
        return int(flatten(self.N, self.action_counts).sum())

    @classmethod
    def defaults_in(cls, world: World) -> Mapping[str, str]:
        return {"alpha": cls.cautious_alpha} if outcomes_vary(world) else {}

    @classmethod
    def caveat(cls, world: World, settings: Mapping[str, Any]) -> str | None:
        if settings["planning"] and outcomes_vary(world):
            return "A last-outcome model is wrong here: outcomes vary, and it plans as if the last one were certain."
        return None


@lru_cache(maxsize=4)
def outcomes_vary(world: World) -> bool:
    """Whether some action can have more than one result."""
    outcomes = world.outcomes
    for column in (outcomes.next_state, outcomes.reward):
        last = np.zeros(len(world.pair_action))
        last[world.outcome_pair] = column
        if (last[world.outcome_pair] != column).any():
            return True
    return bool(outcomes.noise.any())
