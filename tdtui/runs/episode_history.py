"""A learner's past, kept for its curves: every early episode, then ever fewer, so that it never grows large."""

from bisect import bisect_right
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from tdtui.runs.live import LiveRun
from tdtui.worlds.world import Floats

MARK_BITS = 10  # every episode up to 2 ** 10, then half that many for each doubling

by_episodes = attrgetter("episodes")


class Mark(NamedTuple):
    """Running totals at the end of an episode. The mean between any two marks follows by subtraction."""

    episodes: int
    steps: int
    total_return: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It is compared by identity, so that what is worked out from one can be cached."""

    episodes: int
    values: Floats


def spacing(episodes: int, bits: int) -> int:
    return 1 << max(0, episodes.bit_length() - bits)


class EpisodeHistory:
    def __init__(self, marks: list[Mark], snapshots: list[Snapshot]) -> None:
        self.marks, self.snapshots = marks, snapshots
        self._snapshot_bits = min(7, max(3, 17 - len(snapshots[0].values).bit_length()))  # fewer of a large table

    @classmethod
    def begun(cls, run: LiveRun) -> EpisodeHistory:
        return cls([Mark(0, 0, 0.0)], [Snapshot(0, run.values)])

    def due(self) -> int:
        """The next episode to be written down."""
        latest = self.marks[-1].episodes
        return latest + spacing(latest, MARK_BITS)

    def write(self, run: LiveRun) -> None:
        episodes = run.step.episodes
        if episodes == self.due():
            self.marks.append(Mark(episodes, run.step.count, run.step.total_return))
            if episodes % spacing(episodes, self._snapshot_bits) == 0:
                self.snapshots.append(Snapshot(episodes, run.values))

    def snapshot_at(self, episodes: int) -> Snapshot:
        """The latest up to then."""
        return self.snapshots[bisect_right(self.snapshots, episodes, key=by_episodes) - 1]

    def until(self, episodes: int) -> EpisodeHistory:
        return EpisodeHistory(
            self.marks[: bisect_right(self.marks, episodes, key=by_episodes)],
            self.snapshots[: bisect_right(self.snapshots, episodes, key=by_episodes)],
        )
