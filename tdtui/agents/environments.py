"""Where transitions come from: a world's model, or a recording. An agent cannot tell which."""

from functools import lru_cache
from typing import Any

import numpy as np

from tdtui.agents.rng import Rng, sample
from tdtui.agents.tables import as_list
from tdtui.worlds.world import World


@lru_cache(maxsize=4)
def outcome_lists(world: World) -> dict[str, Any]:
    """The copies of a run share them, since a large map's are slow to make."""
    columns = vars(world.outcomes) | {"first_pair": world.first_pair, "first_outcome": world.first_outcome}
    return {name: as_list(column) for name, column in columns.items()}


class Environment:
    """Samples the world's table of outcomes."""

    constants = ("deterministic", "noisy")  # when compiled

    def __init__(self, world: World, max_steps: int, rng: Rng) -> None:
        self.rng = rng
        self.max_steps = max_steps  # of this episode
        self.deterministic = world.deterministic
        self.noisy = bool(world.outcomes.noise.any())
        outcomes = outcome_lists(world)
        self.first_pair = outcomes["first_pair"]
        self.first_outcome = outcomes["first_outcome"]
        self.starts = as_list(np.flatnonzero(world.start))
        self.start_probability = as_list(world.start[world.start > 0])

        # By outcome.
        self.probability = outcomes["probability"]
        self.next_state = outcomes["next_state"]
        self.reward = outcomes["reward"]
        self.noise = outcomes["noise"]
        self.terminated = outcomes["ends"]
        self.fell_into = outcomes["fell_into"]

    def reset(self) -> int:
        """The first state of a new episode."""
        state: int = self.starts[sample(self.start_probability, 0, len(self.starts), self.rng)]
        return state

    def step(self, pair: int) -> int:
        """The outcome of taking an action in a state."""
        first: int = self.first_outcome[pair]
        last = self.first_outcome[pair + 1]
        return first if last == first + 1 else sample(self.probability, first, last, self.rng)

    def seek(self, steps: int, time: int) -> None:
        """Go to where a run is after this many steps, `time` of them in its latest episode."""


class ExploringStarts(Environment):
    """Begins each episode in any state that has a value, all equally likely (S&B 5.3)."""

    def __init__(self, world: World, max_steps: int, rng: Rng) -> None:
        super().__init__(world, max_steps, rng)
        self.starts = as_list(np.flatnonzero(world.reachable))

    def reset(self) -> int:
        state: int = self.starts[int(self.rng.random() * len(self.starts))]
        return state


class Replay(Environment):
    """Gives a recording's steps in order, whatever the action."""

    def __init__(self, world: World, rng: Rng) -> None:
        assert world.recording
        super().__init__(world, 0, rng)
        self.row = 0  # the next one
        self.at_start = True
        self.pairs = as_list(world.recording.pair)
        self.next_pairs = as_list(world.recording.next_pair)
        self.states = as_list(world.pair_state)
        lengths = np.diff(world.recording.ends, prepend=0)
        self.lengths = as_list(np.repeat(lengths, lengths))  # of each row's episode

    def reset(self) -> int:
        self.max_steps, self.at_start = self.lengths[self.row], True
        state: int = self.states[self.pairs[self.row]]
        return state

    def step(self, pair: int) -> int:
        self.row += 1
        self.at_start = False
        return self.row - 1

    def seek(self, steps: int, time: int) -> None:
        self.row = steps
        if time:
            self.max_steps = self.lengths[steps - time]

    def next_pair(self) -> int:
        """The one that the recording takes next; NONE where it stops without naming one."""
        pair: int = self.pairs[self.row] if self.at_start else self.next_pairs[self.row - 1]
        return pair
