"""Moments to replay from. They are thinned, not dropped, so every step stays reachable in bounded memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

from tdtui.runs.run_state import RunState

BUDGET = 32_000_000  # bytes
NEARBY = 3  # this many on either side of the present are spared, so that stepping back stays quick

by_tick = attrgetter("tick")


@dataclass(frozen=True, eq=False)
class Checkpoint:
    tick: int
    runs: tuple[RunState, ...]

    @property
    def episodes(self) -> int:
        return min(run.step.episodes for run in self.runs)

    @property
    def explains(self) -> bool:
        """Whether the working of its latest step can be replayed from it. Otherwise it is from the one before."""
        return all(run.origin or not run.step.count for run in self.runs)

    @cached_property
    def size(self) -> int:
        return sum(run.size for run in self.runs)

    def without_origin(self) -> Checkpoint:
        """It is half the size. Two learners keep theirs, since one that is waiting takes no step to renew it."""
        if len(self.runs) > 1 or not self.runs[0].origin:
            return self
        return Checkpoint(self.tick, (replace(self.runs[0], origin=None),))


class Checkpoints:
    def __init__(self, kept: list[Checkpoint]) -> None:
        self.kept = kept
        self._size = sum(checkpoint.size for checkpoint in kept)

    def add(self, checkpoint: Checkpoint) -> None:
        """Keep it, in place of any other of the same tick. The one before it gives up its origin."""
        at, end = (find(self.kept, checkpoint.tick, key=by_tick) for find in (bisect_left, bisect_right))
        first = max(0, at - 1)
        new = [*(earlier.without_origin() for earlier in self.kept[first:at]), checkpoint]
        self._size += sum(one.size for one in new) - sum(old.size for old in self.kept[first:end])
        self.kept[first:end] = new
        if self._size > BUDGET:
            self.thin(BUDGET * 3 // 4, checkpoint.tick)

    def last_before(self, measure: Callable[[Checkpoint], int], reached: int) -> Checkpoint:
        """The latest checkpoint whose `measure` has not yet `reached` that number; failing that, the first."""
        return self.kept[max(0, bisect_left(self.kept, reached, key=measure) - 1)]

    def until(self, tick: int) -> Checkpoints:
        return Checkpoints(self.kept[: bisect_right(self.kept, tick, key=by_tick)])

    def thin(self, budget: int, present: int) -> None:
        """Leave about `budget` bytes of them, evenly spread."""
        if self._size <= budget:
            return
        here, last = bisect_left(self.kept, present, key=by_tick), len(self.kept) - 1
        room = len(self.kept) * budget / self._size
        nearby = min(NEARBY, int(room / 4))
        width = (self.kept[last].tick + 1) / max(1, room - 2 * nearby - 2)
        self.kept = [
            checkpoint
            for index, checkpoint in enumerate(self.kept)
            if index in (0, last)
            or abs(index - here) <= nearby
            or checkpoint.tick // width > self.kept[index - 1].tick // width
        ]
        self._size = sum(checkpoint.size for checkpoint in self.kept)
