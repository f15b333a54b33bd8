"""Batch learning: the values that replaying every episode so far, again and again, would converge to (S&B 6.3).

Each visit says "this state is worth this reward plus this much of that state". The fixed point is then a linear
system, so it is solved, not replayed.
"""

import math
from typing import Any

import numpy as np

from tdtui.agents.waiting_agent import MonteCarloAgent
from tdtui.agents.whole_table import Batch
from tdtui.solvers.linear import Links, solve_chain


class Totals:
    """All the visits so far, summed."""

    def __init__(self, states: int) -> None:
        self.rewards = [0.0] * states
        self.links: dict[tuple[int, int], float] = {}  # the weight that each state puts on another's value
        self.endless: list[int] = []  # the states that have no finite value yet

    def link(self, s: int, s2: int, weight: float) -> None:
        self.links[s, s2] = self.links.get((s, s2), 0.0) + weight

    def state(self) -> dict[str, Any]:
        return {
            "rewards": np.array(self.rewards),
            "links": np.array(list(self.links), dtype=np.int64).ravel(),
            "weights": np.array(list(self.links.values())),
            "endless": np.array(self.endless, dtype=np.int64),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.rewards, self.endless = state["rewards"].tolist(), state["endless"].tolist()
        links = map(tuple, state["links"].reshape(-1, 2).tolist())
        self.links = dict(zip(links, state["weights"].tolist(), strict=True))


class BatchAgent(MonteCarloAgent):
    needs = ("batch",)
    learns_q = False
    has_step_size = False
    compiles = False
    saved = {"batch": "totals"}
    watched = True  # otherwise nobody reads V between episodes, and it is solved only in `catch_up`

    def setup(self) -> None:
        super().setup()
        self.initial = list(self.V)
        self.totals = Totals(len(self.V))

    @property
    def link_discount(self) -> float:
        return 1.0

    def solve(self) -> None:
        """N(s) V(s) = rewards(s) + Σ links(s, s′) V(s′). A state that was never left keeps its starting value."""
        leak = [float(count or 1) for count in self.N]
        rewards = [self.totals.rewards[s] if count else self.initial[s] for s, count in enumerate(self.N)]
        links: Links = [{} for _ in leak]
        discount = self.link_discount
        for (s, s2), weight in self.totals.links.items():
            links[s][s2] = discount * weight
            leak[s] -= discount * weight
        values = solve_chain(links, leak, rewards)
        self.totals.endless = [s for s, value in enumerate(values) if not math.isfinite(value)]
        for s in self.totals.endless:
            values[s] = self.initial[s]
        self.V[:] = values

    def catch_up(self) -> None:
        if not self.watched:
            self.solve()

    def latest_batch(self) -> Batch:
        totals = self.totals
        return Batch(list(self.N), list(totals.rewards), self.link_discount, dict(totals.links), totals.endless)

    def without_value(self) -> list[int]:
        return self.totals.endless
