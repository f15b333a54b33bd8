"""Collect recorded steps, from whichever reader, into a world that replays them."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import IntEnum
from itertools import chain

import numpy as np

from tdtui.errors import BadInput
from tdtui.worlds.action_sets import action_sets
from tdtui.worlds.columns import Column
from tdtui.worlds.grid import MOVES, STANDARD_TILES, Grid, cell_position
from tdtui.worlds.limits import MAX_ACTIONS, MAX_PAIRS, MAX_ROWS, MAX_SIDE, MAX_STATES
from tdtui.worlds.names import TOTALS, Lookup, Numbering, likeness, slip_for, some_of
from tdtui.worlds.options import Options
from tdtui.worlds.reading import quoted
from tdtui.worlds.world import EXIT, NONE, Flags, Ints, Outcomes, Recording, World

DEFAULTS = {"algo": "td", "gamma": "1"}
TOO_MANY_STEPS = f"there are more steps than the limit of {MAX_ROWS:,}: keep fewer episodes"
ANY_STATE = ("s", "*", "·")  # as in V(s) = 1
TERMINAL_NAMES = ("end", "terminal", "done", "terminated", "terminate", "terminal state", "nan", "null")


class Stop(IntEnum):
    """What the text says about an episode's last step."""

    TRUNCATED = 0
    TERMINATED = 1
    PROBABLY_TERMINATED = 2  # it is the last step of a numbered episode
    UNSAID = 3


def stop_of(flags: Mapping[Column, bool]) -> Stop | None:
    """None if the episode goes on. Gymnasium's `done` is `terminated or truncated`, so those are believed first."""
    if flags.get("terminated", flags.get("done") and not flags.get("truncated")):
        return Stop.TERMINATED
    return Stop.TRUNCATED if any(flags.values()) else None


class Recorder:
    """Steps are kept in packed arrays, so that a million of them take little memory."""

    def __init__(self) -> None:
        self.states = Numbering("state", MAX_STATES)
        self.actions = Numbering("action", MAX_ACTIONS)
        self.behaviour = array("d")  # the chance of each step's action, if the reader knows them
        self.readings: list[str] = []
        self._steps = array("i")  # state, action and next state of each
        self._rewards = array("d")
        self._stops = array("i")  # last step, Stop, and next action of each episode

    @classmethod
    def replaying(cls, world: World) -> Recorder:
        """A recorder that holds one pass over this world's recording."""
        assert world.recording
        recorder, recording = cls(), world.recording
        steps = len(recording.pair) // int(world.options.get("passes", 1))
        recorder.states.extend(world.states)
        used = np.append(recording.pair, recording.next_pair[recording.next_pair != NONE])
        taken = np.unique(world.pair_action[used])
        if world.has_actions:
            recorder.actions.extend(world.actions[action] for action in taken)
        action = np.searchsorted(taken, world.pair_action)
        pair, stop = recording.pair[:steps], np.flatnonzero(recording.last[:steps])
        next_action = np.where(recording.next_pair[stop] == NONE, NONE, action[recording.next_pair[stop]])
        rows = np.column_stack([world.pair_state[pair], action[pair], world.outcomes.next_state[:steps]])
        recorder._steps.extend(rows.ravel().tolist())
        recorder._stops.extend(np.column_stack([stop, world.outcomes.ends[stop], next_action]).ravel().tolist())
        recorder._rewards.extend(world.outcomes.reward[:steps].tolist())
        recorder.behaviour.extend(recording.behaviour[:steps].tolist())
        return recorder

    @property
    def step_count(self) -> int:
        return len(self._rewards)

    def step(self, state: int, action: int, reward: float, next_state: int) -> None:
        """`action` is 0 if the recording names none, and `next_state` is NONE for an ending with no name."""
        if len(self._rewards) == MAX_ROWS:
            raise BadInput(TOO_MANY_STEPS)
        self._steps.fromlist([state, action, next_state])  # quicker than `extend`
        self._rewards.append(reward)

    def steps(self, states: list[int], actions: Iterable[int], rewards: list[float]) -> None:
        """Many steps that follow on, at once. There is one more state than there are rewards."""
        if len(self._rewards) + len(rewards) > MAX_ROWS:
            raise BadInput(TOO_MANY_STEPS)
        self._steps.extend(chain.from_iterable(zip(states, actions, states[1:], strict=False)))
        self._rewards.extend(rewards)

    def lead_to(self, next_state: int) -> None:
        """Give the latest step its next state, for a reader that learns of it only later."""
        self._steps[-1] = next_state

    def stop(self, how: Stop | bool, next_action: int = NONE) -> None:
        """Close the episode. One that has not ended may name the action that it would have taken next."""
        self._stops.extend((len(self._rewards) - 1, how, next_action))

    def world(self, name: str, options: Options | None = None) -> World:
        options = options or Options()
        if not self._stops:
            raise BadInput("there are no steps: record at least one state and its reward")
        self._refuse_total()
        state, action, next_state = (np.array(self._steps[part::3], dtype=np.int64) for part in range(3))
        stop, how, next_action = np.array(self._stops, dtype=np.int64).reshape(-1, 3).T
        steps, unnamed = len(state), self._spare_name() if NONE in next_state else None
        if unnamed:
            next_state[next_state == NONE] = self.states[unnamed]
        ends, last = np.zeros(steps, dtype=bool), np.zeros(steps, dtype=bool)
        ends[stop], last[stop] = self._endings(state, action[stop], next_state[stop], how, options), True

        # A state is terminal if it is only ever the end of an episode.
        terminal = set(np.setdiff1d(next_state[ends], np.append(state, next_state[~ends])).tolist())
        named = self._named_by_table(options, terminal)
        is_open = ~np.isin(np.arange(len(self.states)), list(terminal))
        known = (next_action != NONE if self.actions else True) & ~ends[stop]  # the action after each episode's last
        taken = np.append(state, next_state[stop][known]), np.append(action, next_action[known].clip(0))
        actions, position, available, invented = action_sets(list(self.actions), is_open, taken, named, options.actions)
        if available.sum() > MAX_PAIRS:
            raise BadInput(f"its states and actions make more pairs than the limit of {MAX_PAIRS:,}")
        pair_at = available.cumsum().reshape(available.shape) - 1
        pair = pair_at[state, position[action]]
        next_pair = np.roll(pair, -1)
        next_pair[stop] = np.where(known, pair_at[next_state[stop], position[next_action.clip(0)]], NONE)

        passes = options.passes or 1
        if steps * passes > MAX_ROWS:
            raise BadInput(f"{passes:,} passes make more steps than the limit of {MAX_ROWS:,}: take fewer")
        pair, next_pair, last, next_state, ends, rewards, behaviour = (
            np.tile(column, passes)
            for column in (pair, next_pair, last, next_state, ends, self._rewards, self.behaviour)
        )
        total = steps * passes
        world = World(
            name=name,
            about=f"{_counted(len(stop), 'recorded episode')}, {_counted(steps, 'step')}",
            states=tuple(self.states),
            actions=tuple(actions),
            first_pair=np.concatenate([[0], available.sum(axis=1).cumsum()]),
            pair_action=np.nonzero(available)[1],
            first_outcome=np.zeros(available.sum() + 1, dtype=np.int64),
            outcomes=Outcomes(np.ones(total), next_state, rewards, ends, np.zeros(total), np.full(total, NONE)),
            start=np.bincount(state[np.roll(last[:steps], 1)], minlength=len(self.states)) / len(stop),
            recording=Recording(pair, next_pair, last, behaviour, invented[available]),
            defaults=DEFAULTS,
            readings=tuple(self.readings),
            options=options.text,
        )
        cells = [state for state in self.states if state != unnamed]
        grid = _as_map(cells, actions, [world.states[ending] for ending in np.unique(next_state[ends])])
        return replace(world, picture="grid", grid=grid) if grid else world

    def _refuse_total(self) -> None:
        name, earlier = list(self.states)[self._steps[-3]], np.asarray(self._rewards)[:-1]
        if (
            likeness(name) in TOTALS
            and len(earlier) > 1
            and np.isclose(earlier.sum(), self._rewards[-1], rtol=0.001, atol=0.01)
        ):
            raise BadInput(f"the last row, {quoted(name)}, is the sum of the rewards and not a step: remove it")

    def _endings(self, state: Ints, last_action: Ints, last_state: Ints, how: Ints, options: Options) -> Flags:
        """Which episodes ended. Where the text does not say, a state that is never left may be taken for terminal."""
        names, lookup = list(self.states), Lookup(self.states)
        left = np.bincount(state, minlength=len(names)) > 0
        declared = [number for name in options.terminal or () if (number := self._found(lookup, name)) is not None]
        for number in declared:
            if left[number]:
                raise BadInput(f"--terminal names {quoted(names[number])}, but a step leaves it: it cannot be both")
        said: Flags = (how == Stop.TERMINATED) | np.isin(last_state, declared)
        if options.terminal == ():
            return said

        exits = [number for name, number in self.actions.items() if likeness(name) == EXIT]
        by_name = np.array([likeness(name) in TERMINAL_NAMES for name in names])
        valued = [lookup.find(entry.state) for entry in options.table if entry.state and entry.value]
        has_value = np.isin(last_state, [number for number in valued if number is not None])
        evident = (how != Stop.TRUNCATED) & (by_name[last_state] | np.isin(last_action, exits))
        probable = (how == Stop.PROBABLY_TERMINATED) & (options.terminal is None)
        guessed = (evident | probable) & ~left[last_state] & ~has_value & ~said
        if guessed.any():
            listed = some_of([names[number] for number in np.unique(last_state[guessed])])
            self.readings.append(f"an episode that stops in {listed} has ended (--terminal says otherwise)")
        return np.asarray(said | guessed)

    def _found(self, lookup: Lookup, name: str) -> int | None:
        """The number of a declared state; None if the recording does not visit it."""
        number = lookup.find(name)
        if number is None and (meant := slip_for(name, self.states)):
            raise BadInput(f"--terminal: unknown state {quoted(name)}: did you mean {quoted(meant)}?")
        return number

    def _named_by_table(self, options: Options, terminal: set[int]) -> list[tuple[int, str]]:
        """Number the states that only the starting table has, and list the (state, action) pairs that it names."""
        lookup, named = Lookup(self.states), []
        states = {entry.state: lookup.find(entry.state) for entry in options.table if entry.state}
        with_value = set(states.values())
        without_value = [name for name, number in self.states.items() if number not in with_value]
        for name in [name for name, number in states.items() if number is None]:
            if name in ANY_STATE:
                raise BadInput(f"--init: no state is named {quoted(name)}: for every state, give only the number")
            if meant := slip_for(name, without_value):
                fix = f"If it is another state, give {quoted(meant)} a value too"
                raise BadInput(f"--init: unknown state {quoted(name)}: did you mean {quoted(meant)}? {fix}")
            states[name] = self.states[name]
            if likeness(name) in TERMINAL_NAMES or name in (options.terminal or ()):
                terminal.add(self.states[name])
        for entry in options.table:
            state = states.get(entry.state)
            if entry.action and self.actions and state is not None and state not in terminal:
                named.append((state, entry.action))
        return named

    def _spare_name(self) -> str:
        names = ("end", *(f"end {number}" for number in range(2, len(self.states) + 2)))
        self.states.limit += 1  # it is not one of the user's
        return next(name for name in names if name not in self.states.spellings)


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def _as_map(states: list[str], actions: list[str], endings: list[str]) -> Grid | None:
    """The log of a gridworld is drawn as a map, though it cannot say where the walls were."""
    cells = [cell for cell in map(cell_position, states) if cell and max(cell) < MAX_SIDE]
    if len(cells) < len(states) or not set(actions) <= {*MOVES, EXIT}:
        return None
    rows, columns = {row for row, _ in cells}, {column for _, column in cells}
    if len(columns) == 1 and columns != {0}:  # s1, s2, s3 are numbered states, not the 19th column of a map
        return None
    goals = {cell_position(name) for name in endings}
    drawn = (
        "".join("G" if (row, column) in goals else "." for column in range(max(columns) + 1))
        for row in range(max(rows) + 1)
    )
    return Grid(tuple(drawn), STANDARD_TILES, kings=any(all(MOVES[action]) for action in actions if action != EXIT))
