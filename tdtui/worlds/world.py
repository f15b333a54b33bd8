"""A world is one table of outcomes. Sampling and solving both read it, so they cannot disagree.

States, state-action pairs and outcomes are numbered. The pairs of state `s` run from
`first_pair[s]` up to `first_pair[s + 1]`, and the outcomes of a pair likewise.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdtui.errors import value_errors
from tdtui.worlds.grid import Grid
lazy from tdtui.worlds.formats.matrices import read_matrices  # the readers import this module

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]
type Picture = Literal["grid", "chain", "blackjack", "stages", "gambler", "list"]

NONE = -1  # in place of a state or a pair
NO_ACTION = ""  # the single action of a recording that names none
EXIT = "exit"  # the one action of a state that only pays and ends


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float
    ends: bool = False
    noise: float = 0.0  # standard deviation of the reward
    fell_into: int = NONE  # the cliff or hole that was entered


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Many outcomes, a column for each field of `Outcome`."""

    probability: Floats
    next_state: Ints
    reward: Floats
    ends: Flags
    noise: Floats
    fell_into: Ints

    @classmethod
    def of(cls, rows: Sequence[Outcome]) -> Outcomes:
        numbers = np.fromiter(chain.from_iterable(rows), dtype=float)
        chance, to, reward, ends, noise, fell = numbers.reshape(-1, len(Outcome._fields)).T.copy()
        return cls(chance, to.astype(np.int64), reward, ends.astype(bool), noise, fell.astype(np.int64))


@dataclass(frozen=True, eq=False)
class Recording:
    """Recorded steps in order. Step `i` led to the world's outcome `i`."""

    pair: Ints
    next_pair: Ints  # NONE where the episode ended, or stopped without naming its next action
    last: Flags  # the last step of its episode, finished or not
    # The chance that the behaviour policy gave each step's action. Empty if the log does not say.
    behaviour: Floats = field(default_factory=lambda: np.zeros(0))
    # For each pair, whether its action was only assumed to be there. Empty if none was.
    invented: Flags = field(default_factory=lambda: np.zeros(0, dtype=bool))

    @cached_property
    def ends(self) -> Ints:
        """The number of steps up to the end of each episode."""
        return np.flatnonzero(self.last) + 1

    @property
    def episodes(self) -> int:
        return len(self.ends)


@dataclass(frozen=True, eq=False)
class World:
    name: str
    about: str
    states: tuple[str, ...]
    actions: tuple[str, ...]
    first_pair: Ints
    pair_action: Ints  # an index into `actions`
    first_outcome: Ints  # all zero for a recording, which has no model
    outcomes: Outcomes
    start: Floats  # the chance of starting in each state
    recording: Recording | None = None
    picture: Picture = "list"
    grid: Grid | None = None  # its cells are the states of the same name
    policies: Mapping[str, Floats] = field(default_factory=dict)  # the chance of each pair
    defaults: Mapping[str, str] = field(default_factory=dict)  # settings, as typed after their flags
    default_places: Mapping[str, str] = field(default_factory=dict)  # "file, line N" of each that a user wrote
    readings: tuple[str, ...] = ()  # how its text was understood, where it could have meant something else
    options: Mapping[str, str] = field(default_factory=dict)  # the flags that shaped a recording
    # After this many steps of a run, it becomes that world, which has the same states and pairs.
    changes: tuple[tuple[int, World], ...] = ()

    @staticmethod
    def from_matrices(P: ArrayLike, R: ArrayLike, **more: object) -> World:
        """A world from `P[a][s][s2]`, and `R[s]`, `R[s][a]` or `R[a][s][s2]`.

        It also takes the other keys of a JSON model: `states`, `actions`, `start`, `terminal` and `gamma`.
        """
        with value_errors():
            return read_matrices("matrices", {"P": P, "R": R, **more})

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: state for state, name in enumerate(self.states)}

    @cached_property
    def pair_state(self) -> Ints:
        return np.repeat(np.arange(len(self.states)), np.diff(self.first_pair))

    @cached_property
    def actions_in_every_state(self) -> int:
        """How many; 0 if the states differ."""
        counts = np.diff(self.first_pair)
        return int(counts[0]) if (counts == counts[0]).all() else 0

    @cached_property
    def outcome_pair(self) -> Ints:
        if self.recording:
            return self.recording.pair
        return np.repeat(np.arange(len(self.pair_action)), np.diff(self.first_outcome))

    @cached_property
    def reachable(self) -> Flags:
        """The non-terminal states that some episode can be in. Only these have values."""
        if self.recording:  # it includes the states that only its starting table names
            return np.diff(self.first_pair) > 0
        goes_on = ~self.outcomes.ends
        sources, targets = self.pair_state[self.outcome_pair[goes_on]], self.outcomes.next_state[goes_on]
        return reachable_from(self.start > 0, sources, targets)

    @cached_property
    def invented(self) -> Flags:
        """The pairs that a recording never took and nobody declared: their actions were only assumed."""
        if self.recording and len(self.recording.invented):
            return self.recording.invented
        return np.zeros(len(self.pair_action), dtype=bool)

    @cached_property
    def ending_rewards(self) -> Floats:
        return self.outcomes.reward[self.outcomes.ends]

    @property
    def deterministic(self) -> bool:
        """Whether its model gives each action just one outcome."""
        return not self.recording and len(self.outcomes.reward) == len(self.pair_action)

    @property
    def has_long_walks(self) -> bool:
        """Whether it is a sizeable map where every move costs, and no slip breaks a policy out of a loop."""
        return self.grid is not None and self.grid.move_reward < 0 and not self.grid.slip and len(self.states) > 30

    @property
    def has_actions(self) -> bool:
        return self.actions != (NO_ACTION,)

    def pairs(self, state: int) -> range:
        return range(self.first_pair.item(state), self.first_pair.item(state + 1))

    def pair_for(self, state: int, action: int) -> int:
        """NONE if the state does not have that action."""
        for pair in self.pairs(state):
            if self.pair_action.item(pair) == action:
                return pair
        return NONE

    def action_name(self, pair: int) -> str:
        return self.actions[int(self.pair_action[pair])]


def reachable_from(seeds: Flags, sources: Ints, targets: Ints) -> Flags:
    """Mark every state that the edges `sources[i]` → `targets[i]` lead to from a seed."""
    order = np.argsort(sources, kind="stable")
    first = np.searchsorted(sources[order], np.arange(len(seeds) + 1)).tolist()
    onward, marked, queue = targets[order].tolist(), seeds.tolist(), np.flatnonzero(seeds).tolist()
    for state in queue:
        for target in onward[first[state] : first[state + 1]]:
            if not marked[target]:
                marked[target] = True
                queue.append(target)
    return np.array(marked, dtype=bool)
