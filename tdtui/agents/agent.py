"""What every method has: its table, its hyperparameters, and the facts about it that the rest of the program reads."""

import math
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from types import CodeType
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdtui.agents.episode import Episode
from tdtui.agents.model import Model
from tdtui.agents.rng import Rng
from tdtui.agents.step import Step
from tdtui.agents.tables import as_rows, changed_entries, fill, flatten, place_of
from tdtui.agents.traces import REPLACING
from tdtui.agents.whole_table import Batch, Sweep, SweptPolicy
from tdtui.worlds.world import NONE, Floats, Ints, World
lazy from tdtui.agents.curves import Curves

VALUE_TABLE = re.compile(r"[QV]\w{0,2}")  # the attributes that hold values: Q, V, Q1, QA


class Parameter(NamedTuple):
    """A setting that only some methods have. It becomes a flag, and an attribute of their agents."""

    name: str
    default: bool | int | float | str
    meaning: str
    bounds: tuple[float, float] = (0, 1)  # of a number
    choices: tuple[str, ...] = ()  # of a word
    live: bool = True  # it can change in the middle of a run
    symbol: str = ""
    keys: str = ""  # down, then up
    stops: tuple[float, ...] = ()  # where those keys stop


class Agent:
    """Subclass this and write `update`. States and actions are numbers from 0.

    `self.Q[s][a]` holds the action values, or `self.V[s]` the state values. `self.alpha`, `gamma`, `epsilon`, `lam`
    and `n` follow the settings. `self.next_action` is A′; using it makes A′ be chosen before the update, as in SARSA.
    """

    # How it is asked for.
    algo: ClassVar[str] = ""  # its name after --algo, which a method's variants share
    needs: ClassVar[tuple[str, ...]] = ()  # the options that select this variant, such as "lambda"
    takes: ClassVar[tuple[str, ...]] = ()  # the further options that it accepts
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    defaults: ClassVar[Mapping[str, str]] = {}  # settings that suit it; a number for α is the most that it starts with
    rank: ClassVar[int] = 100  # its place in lists

    # How it is described.
    title: ClassVar[str] = ""
    about: ClassVar[str] = ""
    rule: ClassVar[str] = ""  # its equation; without one, that is read from the latest update
    bootstrap: ClassVar[str] = ""  # the part of the rule that estimates what follows
    backup: ClassVar[str] = ""  # its diagram in `drawing/backups.py`
    divergence_cause: ClassVar[str] = "lower α, or check the update"
    wording: ClassVar[Mapping[str, str]] = {}  # its own sentences for the working

    # What kind of method it is.
    learns_q: ClassVar[bool] = True
    on_policy: ClassVar[bool] = False  # it learns the values of the ε-greedy policy that it follows
    uses_next_action: ClassVar[bool] = False
    waits: ClassVar[bool] = False  # its updates come after their steps, so it counts them in `N` itself
    averages_returns: ClassVar[bool] = False  # Monte Carlo: it waits for the episode's end, and never bootstraps
    waits_n_steps: ClassVar[bool] = False
    has_two_tables: ClassVar[bool] = False  # it learns Q1 and Q2, and acts on their mean
    sweeps: ClassVar[bool] = False  # it sweeps the world's model, and takes no steps
    has_traces: ClassVar[bool] = False
    has_model: ClassVar[bool] = False  # it plans from a model that it learns
    has_queue: ClassVar[bool] = False  # its real step only joins a queue, which orders that planning
    has_target: ClassVar[bool] = False  # it is given a `target` policy to learn about
    has_ratios: ClassVar[bool] = False  # it is given the `behaviour` policy too, for importance sampling
    scales_step: ClassVar[bool] = False  # its step size is α times a product of those ratios
    episode_type: ClassVar[type[Episode]] = Episode
    has_step_size: ClassVar[bool] = True
    compiles: ClassVar[bool] = True
    constants: ClassVar[tuple[str, ...]] = ("chooses_first", "alpha_shrinks", "first_tie")  # when compiled, for speed
    has_before_update: ClassVar[bool] = False  # the loop skips the call otherwise

    # What it has learned: each key in a saved run, and the attribute that it holds. Subclasses add theirs.
    saved: ClassVar[Mapping[str, str]] = {"alpha": "alpha", "epsilon": "epsilon", "episode": "episode"}

    def __init_subclass__(cls) -> None:
        own = vars(cls)
        if "update" in own:  # so no description of another's update is inherited
            for name in ("rule", "bootstrap", "backup"):
                setattr(cls, name, own.get(name, ""))
        if "uses_next_action" not in own and "next_action" in names_used(cls):
            cls.uses_next_action = True
        if "before_update" in own:
            cls.has_before_update = True

    def __init__(self, action_counts: Sequence[int], initial: ArrayLike | None = None, **hyperparameters: Any) -> None:
        """`action_counts` has each state's number of actions, and `initial` the flat table to start from."""
        self.action_counts = list(action_counts)
        self.first_pair = [0, *accumulate(action_counts)]
        self.entries = self.first_pair[-1] if self.learns_q else len(action_counts)
        self.alpha = 0.1
        self.alpha_power = 0.0  # above 0, the step size is 1 / updates ** alpha_power
        self.alpha_decay = 1.0
        self.gamma = 1.0
        self.epsilon = 0.1
        self.epsilon_power = 0.0  # above 0, ε is 1 / episodes ** epsilon_power
        self.epsilon_decay = 1.0
        self.target_epsilon = -1.0  # below 0, the target policy is the one that acts
        self.lam = 0.0
        self.n = 1
        self.trace_kind = REPLACING
        self.first_visit = False
        self.first_tie = False
        self.chooses_first = self.uses_next_action  # A′ is chosen before the update
        self.delta_limit = math.inf  # a larger |δ| can only be divergence
        self.rng: Rng = random
        self.episode = self.episode_type(0)
        self.visits = [0] * self.entries  # each entry's updates, which the loop counts
        for parameter in self.parameters:
            setattr(self, parameter.name.replace("-", "_"), parameter.default)
        for name, value in hyperparameters.items():
            setattr(self, name, value)

        self.alpha_shrinks = self.alpha_power > 0
        self.next_action = NONE
        self.done = True  # the episode is over: it has terminated, or been cut
        self.diverged = False
        if self.waits:
            self.N = self.table(0)  # the same, counted by a method whose updates come later than their steps
        values = np.zeros(self.entries) if initial is None else np.asarray(initial, dtype=float)
        if self.learns_q:
            self.Q: list[list[float]] = as_rows(values, action_counts)
        else:
            self.V: list[float] = values.tolist()
        self.setup()

    # To override.

    def setup(self) -> None:
        """Make whatever else the method keeps."""

    def update(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        """Learn from one step: action `a` in state `s` paid `r`, and led to `s2`."""
        raise NotImplementedError("an agent needs an update(self, s, a, r, s2, terminated)")

    def before_update(self) -> None:
        """Runs after each move, and before A′ is chosen."""

    @classmethod
    def objection(cls, settings: Mapping[str, Any]) -> str | None:
        """Why it cannot run with these settings, given by their flags' names, if it cannot."""
        return None

    @classmethod
    def caveat(cls, world: World, settings: Mapping[str, Any]) -> str | None:
        """Why it will do badly in this world, if it is known to. The screen and the summary say so."""
        return None

    @classmethod
    def defaults_in(cls, world: World) -> Mapping[str, str]:
        """Its `defaults`, where they depend on the world."""
        return cls.defaults

    def sweep_until(self, sweeps: int, step: Step, curves: Curves) -> None:
        """In place of the loop, for a method that `sweeps`: go on until the run has made this many."""
        raise NotImplementedError

    def catch_up(self) -> None:
        """Bring the table up to date, for a method that puts that off."""

    def take_over(self, other: Agent, next_value: Callable[[], float]) -> None:
        """Go on from another variant of the method, whose latest step bootstrapped on `next_value()`."""
        if type(other) is type(self):  # it is finished with, so its tables need no copying
            vars(self).update({name: getattr(other, name) for name in self.saved_attributes().values()})
        else:
            self.restore(self.state() | other.state())

    # To use.

    def table(self, value: Any) -> list[Any]:
        """A new table in the shape of Q or V."""
        if self.learns_q:
            return [[value] * count for count in self.action_counts]
        return [value] * len(self.action_counts)

    def entry(self, s: int, a: int) -> int:
        """The place of Q[s][a], or of V[s], in the flat table."""
        return self.first_pair[s] + a if self.learns_q else s

    def step_size(self, updates: int) -> float:
        """α for an entry's update of this number."""
        if self.alpha_shrinks:
            return shrinking(updates, self.alpha_power)
        return self.alpha

    def check_divergence(self, delta: float) -> None:
        self.diverged = abs(delta) > self.delta_limit

    def observe(
        self, s: int, a: int, r: float, s2: int, next_action: int, terminated: bool, truncated: bool = False
    ) -> None:
        """Learn from a step that was taken elsewhere, with no world and no loop."""
        episode = self.episode
        if self.done:
            episode.T = 0
        episode.make_room()
        t = episode.T
        episode.S[t], episode.A[t], episode.R[t + 1], episode.S[t + 1], episode.T = s, a, r, s2, t + 1
        self.next_action, self.done = next_action, terminated or truncated
        if not self.waits:
            entry = self.entry(s, a)
            self.visits[entry] += 1
            self.alpha = self.step_size(self.visits[entry])
        self.before_update()
        self.update(s, a, r, s2, terminated)

    # For those who watch it.

    @property
    def table_name(self) -> str:
        return "Q" if self.learns_q else "V"

    def restore_values(self, values: Floats, present: Floats | None = None) -> None:
        self._fill(self.table_name, values, present)

    def values(self) -> Floats:
        """A flat copy of Q or V."""
        return flatten(self.Q if self.learns_q else self.V, self.action_counts, float)

    def entry_value(self, entry: int) -> float:
        """One place in the flat table."""
        row, index = place_of(getattr(self, self.table_name), entry, self.first_pair)
        return float(row[index])

    def update_counts(self) -> Ints:
        """How often each entry has been updated."""
        return flatten(self.N if self.waits else self.visits, self.action_counts, np.int64)

    def other_tables(self) -> dict[str, Floats]:
        """Flat copies of any further tables of values, such as Double Q's two, by name."""
        tables = {name: held for name, held in vars(self).items() if VALUE_TABLE.fullmatch(name)}
        return {name: flatten(held, self.action_counts) for name, held in tables.items() if name != self.table_name}

    def without_value(self) -> list[int]:
        """The entries that have no finite value yet."""
        return []

    def eligibility(self) -> dict[int, float]:
        """The live traces, by entry."""
        return {}

    def ratio_at(self, t: int) -> tuple[float, float]:
        """For a method that `has_ratios`: a time step's ρ, and the b(A|S) that it was divided by."""
        raise NotImplementedError

    def learned_model(self) -> Model:
        """For a method that `has_model`."""
        raise NotImplementedError

    def queued_priorities(self) -> list[float] | None:
        """Each pair's priority, or 0 if it is not waiting. None for a method that has no queue."""
        return None

    def updates_made(self) -> int:
        """All of them, real and planned."""
        return int(self.update_counts().sum())

    def swept_policy(self) -> SweptPolicy | None:
        return None

    def latest_sweep(self) -> Sweep | None:
        return None

    def latest_batch(self) -> Batch | None:
        return None

    def has_converged(self) -> bool:
        """Whether going on would change nothing. Only a method that `sweeps` can know."""
        return False

    def planning_remarks(self, s: int, a: int) -> list[str]:
        """What the working should add about a planned update of this pair."""
        return []

    def first_waiting(self) -> int:
        """The earliest time step of this episode whose update is still to come."""
        return 0 if self.waits and not self.done else self.episode.T

    def skips(self, t: int) -> bool:
        """Whether this time step gets no update."""
        return False

    def restarts_for(self, setting: str) -> bool:
        """Whether what it has learned would be wrong after a change to a setting that is otherwise live."""
        return False

    # Checkpoints and saved runs.

    @classmethod
    def saved_attributes(cls) -> dict[str, str]:
        found = {"values": "Q" if cls.learns_q else "V", "visits": "N" if cls.waits else "visits"}
        for ancestor in reversed(cls.__mro__):
            found.update(vars(ancestor).get("saved", {}))
        return found

    def state(self, present: Mapping[str, Any] = frozendict()) -> dict[str, Any]:
        """A copy of what it has learned: numbers, flat arrays, and more such dicts. `present` has any already made."""
        state: dict[str, Any] = {}
        for key, name in self.saved_attributes().items():
            held = getattr(self, name)
            if key in present:
                state[key] = present[key]
            elif isinstance(held, int | float):
                state[key] = held
            else:
                state[key] = held.state() if hasattr(held, "state") else flatten(held, self.action_counts)
        return state

    def restore(self, state: Mapping[str, Any], present: Mapping[str, Any] = frozendict()) -> None:
        """A part of `state` that is the agent's own object, and not a copy, is left as it is."""
        for key, name in self.saved_attributes().items():
            if isinstance(state[key], int | float):
                setattr(self, name, state[key])
            elif isinstance(state[key], dict):
                getattr(self, name).restore(state[key])
            elif state[key] is not getattr(self, name):
                self._fill(name, state[key], present.get(key))

    def _fill(self, name: str, flat: NDArray[Any], present: NDArray[Any] | None) -> None:
        """Given a flat copy of the table as it is, only the entries that differ need be written."""
        table, entries = getattr(self, name), None if present is None else changed_entries(present, flat)
        if entries is None:
            fill(table, flat, self.action_counts)
        for entry in entries or ():
            row, index = place_of(table, entry, self.first_pair)
            row[index] = flat.item(entry)


def shrinking(count: int, power: float) -> float:
    """1/n, or 1/n^P."""
    return 1.0 / (count if power == 1 else math.pow(count, power))


def names_used(cls: type) -> set[str]:
    """The attributes and globals that a class's own methods mention."""

    def names(code: CodeType) -> Iterator[str]:
        yield from code.co_names
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from names(constant)

    return {name for method in vars(cls).values() if hasattr(method, "__code__") for name in names(method.__code__)}
