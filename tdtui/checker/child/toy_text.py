"""Gymnasium's four tabular worlds, for old `gym` and for machines without Gymnasium."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from tdtui.checker.child.gym_core import Discrete, Env, TupleSpace

type Outcomes = list[tuple[float, int, float, bool]]

LAKES = {
    "4x4": ["SFFF", "FHFH", "FFFH", "HFFG"],
    "8x8": ["SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF", "FFFHFFFG"],
}
TAXI_MAP = ["+---------+", "|R: | : :G|", "| : | : : |", "| : : : : |", "| | : | : |", "|Y| : |B: |", "+---------+"]


class TableEnv(Env):
    """Samples `P[state][action]`."""

    def __init__(self, states: int, actions: int, P: Any, start: Any) -> None:
        self.nS, self.nA, self.P = states, actions, P
        self.initial_state_distrib = self.isd = np.asarray(start, dtype=float) / np.sum(start)
        self.observation_space, self.action_space = Discrete(states), Discrete(actions)
        self.s = int(np.argmax(start))

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        Env.reset(self, seed=seed)
        self.s = int(self.np_random.choice(self.nS, p=self.initial_state_distrib))
        return self.s, self.info(1.0)

    def step(self, action: Any) -> Any:
        outcomes, draw = self.P[self.s][action], self.np_random.random()
        for chance, next_state, reward, terminated in outcomes:  # noqa: B007 (the last one is kept)
            draw -= chance
            if draw < 0:
                break
        self.s, self.lastaction = int(next_state), action
        return self.s, reward, terminated, False, self.info(chance)

    def info(self, chance: float) -> dict[str, Any]:
        return {"prob": chance}

    def tabulate(self, states: int, actions: int, start: Any) -> None:
        P = {s: {a: self.outcomes(s, a) for a in range(actions)} for s in range(states)}
        TableEnv.__init__(self, states, actions, P, start)

    def outcomes(self, s: int, a: int) -> Outcomes:
        raise NotImplementedError


def moved(s: int, move: tuple[int, int], height: int, width: int) -> int:
    row, column = divmod(s, width)
    return min(max(row + move[0], 0), height - 1) * width + min(max(column + move[1], 0), width - 1)


class FrozenLakeEnv(TableEnv):
    MOVES = ((0, -1), (1, 0), (0, 1), (-1, 0))

    def __init__(
        self,
        render_mode: str | None = None,
        desc: Any = None,
        map_name: str | None = "4x4",
        is_slippery: bool = True,
        success_rate: float = 1 / 3,
        reward_schedule: tuple[float, float, float] = (1, 0, 0),
    ) -> None:
        if desc is None:
            desc = LAKES[map_name] if map_name else generate_random_map()
        self.desc = np.asarray(desc, dtype="c")
        self.nrow, self.ncol = self.desc.shape
        self.tiles = self.desc.tobytes().decode()
        self.rewards = dict(zip("GHF", reward_schedule, strict=True))
        aside = (1 - success_rate) / 2
        self.turns = {-1: aside, 0: success_rate, 1: aside} if is_slippery else {0: 1.0}
        self.tabulate(len(self.tiles), 4, [tile == "S" for tile in self.tiles])

    def outcomes(self, s: int, a: int) -> Outcomes:
        if self.tiles[s] in "GH":
            return [(1.0, s, 0, True)]
        found = []
        for turn, chance in self.turns.items():
            to = moved(s, self.MOVES[(a + turn) % 4], self.nrow, self.ncol)
            found.append((chance, to, self.rewards.get(self.tiles[to], self.rewards["F"]), self.tiles[to] in "GH"))
        return found


def generate_random_map(size: int = 8, p: float = 0.8, seed: int | None = None) -> list[str]:
    """A lake with a staircase of ice from the start to the goal."""
    rng = random.Random(random.random() if seed is None else seed)
    tiles = rng.choices("FH", [p, 1 - p], k=size * size)
    cell = 0
    for move in rng.sample([1, size] * (size - 1), 2 * (size - 1)):
        cell += move
        tiles[cell] = "F"
    tiles[0], tiles[-1] = "S", "G"
    return ["".join(tiles[first : first + size]) for first in range(0, size * size, size)]


class CliffWalkingEnv(TableEnv):
    MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))
    shape = (4, 12)
    start_state_index = 36

    def __init__(self, render_mode: str | None = None, is_slippery: bool = False) -> None:
        self.turns = (-1, 0, 1) if is_slippery else (0,)
        self.tabulate(48, 4, np.arange(48) == 36)

    def outcomes(self, s: int, a: int) -> Outcomes:
        chance = 1 / len(self.turns)
        targets = (moved(s, self.MOVES[(a + turn) % 4], *self.shape) for turn in self.turns)
        return [(chance, 36, -100, False) if 36 < to < 47 else (chance, to, -1, to == 47) for to in targets]


class TaxiEnv(TableEnv):
    locs = ((0, 0), (0, 4), (4, 0), (4, 3))
    IN_TAXI = 4

    def __init__(self, render_mode: str | None = None) -> None:
        self.desc = np.asarray(TAXI_MAP, dtype="c")
        waiting = [tuple(self.decode(s))[2:] for s in range(500)]
        self.tabulate(500, 6, [passenger not in (self.IN_TAXI, goal) for passenger, goal in waiting])

    def encode(self, row: int, column: int, passenger: int, destination: int) -> int:
        return ((row * 5 + column) * 5 + passenger) * 4 + destination

    def decode(self, s: int) -> Iterator[int]:
        return iter((s // 100, s // 20 % 5, s // 4 % 5, s % 4))

    def outcomes(self, s: int, a: int) -> Outcomes:
        row, column, passenger, destination = self.decode(s)
        stop = self.locs.index((row, column)) if (row, column) in self.locs else None
        reward, terminated = -1, False
        if a < 2:
            row = min(row + 1, 4) if a == 0 else max(row - 1, 0)
        elif a < 4:
            side = 1 if a == 2 else -1
            if TAXI_MAP[1 + row][2 * column + 1 + side] == ":":
                column += side
        elif a == 4 and passenger == stop:
            passenger = self.IN_TAXI
        elif a == 5 and passenger == self.IN_TAXI and stop is not None:
            passenger, terminated = stop, stop == destination
            reward = 20 if terminated else -1
        else:
            reward = -10
        return [(1.0, self.encode(row, column, passenger, destination), reward, terminated)]

    def action_mask(self, s: int) -> Any:
        return np.array([self.P[s][a][0][1] != s for a in range(6)], dtype=np.int8)

    def info(self, chance: float) -> dict[str, Any]:
        return {"prob": chance, "action_mask": self.action_mask(self.s)}


class BlackjackEnv(Env):
    def __init__(self, render_mode: str | None = None, natural: bool = False, sab: bool = False) -> None:
        self.natural, self.sab = natural, sab
        self.action_space = Discrete(2)
        self.observation_space = TupleSpace((Discrete(32), Discrete(11), Discrete(2)))

    def card(self) -> int:
        return min(int(self.np_random.integers(1, 14)), 10)

    def _get_obs(self) -> tuple[int, int, int]:
        return points(self.player), self.dealer[0], int(points(self.player) != sum(self.player))

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        Env.reset(self, seed=seed)
        self.dealer, self.player = [self.card(), self.card()], [self.card(), self.card()]
        return self._get_obs(), {}

    def step(self, action: Any) -> Any:
        if action:
            self.player.append(self.card())
            bust = points(self.player) > 21
            return self._get_obs(), -1.0 if bust else 0.0, bust, False, {}
        while points(self.dealer) < 17:
            self.dealer.append(self.card())
        player, dealer = (points(hand) if points(hand) <= 21 else 0 for hand in (self.player, self.dealer))
        reward = float(np.sign(player - dealer))
        if sorted(self.player) == [1, 10]:
            if self.sab and sorted(self.dealer) != [1, 10]:
                reward = 1.0
            elif self.natural and not self.sab and reward == 1:
                reward = 1.5
        return self._get_obs(), reward, True, False, {}


def points(hand: list[int]) -> int:
    return sum(hand) + 10 if 1 in hand and sum(hand) <= 11 else sum(hand)
