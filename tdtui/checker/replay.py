"""Feeds a program's steps to one of our agents, and compares the two tables after each.

After every step the agent's table is set to the program's, so each update is judged by itself.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tdtui.agents.agent import Agent
from tdtui.checker.endings import Move, Reading, bootstraps, goes_on, readings_of
from tdtui.checker.evidence import LIMITS, Ending, Entry, Evidence, Transition
from tdtui.checker.replayed import Log, LoggedTable, agent_class
from tdtui.checker.step_sizes import StepSize
from tdtui.checker.variants.base import Variant
from tdtui.worlds.world import NONE

SOLVING_ROUNDS = 8
TRACE_PRECISION = 2e-6  # our agents drop a trace once it has nearly faded, and most programs do not


@dataclass(frozen=True)
class Rule:
    """One account of what a program does."""

    method: type[Agent]
    variants: tuple[type[Variant], ...]
    alpha: StepSize
    gamma: float
    options: Mapping[str, Any] = field(default_factory=dict)  # more of the agent's attributes
    epsilon: str | float = 0.1  # or the name of the program's variable
    reward: str | None = None  # the variable that holds it, if the program rewrites rewards
    truncates: bool = False  # as an integer array does


class Mismatch(NamedTuple):
    evidence: Evidence
    transition: Transition
    entry: Entry
    old: float
    expected: float
    got: float


class Replay:
    def __init__(self, rule: Rule, evidence: Evidence, like: Replay | None = None) -> None:
        """With `like`, a replay that fitted, its step sizes and endings hold, and only what it excused is excused."""
        self.rule, self.evidence, self.like = rule, evidence, like
        self.alpha = rule.alpha.fresh()
        if like and rule.alpha is like.rule.alpha:
            self.alpha = like.alpha.fresh()
            self.alpha.solving = False
        self.log: Log = []
        self.confirmed = 0  # the steps that changed a value, and matched
        self.work = 8 + len(evidence.rows) // 20  # in one-step updates, roughly
        self.excused: set[int] = set()
        self.mismatch: Mismatch | None = None
        self.readings: dict[Ending, list[Reading]] = {}  # those that have fitted every such ending
        self.wrong_endings: dict[Ending, Mismatch] = {}  # where the right reading first failed
        self.alphas: list[float] = []  # of the confirmed steps
        self.agent = self.make_agent()
        self.guesses = any(variant.guesses for variant in rule.variants) or evidence.double

    def make_agent(self) -> Any:
        rule, evidence = self.rule, self.evidence
        cls = agent_class(rule.method, rule.variants)  # type: ignore[arg-type]
        agent = cls([len(evidence.columns)] * len(evidence.rows), log=self.log, evidence=evidence, **rule.options)
        agent.gamma, agent.rng = rule.gamma, agent
        agent.visits = LoggedTable(self.log, None, lambda entry: [0], has_rows=False)
        agent.step_size = lambda updates: self.alpha.at(agent.transition, updates)
        if not isinstance(rule.epsilon, str):
            agent.epsilon = rule.epsilon
        self.tables = [
            LoggedTable(self.log, half, lambda s, half=half: evidence.starting_row(half, s), evidence.learns_q)  # type: ignore[misc]
            for half in range(1 + evidence.double)
        ]
        names = ("Q1", "Q2") if evidence.double else ("Q",) if evidence.learns_q else ("V",)
        vars(agent).update(zip(names, self.tables, strict=True))
        return agent

    def run(self, until: Transition | None = None) -> Replay:
        """Up to the first mismatch."""
        for transition in self.evidence.transitions:
            self.mismatch = self.take(transition)
            if self.mismatch or transition is until:
                break
        return self

    def take(self, transition: Transition) -> Mismatch | None:
        agent, numbers = self.agent, transition.step.numbers
        agent.transition = transition
        if isinstance(self.rule.epsilon, str):
            agent.epsilon = numbers.get(self.rule.epsilon, agent.epsilon)
        reward = numbers.get(self.rule.reward or "", transition.step.reward)
        self.saved = self.snapshot()
        if transition.ending is None:
            mismatch = self.attempt(goes_on, transition, reward)
        else:
            mismatch = self.take_ending(transition, transition.ending, reward)
        if mismatch and self.excuses(transition):
            self.excused.add(transition.number)
            mismatch = None
        elif not mismatch and transition.changes:
            self.confirmed += 1
            self.alpha.accept()
            self.alphas.append(self.alpha.latest if agent.waits else agent.alpha)
        self.follow(transition)
        return mismatch

    def excuses(self, transition: Transition) -> bool:
        if self.like:
            return transition.number in self.like.excused
        # A program that knows its terminal states has its own ideas about an ending anywhere else.
        invented = transition.ending is Ending.INVENTED and not self.agent.averages_returns
        # At a time limit, n-step methods differ in when they read the estimate that the last updates share.
        at_limit = transition.ending in LIMITS and self.agent.waits_n_steps
        return transition.uncertain or invented or at_limit

    def take_ending(self, transition: Transition, ending: Ending, reward: float) -> Mismatch | None:
        every = readings_of(ending, self.agent)
        fitted = self.like.readings.get(ending, every) if self.like else every
        readings = self.readings.setdefault(ending, [one for one in every if one in fitted] or every)
        mismatches = {reading: self.attempt(reading, transition, reward) for reading in readings}
        fitting = [reading for reading in readings if not mismatches[reading]]
        if fitting and not transition.uncertain:
            self.readings[ending] = fitting
            if wrong := mismatches.get(every[0]):
                self.wrong_endings[ending] = wrong
        return self.attempt((fitting or readings)[0], transition, reward)

    def attempt(self, reading: Reading, transition: Transition, reward: float) -> Mismatch | None:
        """Try each value of what the record does not show. The agent is left with one that fits, or else the first."""
        first, tried = None, 0
        for tried, choice in enumerate(self.choices(reading, transition)):  # noqa: B007
            self.alpha.trial = None
            mismatch = self.apply(reading, transition, reward, *choice)
            if mismatch and self.alpha.open_slot is not None:
                mismatch = self.solve(mismatch, lambda: self.apply(reading, transition, reward, *choice))  # noqa: B023
            if not mismatch:
                return None
            first = first or mismatch
        if tried or self.alpha.open_slot is not None:
            self.apply(reading, transition, reward, *next(self.choices(reading, transition)))
        return first

    def choices(self, reading: Reading, transition: Transition) -> Iterator[tuple[int, int, bool]]:
        actions = range(len(self.evidence.columns))
        known = transition.next_action != NONE
        unknown = actions if self.rule.method.uses_next_action or reading is bootstraps else [0]
        for next_action in [transition.next_action] if known else unknown:
            for guess in range(max(4, len(actions))) if self.guesses else [0]:
                yield next_action, guess, True
                if self.evidence.double and not transition.changes:
                    yield next_action, guess, False

    def apply(
        self, reading: Reading, transition: Transition, reward: float, next_action: int, guess: int, coin: bool
    ) -> Mismatch | None:
        agent = self.agent
        self.undo()
        self.work += (
            1 + len(transition.changes) // 4 + (agent.episode.T if transition.ending and agent.waits else 0) // 4
        )
        agent.guess, agent.coin = guess if self.evidence.double else guess % max(2, len(self.evidence.columns)), coin
        self.alpha.open_slot = None
        try:
            reading(agent, Move(transition.s, transition.a, reward, transition.s2, next_action))
        except OverflowError, ValueError, IndexError, ZeroDivisionError:  # on a table that holds inf or nan
            return Mismatch(
                self.evidence, transition, Entry(0, transition.s, transition.a), math.nan, math.nan, math.nan
            )
        return self.compare(transition, reward)

    def compare(self, transition: Transition, reward: float) -> Mismatch | None:
        """The step's own entry if that differs, and otherwise the one that differs most."""
        old, worst = self.old_values(), None
        for entry in old | transition.changes:
            expected = self.value(entry)
            before = old.get(entry, expected)
            got = transition.changes.get(entry, before)
            if expected == got or self.is_close(expected, got, max(abs(before), abs(reward))):
                continue
            if entry not in old and transition.step.terminated and entry.s == transition.s2 != transition.s:
                continue  # a program may set the terminal state's row as it likes
            mismatch = Mismatch(self.evidence, transition, entry, before, expected, got)
            if (entry.s, entry.a) == (transition.s, transition.a):
                return mismatch
            if worst is None or abs(expected - got) > abs(worst.expected - worst.got):
                worst = mismatch
        return worst

    def is_close(self, expected: float, got: float, scale: float) -> bool:
        if not math.isfinite(expected) or not math.isfinite(got):
            return not math.isfinite(expected) and not math.isfinite(got)
        if self.rule.truncates:  # rounding error may fall on either side of a whole number
            return got in (math.trunc(expected - 1e-9), math.trunc(expected + 1e-9))
        precision = max(self.evidence.table.precision, TRACE_PRECISION if self.agent.has_traces else 0.0)
        return bool(abs(expected - got) <= precision * max(scale, abs(got), 1.0) + self.evidence.rounding)

    def solve(self, mismatch: Mismatch, apply: Callable[[], Mismatch | None]) -> Mismatch | None:
        """Find the α that gives the program's number, by the secant method from α = 0."""
        alpha = self.alpha
        assert alpha.open_slot is not None
        earlier = 0.0, mismatch.old
        later = alpha.bound(alpha.open_slot), mismatch.expected
        for _ in range(SOLVING_ROUNDS):
            if earlier[1] == later[1]:
                break
            slope = (later[1] - earlier[1]) / (later[0] - earlier[0] or math.nan)
            alpha.trial = later[0] + (mismatch.got - later[1]) / slope
            if not 0 < alpha.trial < 2:
                break
            if apply() is None:
                if alpha.open_slot is not None and alpha.allows(alpha.trial):
                    return None
                break
            earlier, later = later, (alpha.trial, self.value(mismatch.entry))
        alpha.trial = None
        return mismatch

    def old_values(self) -> dict[Entry, float]:
        """Of the entries that the agent has written in this step."""
        return {held.entry(index): value for held, index, value in reversed(self.log) if held.half is not None}

    def value(self, entry: Entry) -> float:
        held = self.tables[entry.half][entry.s]
        return float(held[entry.a] if self.evidence.learns_q else held)

    def snapshot(self) -> tuple[Any, ...]:
        agent, traces = self.agent, getattr(self.agent, "traces", None)
        live = traces and (traces.S[: traces.count], traces.A[: traces.count], traces.z[: traces.count])
        self.is_clean = True
        return agent.done, agent.episode.T, agent.episode.S[:2], getattr(agent, "old_next_value", 0.0), live

    def undo(self) -> None:
        if self.is_clean:
            self.is_clean = False
            return
        agent = self.agent
        agent.done, agent.episode.T, start, agent.old_next_value, live = self.saved
        agent.episode.S[: len(start)] = start
        if live:
            traces = agent.traces
            traces.count = count = len(live[0])
            traces.S[:count], traces.A[:count], traces.z[:count] = live
            for i in range(count):
                traces.index[traces.S[i]][traces.A[i]] = i
        while self.log:
            held, index, value = self.log.pop()
            held.put(index, value)

    def follow(self, transition: Transition) -> None:
        """Set the agent's table to the program's."""
        while self.log:
            held, index, value = self.log.pop()
            if held.half is not None:
                held.put(index, value)
        for (half, s, a), value in transition.all_changes.items():
            if self.evidence.learns_q:
                self.tables[half][s].put(a, value)
            else:
                self.tables[half].put(s, value)


def first_mismatch(replays: Iterable[Replay]) -> Mismatch | None:
    return next((replay.mismatch for replay in replays if replay.mismatch), None)
