"""Collect recorded steps, from whichever reader, into a world that replays them."""

from array import array
from dataclasses import replace

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.grid import MOVES, STANDARD_TILES, Grid, cell_position
from tdtui.worlds.limits import MAX_ACTIONS, MAX_PAIRS, MAX_ROWS, MAX_SIDE, MAX_STATES
from tdtui.worlds.names import Numbering
from tdtui.worlds.world import NO_ACTION, NONE, Ints, Outcomes, Recording, World

DEFAULTS = {"algo": "td", "alpha": "0.1", "gamma": "1"}


class Recorder:
    """Steps are kept in packed arrays, so that a million of them take little memory."""

    def __init__(self) -> None:
        self.states = Numbering("state", MAX_STATES)
        self.actions = Numbering("action", MAX_ACTIONS)
        self._steps = array("i")  # state, action and next state of each
        self._rewards = array("d")
        self._stops = array("i")  # last step, whether it ended, and next action of each episode

    def step(self, state: int, action: int, reward: float, next_state: int) -> None:
        """`action` is 0 if the recording names none, and `next_state` is NONE for an ending with no name."""
        if len(self._rewards) == MAX_ROWS:
            raise BadInput(f"there are more steps than the limit of {MAX_ROWS:,}: keep fewer episodes")
        self._steps.extend((state, action, next_state))
        self._rewards.append(reward)

    def stop(self, ended: bool, next_action: int = NONE) -> None:
        """Close the episode. One that has not ended may name the action that it would have taken next."""
        self._stops.extend((len(self._rewards) - 1, ended, next_action))

    def world(self, name: str) -> World:
        if not self._stops:
            raise BadInput("there are no steps: record at least one state and its reward")
        state, action, next_state = (np.array(self._steps[part::3], dtype=np.int64) for part in range(3))
        stop, ended, next_action = np.array(self._stops, dtype=np.int64).reshape(-1, 3).T
        steps, states, actions = len(state), list(self.states), _in_order(list(self.actions) or [NO_ACTION])
        ends, last = np.zeros(steps, dtype=bool), np.zeros(steps, dtype=bool)
        ends[stop], last[stop] = ended, True
        if NONE in next_state:
            next_state[next_state == NONE] = len(states)
            states.append(self._spare_name())

        acts = np.zeros(len(states), dtype=bool)
        acts[state] = acts[next_state[~ends]] = True
        first_pair = np.concatenate([[0], np.cumsum(acts * len(actions))])
        if first_pair[-1] > MAX_PAIRS:
            raise BadInput(f"its states and actions make more pairs than the limit of {MAX_PAIRS:,}")
        position = np.array([actions.index(action) for action in self.actions or actions])
        pair = first_pair[state] + position[action]
        next_pair = np.roll(pair, -1)
        known = (next_action != NONE if self.actions else True) & ~ends[stop]
        next_pair[stop] = np.where(known, first_pair[next_state[stop]] + position[next_action], NONE)

        world = World(
            name=name,
            about=f"{_counted(len(stop), 'recorded episode')}, {_counted(steps, 'step')}",
            states=tuple(states),
            actions=tuple(actions),
            first_pair=first_pair,
            pair_action=np.tile(np.arange(len(actions)), int(acts.sum())),
            first_outcome=np.zeros(first_pair[-1] + 1, dtype=np.int64),
            outcomes=Outcomes(
                np.ones(steps), next_state, np.array(self._rewards), ends, np.zeros(steps), np.full(steps, NONE)
            ),
            start=np.bincount(state[np.roll(last, 1)], minlength=len(states)) / len(stop),
            recording=Recording(pair, next_pair, last),
            defaults=DEFAULTS,
        )
        grid = _as_map(list(self.states), actions, next_state[ends])
        return replace(world, picture="grid", grid=grid) if grid else world

    def _spare_name(self) -> str:
        names = ("end", *(f"end {number}" for number in range(2, len(self.states) + 2)))
        return next(name for name in names if name not in self.states.spellings)


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _in_order(actions: list[str]) -> list[str]:
    return [move for move in MOVES if move in actions] if set(actions) <= set(MOVES) else actions


def _as_map(states: list[str], actions: list[str], endings: Ints) -> Grid | None:
    """The log of a gridworld is drawn as a map, though it cannot say where the walls were."""
    cells = [cell for cell in map(cell_position, states) if cell and max(cell) < MAX_SIDE]
    if len(cells) < len(states) or not set(actions) <= set(MOVES):
        return None
    rows, columns = {row for row, _ in cells}, {column for _, column in cells}
    if len(columns) == 1 and columns != {0}:  # s1, s2, s3 are numbered states, not the 19th column of a map
        return None
    goals = {cells[state] for state in set(endings.tolist()) if state < len(cells)}
    drawn = (
        "".join("G" if (row, column) in goals else "." for column in range(max(columns) + 1))
        for row in range(max(rows) + 1)
    )
    return Grid(tuple(drawn), STANDARD_TILES, kings=any(all(MOVES[action]) for action in actions))
