"""Many runs, declared; and what comes of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from tdtui.agents.custom import CustomMethod
from tdtui.errors import BadInput
from tdtui.runs.measures import LENGTH, RETURN, Measure, Spread
from tdtui.runs.run import ENDLESS, Run
from tdtui.settings.declarations import LARGEST_SEED, Settings
from tdtui.worlds.world import Flags, Floats, World

MOST_RUNS = 1_000_000  # over all the settings
MOST_EPISODES = 10_000_000  # in one run of each of the settings
MOST_IN_ALL = 10_000_000_000  # episodes

CHUNK_NUMBERS = 2**17  # a chunk holds this many numbers for each measure, or one run's if that is more


class Chunk(NamedTuple):
    """Some consecutive runs of one of the settings: the unit of work."""

    which: int
    first: int
    runs: int


@dataclass(frozen=True, eq=False)
class Experiment:
    """Run i of each of the settings is the run that its seed + i gives alone."""

    world: World
    settings: Sequence[Settings]
    runs: int
    episodes: int  # cut down to a recording's length
    measures: Sequence[Measure] = (RETURN, LENGTH)
    greedy: bool = False  # whether to work out what each run's greedy policy earns
    steps: int = ENDLESS  # a run also stops after this many,
    until: Callable[[Run], bool] | None = None  # or after an episode that leaves this true; it cannot be a lambda
    read_at: Sequence[int] = ()  # if given, a measure is read after each of these episodes, and not only at the end

    def __post_init__(self) -> None:
        if self.world.recording:
            object.__setattr__(self, "episodes", min(self.episodes, self.world.recording.episodes))
        if limits := [settings.sweeps for settings in self.settings if settings.sweeps]:
            if len({settings.sweeps for settings in self.settings}) > 1:
                raise BadInput("runs that are charted together need the same --sweeps")
            object.__setattr__(self, "episodes", min(self.episodes, limits[0]))
        count = len(self.settings)
        sizes = (
            (count * self.runs, MOST_RUNS, "runs", "--runs"),
            (count * self.episodes, MOST_EPISODES, "episodes to chart", "--episodes"),
            (self.size, MOST_IN_ALL, "episodes", "--runs or --episodes"),
        )
        for size, limit, what, flags in sizes:
            if not 1 <= size <= limit:
                raise BadInput(f"that makes {size:,} {what} in all, and there can be 1 to {limit:,}: change {flags}")
        if max(settings.seed for settings in self.settings) + self.runs - 1 > LARGEST_SEED:
            raise BadInput(f"the last run's seed would be past {LARGEST_SEED:,}: lower --seed")

    @property
    def size(self) -> int:
        return len(self.settings) * self.runs * self.episodes

    @property
    def can_be_sent(self) -> bool:
        """To a fresh Python. An agent given as a class, as from a notebook, has no file to be loaded from."""
        methods = (settings.method for settings in self.settings)
        return not any(isinstance(method, CustomMethod) and method.path is None for method in methods)

    def chunks(self) -> list[Chunk]:
        """Rounding depends on how runs are grouped, so the grouping must not depend on the machine.

        The first chunks are small and the settings take turns, so that each has something to show early.
        """
        smallest = max(1, min(32, 1500 // self.episodes))
        size = max(smallest, min(self.runs // 32, CHUNK_NUMBERS // self.episodes))
        return [
            Chunk(which, first, last - first)
            for first, last in pairwise([0, *range(smallest, self.runs, size), self.runs])
            for which in range(len(self.settings))
        ]


@dataclass(eq=False)
class Tally:
    """What the runs of one of the settings have shown so far."""

    runs: int = 0
    steps: int = 0
    cut_episodes: int = 0
    curves: dict[str, Spread] = field(default_factory=dict)  # by measure; empty until a run has finished soundly
    greedy_returns: list[float | None] = field(default_factory=list)  # None: may never end, or has no greedy policy
    first_values: Floats | None = None  # the first run's table; nan where a batch has no finite value
    first_tried: Flags | None = None  # which of its entries have been learned at all
    first_state_values: Floats | None = None  # its V, for a method that sweeps
    first_greedy: Flags | None = None  # and the pairs that go with that V
    diverged: int = 0  # such runs are counted in `runs`, and left out of `curves` and `greedy_returns`
    divergence: str = ""  # the first one's seed and reason

    def absorb(self, later: Tally) -> None:
        if not self.runs:
            self.first_values, self.first_tried = later.first_values, later.first_tried
            self.first_state_values, self.first_greedy = later.first_state_values, later.first_greedy
        self.runs += later.runs
        self.steps += later.steps
        self.cut_episodes += later.cut_episodes
        self.greedy_returns += later.greedy_returns
        self.diverged += later.diverged
        self.divergence = self.divergence or later.divergence
        for name, spread in later.curves.items():
            self.curves[name] = self.curves[name] + spread if name in self.curves else spread


@dataclass(eq=False)
class Results:
    tallies: list[Tally]  # one for each of the settings
    progress: float = 0.0  # from 0 to 1
    activity: str = "starting"  # then perhaps "compiling", then the engine's name
    finished: bool = False
    error: str = ""  # why a background job stopped short

    @classmethod
    def awaited(cls, experiment: Experiment) -> Results:
        return cls([Tally() for _ in experiment.settings])

    @property
    def runs_done(self) -> int:
        """How many runs each of the settings has finished."""
        return min((tally.runs for tally in self.tallies), default=0)
