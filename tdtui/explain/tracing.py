"""Runs an agent's `update` with its numbers replaced by terms, and its tables by ones that log what is written."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from tdtui.agents.agent import VALUE_TABLE, Agent
from tdtui.agents.episode import Episode
from tdtui.explain.terms import Kind, Term, read, read_row, read_stored
from tdtui.explain.updates import Update

TRACE_NAMES = ("z", "e", "E", "Z", "trace", "traces", "eligibility")

MOST_READS = 10_000  # before a step's first update, where updates are limited; they take about 40 ms

is_value_table = cache(VALUE_TABLE.fullmatch)


class TooLong(BaseException):
    """Leaves the update early. It is no Exception, so that an agent's own `except` cannot catch it."""


class Write(NamedTuple):
    """To a list that does not hold values, such as a model's rewards or a queue's priorities."""

    name: str
    place: int
    old: float
    new: float
    after: int  # this many updates had been made


class Tracer:
    def __init__(self, most: float, longest: float = math.inf) -> None:
        self.most = most  # updates to record before giving up
        self.longest = longest  # episode whose end it will trace
        self.reads = 0
        self.updates: list[Update] = []
        self.stored: dict[tuple[str, int], float] = {}  # the latest term written to each place in the other lists
        self.writes: list[Write] = []  # all of those, in order
        self.assigned: dict[str, float] = {}  # the terms that were computed and left in the agent's attributes

    def count_reads(self, count: int) -> None:
        self.reads += count
        if self.reads > MOST_READS and not self.updates and self.most < math.inf:
            raise TooLong

    def get(self, name: str, index: int, value: float) -> Term:
        self.count_reads(1)
        if is_value_table(name):
            return read(value, "entry", name, index)
        if name in TRACE_NAMES:
            return read(value, "trace", name, index)
        if (name, index) in self.stored:
            return read_stored(value, name, index, self.stored[name, index])
        kind: Kind = "reward" if name == "R" else "other"
        return read(value, kind, name, index)

    def put(self, name: str, index: int, old: float, value: float) -> None:
        if not is_value_table(name):
            self.stored.pop((name, index), None)  # so that the last item is the latest write
            self.stored[name, index] = value
            self.writes.append(Write(name, index, old, value, len(self.updates)))
        elif len(self.updates) < self.most:
            self.updates.append(Update(name, index, old, float(value), value))
        else:
            raise TooLong


class TracedList(Sequence[Any]):
    """Stands for V, a row of Q, or another list of floats. The list itself gets only plain floats."""

    def __init__(self, items: Any, name: str, tracer: Tracer, first: int = 0) -> None:
        self.items, self.name, self.tracer, self.first = items, name, tracer, first

    def __len__(self) -> int:
        return len(self.items)

    def _place(self, index: int) -> int:
        return self.first + (int(index) if index >= 0 else len(self.items) + index)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and index >= 0:  # nearly always, and kept quick
            return self.tracer.get(self.name, self.first + index, self.items[index])
        if isinstance(index, slice):
            return [self[one] for one in range(len(self.items))[index]]
        return self.tracer.get(self.name, self._place(index), self.items[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            for one, each in zip(range(len(self.items))[index], value, strict=True):
                self[one] = each
            return
        self.tracer.put(self.name, self._place(index), self.items[index], value)
        self.items[index] = plain(value)

    def __iter__(self) -> Iterator[Any]:
        tracer, name = self.tracer, self.name
        if not is_value_table(name):
            return iter([tracer.get(name, index, value) for index, value in enumerate(self.items, self.first)])
        tracer.count_reads(len(self.items))
        return iter(read_row(tuple(self.items), "entry", name, self.first))

    def count(self, value: Any) -> int:
        """Like `index`, it does no arithmetic, so it needs no terms."""
        return int(self.items.count(value))

    def index(self, value: Any, *bounds: int) -> int:
        return int(self.items.index(value, *bounds))

    def copy(self) -> list[Any]:
        return list(self)


class TracedEpisodeList(TracedList):
    """A long episode's middle is left as plain floats, since only the first and latest updates can be shown."""

    def __init__(self, items: Any, name: str, tracer: Tracer, length: int) -> None:
        super().__init__(items, name, tracer)
        self.after, self.before = tracer.most, length - tracer.most

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.after < index < self.before:
            return self.items[index]
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is int and self.after < index < self.before:
            self.items[index] = float(value)
        else:
            super().__setitem__(index, value)


class LoggedList(list[float]):
    """Stands for a list that is read too often to trace. Only its writes are recorded."""

    def __init__(self, items: list[float], name: str, tracer: Tracer) -> None:
        super().__init__(items)
        self.items, self.name, self.tracer = items, name, tracer

    def __setitem__(self, index: Any, value: Any) -> None:
        self.tracer.put(self.name, index, self.items[index], value)
        self.items[index] = plain(value)
        super().__setitem__(index, self.items[index])


class TracedTable(Sequence[Any]):
    """Stands for a list of rows."""

    def __init__(self, rows: Any, name: str, tracer: Tracer, first_pair: list[int]) -> None:
        self.items, self.name, self.tracer, self.first_pair = rows, name, tracer, first_pair

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, s: Any) -> Any:
        row, first = self.items[s], self.first_pair[s]
        return TracedList(row, self.name, self.tracer, first) if self.first_pair[s + 1] > first else row

    def __setitem__(self, s: int, row: Any) -> None:
        self[s][:] = row


def plain(value: Any) -> Any:
    if isinstance(value, Term):
        return float(value)
    return value.items if isinstance(value, TracedList | TracedTable | LoggedList) else value


def owners(agent: Agent) -> list[object]:
    """The agent and its helpers, such as its episode and its traces."""
    return [agent, *(held for held in vars(agent).values() if hasattr(held, "restore"))]


def stand_in(owner: object, name: str, agent: Agent, tracer: Tracer) -> Any:
    held = getattr(owner, name)
    if isinstance(held, float):
        return read(held, "hyperparameter", name)
    if not isinstance(held, list) or not held:
        return held
    if isinstance(held[0], float):
        if name in getattr(owner, "only_writes_traced", ()):
            return LoggedList(held, name, tracer)
        if isinstance(owner, Episode):
            return TracedEpisodeList(held, name, tracer, owner.T)
        is_growing = owner is agent and len(held) != len(agent.action_counts)
        return held if is_growing else TracedList(held, name, tracer)
    by_pair = len(held) == len(agent.action_counts) and isinstance(held[0], list)
    if by_pair and isinstance(next((row[0] for row in held if row), None), float):
        return TracedTable(held, name, tracer, agent.first_pair)
    return held


@contextmanager
def tracing(agent: Agent, tracer: Tracer) -> Iterator[None]:
    """Within this, each call of the agent's `update` is recorded."""

    def update(s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        if agent.waits and agent.done and tracer.longest < agent.episode.T:
            raise TooLong
        for owner in owners(agent):
            for name in list(vars(owner)):
                setattr(owner, name, stand_in(owner, name, agent, tracer))
        try:
            type(agent).update(agent, s, a, read(r, "reward", "R", agent.episode.T), s2, terminated)
        finally:
            for name, held in vars(agent).items():
                if isinstance(held, Term) and held.operator:
                    tracer.assigned[name] = held
            for owner in owners(agent):
                for name, held in list(vars(owner).items()):
                    setattr(owner, name, plain(held))

    agent.update = update  # type: ignore[method-assign]
    try:
        yield
    finally:
        del agent.update
