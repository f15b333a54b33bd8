"""The base of every variant: a small subclass that changes one thing about one of our agents."""

from typing import Any, ClassVar

from tdtui.agents.agent import Agent
from tdtui.agents.double_q import DoubleQ
from tdtui.agents.expected_sarsa import ExpectedSarsa
from tdtui.agents.q_learning import QLearning
from tdtui.agents.sarsa import Sarsa
from tdtui.agents.td import TD
from tdtui.checker.evidence import Evidence, Transition
lazy from tdtui.agents.traces import Traces

ONE_STEP: tuple[type[Agent], ...] = (QLearning, Sarsa, ExpectedSarsa, DoubleQ, TD)
VARIANTS: list[type[Variant]] = []


def argmax(row: list[float]) -> int:
    return row.index(max(row))


class Variant(Agent):
    """Mixed in before the agent that it changes. A subclass with `says` is tried on every program, in order."""

    id: ClassVar[str] = ""  # of the mistake; none for another way of being right
    says: ClassVar[str] = ""  # it may name the agent's attributes, as in {used}
    of: ClassVar[tuple[type[Agent], ...]] = ()  # the agents that it can change, or their base classes
    kind: ClassVar[str] = ""  # two variants of one kind cannot be combined
    guesses: ClassVar[bool] = False  # it makes a choice that the record does not show, so each `guess` is tried

    # Set by the replay.
    guess: int
    evidence: Evidence
    transition: Transition
    traces: Traces
    heads: bool
    Q1: list[list[float]]
    Q2: list[list[float]]

    def __init_subclass__(cls) -> None:
        if "says" in vars(cls):
            VARIANTS.append(cls)

    @classmethod
    def is_harmless(cls, natural: Evidence, gamma: float) -> bool:
        """Whether it would never change a number in the program's own world, although it does in the probe's."""
        return False

    def cell(self, s: int, a: int) -> tuple[Any, int]:
        """The list and the index of the entry that an update of this step writes."""
        if self.has_two_tables:
            return (self.Q1 if self.heads else self.Q2)[s], a
        return (self.Q[s], a) if self.learns_q else (self.V, s)

    def count_cell(self, s: int, a: int) -> tuple[Any, int]:
        """The same for its count of updates."""
        return (self.N[s], a) if self.learns_q else (self.N, s)

    def value(self, s: int, a: int) -> float:
        values, index = self.cell(s, a)
        return float(values[index])

    def store(self, s: int, a: int, value: float) -> None:
        values, index = self.cell(s, a)
        values[index] = value


class NextValue(Variant):
    """It bootstraps on something else."""

    kind = "next value"
    used: float

    def next_value(self, s: int, a: int, s2: int) -> float:
        raise NotImplementedError

    def update(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        self.used = 0.0 if terminated else self.next_value(s, a, s2)
        self.best = max(self.Q[s2]) if self.learns_q else self.V[s2]
        super().update(s, a, r + self.gamma * self.used, s2, True)


class Formula(Variant):
    """It finds the next value as our agent does, and then does something else with it."""

    kind = "formula"
    of = ONE_STEP

    def formula(self, old: float, r: float, next_value: float, alpha: float, gamma: float) -> float:
        raise NotImplementedError

    def update(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        old = self.value(s, a)
        next_value = self.find_next_value(s, a, s2, terminated)
        self.store(s, a, self.formula(old, r, next_value, self.alpha, self.gamma))

    def find_next_value(self, s: int, a: int, s2: int, terminated: bool) -> float:
        """With α and γ at 1 and no reward, an update stores just that."""
        kept = {name: vars(self)[name] for name in ("alpha", "gamma", "step_size")}
        old = self.value(s, a)
        vars(self).update(alpha=1.0, gamma=1.0, step_size=lambda updates: 1.0)
        super().update(s, a, 0.0, s2, terminated)
        vars(self).update(kept)
        next_value = self.value(s, a)
        self.store(s, a, old)
        return next_value


class Returns(Variant):
    """It works out other returns."""

    kind = "returns"

    def returns(self, G: list[float], R: list[float], t: int, T: int) -> float:
        """What it takes for G[t], given the right returns."""
        raise NotImplementedError

    def setup(self) -> None:
        super().setup()
        episode = self.episode
        right_returns = episode.returns

        def returns(first: int, gamma: float, next_value: float) -> list[float]:
            G = right_returns(first, gamma, next_value)
            return G[:first] + [self.returns(G, episode.R, t, episode.T) for t in range(first, episode.T)]

        episode.returns = returns  # type: ignore[method-assign]
