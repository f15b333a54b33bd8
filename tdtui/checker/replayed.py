"""One of our agents, made ready for a replay: its tables log what is written, and it draws nothing at random."""

from collections.abc import Callable
from functools import cache
from typing import Any

from tdtui.agents.agent import Agent
from tdtui.checker.evidence import Entry
from tdtui.checker.variants.base import Variant

type Log = list[tuple[Any, int, Any]]  # each write's container, index and old value


class LoggedRow(list[Any]):
    """One state's entries. Writes are logged, so that they can be found and undone."""

    __slots__ = ("half", "log", "s")
    half: int | None  # None for a table of counts
    log: Log
    s: int

    def __setitem__(self, index: Any, value: Any) -> None:
        self.log.append((self, index, self[index]))
        list.__setitem__(self, index, value)

    put = list.__setitem__

    def entry(self, index: int) -> Entry:
        return Entry(self.half or 0, self.s, index)


class LoggedTable(dict[int, Any]):
    """Q or V. States are added as they are read, since most rules fail within a few steps."""

    def __init__(self, log: Log, half: int | None, start: Callable[[int], list[Any]], has_rows: bool) -> None:
        self.log, self.half, self.start, self.has_rows = log, half, start, has_rows

    def __missing__(self, s: int) -> Any:
        row = LoggedRow(self.start(s))
        row.log, row.half, row.s = self.log, self.half, s
        self.put(s, row if self.has_rows else row[0])
        return self[s]

    def __setitem__(self, s: int, value: Any) -> None:
        self.log.append((self, s, self[s]))
        self.put(s, value)

    put = dict.__setitem__

    def entry(self, s: int) -> Entry:
        return Entry(0, s, 0)


class Replayed(Variant):
    """Gives an agent the program's table, and takes its random choices from the record."""

    log: Log
    coin: bool  # for a step of Double Q that changed neither table

    def table(self, value: Any) -> Any:
        count = self.action_counts[0]
        return LoggedTable(self.log, None, lambda s: [value] * count, self.learns_q)

    def random(self) -> float:
        return (self.guess + 0.5) / max(4, self.action_counts[0])

    def before_update(self) -> None:
        super().before_update()
        if self.has_two_tables:
            self.heads = not any(entry.half for entry in self.transition.changes)
            if not self.transition.changes:
                self.heads = self.coin


@cache
def agent_class(method: type[Agent], variants: tuple[type[Variant], ...]) -> Any:
    # A formula takes its next value from the variants after it, and an entry's variant works on a whole update.
    order = {"state": 0, "timing": 0, "entry": 1, "formula": 2}
    return type(method.__name__, (Replayed, *sorted(variants, key=lambda one: order.get(one.kind, 3)), method), {})
