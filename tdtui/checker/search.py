"""Looks for a rule that gives every update of a program. The plainest accounts are tried first."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

from tdtui.agents.agent import Agent, names_used
from tdtui.agents.double_q import DoubleQ
from tdtui.agents.expected_sarsa import ExpectedSarsa
from tdtui.agents.expected_sarsa_lambda import ExpectedSarsaLambda
from tdtui.agents.mc_control import MonteCarloControl
from tdtui.agents.monte_carlo import MonteCarlo
from tdtui.agents.n_step_expected_sarsa import NStepExpectedSarsa
from tdtui.agents.n_step_sarsa import NStepSarsa
from tdtui.agents.n_step_td import NStepTD
from tdtui.agents.q_learning import QLearning
from tdtui.agents.sarsa import Sarsa
from tdtui.agents.sarsa_lambda import SarsaLambda
from tdtui.agents.td import TD
from tdtui.agents.td_lambda import TDLambda
from tdtui.agents.traces import ACCUMULATING, DUTCH, REPLACING, TRACE_KINDS
from tdtui.agents.true_online_sarsa import TrueOnlineSarsa
from tdtui.agents.true_online_td import TrueOnlineTD
from tdtui.agents.watkins_q_lambda import WatkinsQLambda
from tdtui.checker import step_sizes
from tdtui.checker.constants import Constants
from tdtui.checker.evidence import Evidence
from tdtui.checker.replay import Replay, Rule
from tdtui.checker.step_sizes import StepSize
from tdtui.checker.variants import VARIANTS, Variant

FEWEST_UPDATES = 5
MOST_WORK = 40_000  # on the rules of one round that fail, counted in one-step updates

HINTS = {
    "expected-sarsa": r"expect|prob|chance",
    "qlearning": r"(?<!arg)max\(|q_?learn",
    "sarsa": r"sarsa|(next|new)_?a(ction)?\b|\ba(ction)?_?(2|next|prime)\b",
}

type Method = tuple[type[Agent], dict[str, Any]]  # with its options
type Variants = tuple[type[Variant], ...]


@dataclass
class Fit:
    rule: Rule
    replays: list[Replay]  # the program's own run comes first

    @property
    def alpha_varies(self) -> bool:
        alphas = [alpha for replay in self.replays for alpha in replay.alphas]
        return bool(alphas) and not math.isclose(min(alphas), max(alphas), rel_tol=1e-3)

    @property
    def confirmed(self) -> int:
        return sum(replay.confirmed for replay in self.replays)


def steps_before_first_write(evidence: Evidence) -> int | None:
    """In an episode that goes on after it. None if it only ever writes at the end."""
    waits, time = [], 0
    for transition in evidence.transitions:
        time = 0 if transition.step.first else time + 1
        if transition.place and transition.ending is None and (transition.changes or not evidence.updates):
            waits.append(time)
    return min(waits, default=None)


class Search:
    def __init__(self, runs: Sequence[Evidence], constants: Constants, code: str) -> None:
        """`code` is the text around the update. Some mistakes give the same numbers under several methods."""
        self.hinted = next((algo for algo, words in HINTS.items() if re.search(words, code, re.IGNORECASE)), None)
        self.runs, self.constants, self.asked = runs, constants, constants.asked
        self.methods = sorted(self.possible_methods(), key=self.distance_from_asked)

    def possible_methods(self) -> Iterator[Method]:
        """When the program writes, and how many entries at a time, tells the family."""
        first = self.runs[0]
        wait = min((one for one in map(steps_before_first_write, self.runs) if one is not None), default=None)
        sizes = [len(one.changes) for run in self.runs for one in run.transitions if one.changes and not one.uncertain]
        if first.double:
            yield DoubleQ, {}
        elif wait is None:
            for first_visit in (True, False):
                yield MonteCarloControl if first.learns_q else MonteCarlo, {"first_visit": first_visit}
        elif wait > 0:
            for method in (NStepSarsa, NStepExpectedSarsa) if first.learns_q else (NStepTD,):
                yield method, {"n": wait + 1}
        if not first.double:
            yield from ((one, {}) for one in ((QLearning, Sarsa, ExpectedSarsa) if first.learns_q else (TD,)))
        if not first.double and wait == 0 and sum(size > 1 for size in sizes) > len(sizes) / 10:
            plain = (SarsaLambda, WatkinsQLambda, ExpectedSarsaLambda) if first.learns_q else (TDLambda,)
            for lam in self.constants.lambdas():
                for one, kind in product(plain, (ACCUMULATING, REPLACING, DUTCH)):
                    yield one, {"lam": lam, "trace_kind": kind}
                yield TrueOnlineSarsa if first.learns_q else TrueOnlineTD, {"lam": lam, "trace_kind": DUTCH}

    def distance_from_asked(self, method: Method) -> int:
        agent, options = method
        asked = self.asked
        distance: int = 2 * (asked.get("algo", agent.algo) != agent.algo)
        distance += "algo" not in asked and self.hinted not in (None, agent.algo)
        if "visits" in asked and "first_visit" in options:
            distance += options["first_visit"] != (asked["visits"] == "first")
        if "trace" in asked and "trace_kind" in options:
            distance += TRACE_KINDS[options["trace_kind"]] != asked["trace"]
        return distance

    def rules(self, mistakes: int, alphas: Sequence[StepSize], gammas: Sequence[float]) -> Iterator[Rule]:
        """Every rule with this many mistakes."""
        truncates = self.runs[0].table.integer
        for others in range(2):  # ways of being right
            for reward, gamma, alpha, (method, options) in product(
                self.constants.rewards(), gammas, alphas, self.methods
            ):
                epsilons = self.constants.epsilons() if "epsilon" in names_used(method) else [0.1]
                for variants, epsilon in product(variant_sets(method, mistakes, others), epsilons):
                    yield Rule(method, variants, alpha, gamma, options, epsilon, reward, truncates)

    def rounds(self) -> Iterator[Iterator[Rule]]:
        constants = self.constants
        alphas, gammas = constants.likely_alphas(), constants.named_gammas()
        names_alpha = constants.is_given("alpha")
        other_alphas = [*step_sizes.SOLVED, *constants.other_alphas(self.runs[0].table.integer)]
        all_gammas = list(dict.fromkeys([*gammas, *constants.numbers()]))
        yield self.rules(0, alphas, gammas)
        # A right account wins over a faulty one that gives the same numbers. The exception is a step size other than
        # the program's own α, since two updates for one step look like one larger update.
        yield self.rules(0, alphas, all_gammas[len(gammas) :])
        if not names_alpha:
            yield self.rules(0, other_alphas, all_gammas)
        yield self.rules(1, alphas, gammas)
        if names_alpha:
            yield self.rules(0, other_alphas, all_gammas)
        yield self.rules(1, other_alphas, gammas if constants.named("gamma") else all_gammas)
        yield self.rules(2, alphas, gammas)

    def find(self, runs: Sequence[Evidence], most_work: int = MOST_WORK) -> Fit | None:
        for rules in self.rounds():
            work = 0
            for rule in rules:
                replays = replays_of(rule, runs)
                if len(replays) == len(runs) and fits(replays[0]):
                    return Fit(rule, replays)
                work += sum(replay.work for replay in replays)
                if work > most_work:
                    break
        return None

    def nearest(self) -> list[Replay]:
        """The replays of the right rule that follows the program furthest, with the constants that it names."""
        constants = self.constants
        alphas, gammas = constants.likely_alphas(), constants.named_gammas()
        gammas = gammas[:1] if constants.is_given("gamma") else [*gammas, *constants.numbers()]
        rules = [replace(rule, truncates=False) for rule in self.rules(0, alphas, gammas) if not rule.variants]
        rules = [rule for rule in rules if rule.method.algo == self.asked.get("algo")] or rules
        if constants.named("lambda"):  # the first of equals is taken
            rules.sort(key=lambda rule: not rule.method.has_traces)
        if not rules:
            return []
        changing = [run for run in self.runs if run.updates]
        best = max(rules, key=lambda rule: sum(Replay(rule, run).run().confirmed for run in changing))
        return [Replay(best, run).run() for run in self.runs]


def variant_sets(method: type[Agent], mistakes: int, others: int) -> Iterable[Variants]:
    suited = [variant for variant in VARIANTS if issubclass(method, variant.of)]
    wrong = combinations([variant for variant in suited if variant.id], mistakes)
    right = list(combinations([variant for variant in suited if not variant.id], others))
    joined = (first + second for first in wrong for second in right)
    return [variants for variants in joined if len({variant.kind for variant in variants}) == len(variants)]


def replays_of(rule: Rule, runs: Sequence[Evidence]) -> list[Replay]:
    """The probe comes first, since it refutes a rule soonest. A replay that fails is the first in the list."""
    replays: list[Replay] = []
    for run in reversed(runs):
        replays.insert(0, Replay(rule, run).run())
        if not fits(replays[0]):
            break
    return replays


def fits(replay: Replay) -> bool:
    return not replay.mismatch and len(replay.excused) <= replay.confirmed + FEWEST_UPDATES
