"""What can be measured in a run, and the mean and spread of that over many."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tdtui.runs.run import Run
from tdtui.worlds.world import Floats


@dataclass(frozen=True)
class Measure:
    """Both functions go to other processes, so neither can be a lambda."""

    name: str
    read: Callable[[Run], Floats]  # a row of numbers from a finished run
    view: Callable[[Floats], Floats] | None = None  # from a table of such rows to another, still a row for each run

    def seen(self, name: str, view: Callable[[Floats], Floats]) -> Measure:
        return Measure(name, self.read, view)


# These give the run's own arrays, not copies, which would take too much memory over millions of episodes.


def returns(run: Run) -> Floats:
    return np.asarray(run.curves.returns)


def lengths(run: Run) -> Floats:
    return np.asarray(run.curves.lengths)


def errors(run: Run) -> Floats:
    return np.asarray(run.curves.errors)


RETURN, LENGTH, ERROR = Measure("return", returns), Measure("length", lengths), Measure("error", errors)


@dataclass(frozen=True)
class MeanOver:
    """One number for each run: its mean over the episodes `[first:last]`."""

    first: int | None = None
    last: int | None = None

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray(rows[:, self.first : self.last].mean(axis=1, keepdims=True))


@dataclass(frozen=True)
class MovingAverage:
    """Each episode's mean with those just before it; the first few have fewer to go on."""

    window: int
    stride: int = 1  # only every so many episodes are kept, counting back from the last

    def episodes(self, count: int) -> Floats:
        """The numbers of those that are kept."""
        return np.arange(count, 0, -self.stride, dtype=float)[::-1]

    def __call__(self, rows: Floats) -> Floats:
        if self.stride > 1:
            ends = self.episodes(rows.shape[-1]).astype(int).tolist()
            return np.stack([rows[..., max(0, end - self.window) : end].mean(axis=-1) for end in ends], axis=-1)
        sums = np.cumsum(rows, axis=-1, dtype=float)
        sums[..., self.window :] -= sums[..., : -self.window].copy()
        return np.asarray(sums / np.minimum(np.arange(1, rows.shape[-1] + 1), self.window))


@dataclass(frozen=True, eq=False)
class Spread:
    """The mean and scatter of each column over some runs, in memory that does not grow with their number."""

    runs: int
    mean: Floats
    squares: Floats  # summed squared distances from the mean

    @classmethod
    def of(cls, rows: Floats) -> Spread:
        if len(rows) == 1:  # it takes no further memory
            return cls(1, rows[0], np.broadcast_to(0.0, rows[0].shape))
        # Measured from the first row, runs that all agree have exactly that mean and no scatter.
        gaps = rows - rows[0]
        mean = rows[0] + gaps.mean(axis=0)
        np.subtract(rows, mean, out=gaps)  # in place, since fresh memory costs more than the arithmetic
        return cls(len(rows), mean, np.square(gaps, out=gaps).sum(axis=0))

    def __add__(self, other: Spread) -> Spread:
        """Chan, Golub and LeVeque's rule for pooling two samples."""
        runs, gap = self.runs + other.runs, other.mean - self.mean
        between = gap * gap * (self.runs * other.runs / runs)
        return Spread(runs, self.mean + gap * (other.runs / runs), self.squares + other.squares + between)

    @property
    def deviation(self) -> Floats:
        """The standard deviation of one run; 0 when there is only one."""
        return np.sqrt(self.squares / (self.runs - 1)) if self.runs > 1 else self.squares

    @property
    def stderr(self) -> Floats:
        return np.asarray(self.deviation / np.sqrt(self.runs)) if self.runs > 1 else self.squares
