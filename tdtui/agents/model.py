"""A model of the world, learned from experience: the last outcome seen of each pair (S&B 8.2)."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdtui.agents.rng import Rng
from tdtui.agents.tables import as_array

SAVED_LISTS: dict[str, type] = {
    "reward": float,
    "terminated": bool,
    **dict.fromkeys(["next_state", "last_tried", "states", "tried_count", "tried"], np.int64),
}


class Model:
    """Its lists are flat, by pair, so that a checkpoint of a large one is quick. An untried action stays put, for 0."""

    def __init__(self, action_counts: Sequence[int]) -> None:
        self.first_pair = [0, *accumulate(action_counts)]
        states = np.repeat(np.arange(len(action_counts)), action_counts)
        self.S: list[int] = states.tolist()  # each pair's state,
        self.A: list[int] = (np.arange(len(states)) - np.array(self.first_pair)[states]).tolist()  # and its action

        self.reward = [0.0] * len(self.S)
        self.next_state = list(self.S)
        self.terminated = [False] * len(self.S)
        self.time = 0  # real steps so far
        self.last_tried = [0] * len(self.S)  # the time; 0 for never

        # What there is to draw from, in the order first seen.
        self.state_count = 0
        self.states = [0] * len(action_counts)
        self.tried_count = [0] * len(action_counts)
        self.tried = [0] * len(self.S)  # each state's actions, from the place of its first pair on

    def record(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        pair = self.first_pair[s] + a
        if not self.tried_count[s]:
            self.states[self.state_count] = s
            self.state_count += 1
        if not self.last_tried[pair]:
            self.tried[self.first_pair[s] + self.tried_count[s]] = a
            self.tried_count[s] += 1
        self.time += 1
        self.last_tried[pair] = self.time
        self.reward[pair], self.next_state[pair], self.terminated[pair] = r, s2, terminated

    def predict(self, s: int, a: int) -> tuple[float, int, bool]:
        pair = self.first_pair[s] + a
        return self.reward[pair], self.next_state[pair], self.terminated[pair]

    def random_state(self, rng: Rng) -> int:
        """One that an action has been taken in."""
        return self.states[int(rng.random() * self.state_count)]

    def random_action(self, s: int, rng: Rng) -> int:
        """One that has been taken in this state."""
        return self.tried[self.first_pair[s] + int(rng.random() * self.tried_count[s])]

    def steps_since(self, s: int, a: int) -> int:
        return self.time - self.last_tried[self.first_pair[s] + a]

    def array(self, name: str) -> NDArray[Any]:
        """A copy of one of its lists."""
        return as_array(getattr(self, name), SAVED_LISTS[name])

    def state(self) -> dict[str, Any]:
        lists = {name: self.array(name) for name in SAVED_LISTS}
        return lists | {"time": self.time, "state_count": self.state_count}

    def restore(self, state: dict[str, Any]) -> None:
        self.time, self.state_count = state["time"], state["state_count"]
        for name in SAVED_LISTS:
            getattr(self, name)[:] = state[name].tolist()
