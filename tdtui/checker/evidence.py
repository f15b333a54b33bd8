"""One run of a loop in our agents' terms: states and actions are numbers from 0, and changes are to Q(s,a) or V(s)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, cast

import numpy as np

from tdtui.checker.layouts import Layout, Values
from tdtui.checker.record import Change, Key, Place, Step
from tdtui.worlds.world import NONE

ACTION_NAMES = {
    "FrozenLake": ("left", "down", "right", "up"),
    "CliffWalking": ("up", "right", "down", "left"),
    "Taxi": ("south", "north", "east", "west", "pickup", "dropoff"),
    "Blackjack": ("stick", "hit"),
}
FEWEST_ROUNDED = 50  # distinct values, to be sure that they are
SHORTEST_EVALUATION = 3  # an episode this long with no write was only an evaluation


class Ending(Enum):
    TERMINATED = auto()
    TRUNCATED = auto()
    MERGED = auto()  # a time limit that the environment reports as `done`
    CUT = auto()  # the program left the episode by itself
    INVENTED = auto()  # by the probe, in an ordinary state
    IGNORED = auto()  # the episode terminated, and the program went on


LIMITS = (Ending.TRUNCATED, Ending.MERGED, Ending.CUT)


class Entry(NamedTuple):
    half: int  # which of Double Q's tables
    s: int
    a: int  # 0 for V


@dataclass(slots=True)
class Transition:
    number: int  # from 1, among the loop's steps
    episode: int  # from 0
    s: int
    a: int
    s2: int
    next_action: int  # NONE where it was never taken
    ending: Ending | None
    step: Step
    place: Place | None  # of the write
    changes: dict[Entry, float]
    planned: dict[Entry, float] = field(default_factory=dict)  # further changes, which are not judged
    uncertain: bool = False  # it involves an entry whose value is a guess

    @property
    def all_changes(self) -> dict[Entry, float]:
        return self.changes | self.planned if self.planned else self.changes


class Evidence:
    def __init__(self, values: Values, layout: Layout, probe: bool) -> None:
        self.values, self.layout, self.probe = values, layout, probe
        self.loop, self.table = values.loop, values.table
        self.learns_q = layout.shape.action_width > 0
        self.double = len(values.numbers) == 2 or layout.shape.halves
        self.states: dict[Key, int] = {}  # by row
        self.observed: dict[int, Key] = {}  # the state that the environment gave
        self.unknown: set[int] = set()  # states whose row is not known
        self.columns = {column: a for a, column in enumerate(self.find_columns())}
        self.default = self.find_default()
        self.is_replaced = False  # other episodes have other tables, which are not followed
        self.idle_episodes = 0  # with no write, which are left out
        self.transitions = list(self.number_steps())
        self.rows = list(self.states)
        self.rounding = self.find_rounding()
        self.starting_rows: dict[tuple[int, int], list[float]] = {}
        if isinstance(self.table.initial, dict) and self.table.default is None:
            self.mark_missing_entries()

    def find_columns(self) -> list[Key]:
        if not self.learns_q:
            return [()]
        shape, initial = self.layout.shape, self.table.initial
        if shape.stride:
            count = len(initial) // shape.stride if shape.action_first else shape.stride
            return [(a,) for a in range(count)]
        if isinstance(initial, np.ndarray):
            return list(np.ndindex(cast(tuple[int, ...], shape.split(initial.shape)[1])))
        steps = self.loop.steps
        keys = [*initial, *(one.key for step in steps for one in step.changes if one.table in self.values.numbers)]
        found = {self.layout.columns.get(step.action, step.action): None for step in steps}
        columns = list({shape.split(key)[1]: None for key in keys} | found)
        return sorted(columns) if all(isinstance(part, int) for column in columns for part in column) else columns

    def find_default(self) -> float:
        if self.table.default is not None or not isinstance(self.table.initial, dict):
            return self.table.default or 0.0
        changes = (one for step in self.loop.steps for one in step.changes if one.table in self.values.numbers)
        first_values = Counter([*self.table.initial.values(), *(one.new for one in changes if one.old is None)])
        if self.learns_q and first_values and first_values.most_common(1)[0][1] > first_values.total() / 2:
            created = Counter(len(step.changes) for step in self.loop.steps if any(c.old is None for c in step.changes))
            if max(created, default=2) > 1:  # whole rows appear, so most first values are the default
                return float(first_values.most_common(1)[0][0])
        return 0.0

    def number_of(self, state: Key) -> int:
        row = self.layout.row_of(state)
        s = self.states.setdefault((None, *state) if row is None else row, len(self.states))
        self.observed.setdefault(s, state)
        if row is None:
            self.unknown.add(s)
        return s

    def action_of(self, step: Step) -> int:
        return self.columns.get(self.layout.columns.get(step.action, step.action), 0)

    def entry_of(self, table: int, key: Key) -> Entry:
        row, column = self.layout.shape.split(key)
        if self.table.shared_rows:
            row = next(iter(self.states))
        half = int(key[0] == 1) if self.layout.shape.halves else self.values.numbers.index(table)
        return Entry(half, self.states.setdefault(row, len(self.states)), self.columns.get(column, 0))

    def number_steps(self) -> Iterator[Transition]:
        tables, number = self.values.numbers, 0
        episodes = list(self.values.episodes())
        longest = max(map(len, episodes))
        ordinary = {step.state for step in self.loop.steps}
        is_one_of_several = not set(tables).issuperset(self.values.namesakes())
        for count, episode in enumerate(episodes):
            number += len(episode)
            last = episode[-1]
            unfinished = episode is episodes[-1] and (self.loop.interrupted or not (last.terminated or last.truncated))
            writes = any(table in step.writes for step in episode for table in tables)
            if not writes and is_one_of_several:
                self.is_replaced = True
                if self.states:
                    return
                continue
            if not writes and len(episode) >= SHORTEST_EVALUATION:
                self.idle_episodes += not unfinished
                continue
            for t, step in enumerate(episode[:-1] if unfinished else episode):
                at_limit = self.loop.environment.own and t + 1 == longest and step.next_state in ordinary
                transition = Transition(
                    number - len(episode) + t + 1,
                    count,
                    self.number_of(step.state),
                    self.action_of(step),
                    self.number_of(step.next_state),
                    NONE if step is last else self.action_of(episode[t + 1]),
                    self.ending_of(step, step is last, at_limit),
                    step,
                    next((step.writes[table] for table in tables if table in step.writes), None),
                    self.by_entry(step.changes),
                )
                transition.uncertain = transition.s in self.unknown or transition.s2 in self.unknown
                yield transition

    def by_entry(self, changes: Iterable[Change]) -> dict[Entry, float]:
        """The new values, without those of entries that only came into being."""
        return {
            self.entry_of(table, key): new
            for table, key, old, new in changes
            if table in self.values.numbers and (old is not None or new != self.default)
        }

    def first_changes(self, transition: Transition) -> dict[Entry, float] | None:
        """Those of a step's first update, if it made a second."""
        update = transition.step.first_updates.get(self.values.numbers[0])
        return self.by_entry(update.changes) if update else None

    def set_planning_aside(self) -> None:
        """Leave only each step's first update to be judged."""
        for transition in self.transitions:
            if (changes := self.first_changes(transition)) is not None:
                transition.changes, transition.planned = changes, transition.changes
                transition.place = transition.step.first_updates[self.values.numbers[0]].place

    def ending_of(self, step: Step, last: bool, at_limit: bool) -> Ending | None:
        if not last:
            return Ending.IGNORED if step.terminated else None
        if step.terminated:
            return Ending.INVENTED if step.invented_ending else Ending.MERGED if at_limit else Ending.TERMINATED
        if self.loop.environment.merges_endings:
            return Ending.MERGED
        return Ending.TRUNCATED if step.truncated else Ending.CUT

    def mark_missing_entries(self) -> None:
        """A plain dict does not say what stands in for an entry that it lacks."""
        tables = self.values.numbers
        present = {self.entry_of(table, key) for table in tables for key in self.loop.tables[table].initial}
        self.rows = list(self.states)
        halves, actions = range(1 + self.double), range(len(self.columns))
        for transition in self.transitions:
            changes = (one for one in transition.step.changes if one.table in tables and one.old is None)
            created = {self.entry_of(one.table, one.key): one.new for one in changes}
            present.update(entry for entry, value in created.items() if value == self.default)
            read = [Entry(half, transition.s2, a) for half in halves for a in actions if not transition.step.terminated]
            if transition.place and not present.issuperset([*read, *transition.changes]):
                transition.uncertain = True
            present.update(created)

    def starting_row(self, half: int, s: int) -> list[float]:
        if (half, s) not in self.starting_rows:
            initial = self.loop.tables[self.values.numbers[min(half, len(self.values.numbers) - 1)]].initial
            keys = [self.layout.shape.join(half, self.rows[s], column) for column in self.columns]
            self.starting_rows[half, s] = [value_at(initial, key, self.default) for key in keys]
        return self.starting_rows[half, s]

    def starting_table(self) -> list[list[list[float]]]:
        """A copy, by half, state and action."""
        states = range(len(self.rows))
        return [[list(self.starting_row(half, s)) for s in states] for half in range(1 + self.double)]

    def find_rounding(self) -> float:
        """The largest error from the program's own `round`. The probe's values otherwise have many decimals."""
        values = [value for transition in self.transitions for value in transition.changes.values()]
        if self.probe and len(set(values)) > FEWEST_ROUNDED:
            for decimals in range(2, 8):
                if all(round(value, decimals) == value for value in values):
                    return float(10.0**-decimals * 0.51)
        return 0.0

    @cached_property
    def updates(self) -> int:
        """The number of steps that changed a value."""
        return sum(bool(transition.all_changes) for transition in self.transitions)

    @cached_property
    def episodes(self) -> list[list[Transition]]:
        return [list(episode) for _, episode in groupby(self.transitions, lambda transition: transition.episode)]

    @cached_property
    def tried(self) -> dict[int, set[int]]:
        """The actions that are ever taken in each state."""
        found: dict[int, set[int]] = {}
        for transition in self.transitions:
            found.setdefault(transition.s, set()).add(transition.a)
        return found

    def state_name(self, s: int) -> str:
        state = self.observed.get(s, self.rows[s])
        if any(isinstance(part, float) for part in state):  # a measurement, put in bins
            state = self.rows[s]
        if (names := self.loop.environment.state_names) and state[0] in range(len(names)):
            return names[cast(int, state[0])]
        return str(state[0]) if len(state) == 1 else f"({','.join(map(str, state))})"

    def action_name(self, a: int) -> str:
        column = list(self.columns)[a]
        if len(self.loop.environment.action_names) == len(self.columns):
            return self.loop.environment.action_names[a]
        for world, names in ACTION_NAMES.items():
            environment = self.loop.environment
            if environment.name.startswith(world) and not environment.own and len(names) == len(self.columns):
                return names[a]
        return ",".join(map(str, column))

    def entry_name(self, entry: Entry) -> str:
        if not self.learns_q:
            return f"V({self.state_name(entry.s)})"
        table = "Q" + ("₁₂"[entry.half] if self.double else "")
        return f"{table}({self.state_name(entry.s)},{self.action_name(entry.a)})"


def value_at(initial: object, key: Key, default: float) -> float:
    if isinstance(initial, dict):
        return float(initial.get(key, default))
    try:
        return float(initial[key])  # type: ignore[index]
    except IndexError, TypeError:  # a terminal state may lie outside the array
        return default
