"""Variants in what a step bootstraps on."""

from typing import ClassVar

from tdtui.agents.agent import Agent
from tdtui.agents.double_q import DoubleQ
from tdtui.agents.expected_sarsa import ExpectedSarsa
from tdtui.agents.policies import expected_value
from tdtui.agents.q_learning import QLearning
from tdtui.agents.sarsa import Sarsa
from tdtui.agents.sarsa_lambda import SarsaLambda
from tdtui.agents.td import TD
from tdtui.agents.watkins_q_lambda import WatkinsQLambda
from tdtui.checker.evidence import Evidence
from tdtui.checker.variants.base import NextValue, argmax

# Other ways of being right.


class MaxOfAllowed(NextValue):
    of = (QLearning,)
    says = "It takes the max over the actions that the next state allows."
    guesses = True

    def next_value(self, s: int, a: int, s2: int) -> float:
        allowed = range(len(self.Q[s2]))
        if mask := self.transition.step.mask:
            return max(self.Q[s2][b] for b in allowed if mask[b])
        # The student's own world does not say which, but an allowed action is sooner or later tried.
        if self.guess and self.evidence.loop.environment.own:
            return max(self.Q[s2][b] for b in self.evidence.tried.get(s2, allowed))
        return max(self.Q[s2])


class ExploresOnlyOthers(NextValue):
    of = (ExpectedSarsa,)
    says = "Its expectation shares ε among the other actions; the book's ε-greedy includes the greedy one too."

    def next_value(self, s: int, a: int, s2: int) -> float:
        count = len(self.Q[s2])
        return expected_value(self.Q[s2], self.epsilon * count / max(1, count - 1))


class StoredPolicy(NextValue):
    of = (ExpectedSarsa,)
    says = "It stores its policy, so a state's chances are those of the ε at its last visit."

    def setup(self) -> None:
        super().setup()
        self.epsilons = self.table(1.0)  # by state, at action 0; a policy starts as the random one

    def next_value(self, s: int, a: int, s2: int) -> float:
        return expected_value(self.Q[s2], self.epsilons[s2][0])

    def update(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        super().update(s, a, r, s2, terminated)
        self.epsilons[s][0] = self.epsilon


# Q-learning, SARSA and TD.


class ArgmaxAsValue(NextValue):
    id = "argmax-as-value"
    of = (QLearning, WatkinsQLambda, DoubleQ)
    says = "It used {used}, the best action's number. It needs that action's value, {best}: np.max."

    def next_value(self, s: int, a: int, s2: int) -> float:
        if self.has_two_tables:
            return argmax(self.cell(s2, a)[0])
        return argmax(self.Q[s2])


class ActionAsValue(NextValue):
    id = "argmax-as-value"
    of = (Sarsa, SarsaLambda)
    says = "It used {used}, the next action's number. It needs that action's value, Q(S′,A′)."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return self.next_action


class Min(NextValue):
    id = "wrong-next-value"
    of = (QLearning, WatkinsQLambda)
    says = "It used {used}, the next state's lowest value. It needs the highest, {best}."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return min(self.Q[s2])


class MaxOfOldState(NextValue):
    id = "wrong-next-value"
    of = (QLearning, WatkinsQLambda)
    says = "It used {used}, the best value of the state that it left. It needs that of the next state, {best}."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return max(self.Q[s])


class MaxFromZero(NextValue):
    id = "wrong-next-value"
    of = (QLearning, WatkinsQLambda)
    says = "Its max starts from 0, so it used {used} where every value is below 0. It needs {best}."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return max(0.0, *self.Q[s2])

    @classmethod
    def is_harmless(cls, natural: Evidence, gamma: float) -> bool:
        steps = natural.transitions
        return all(one.step.reward >= 0 and min(one.changes.values(), default=0) >= 0 for one in steps)


class OldActionInNextState(NextValue):
    id = "wrong-next-value"
    of: ClassVar[tuple[type[Agent], ...]] = (QLearning,)
    says = "It used {used}, which is Q(S′,A), for the action just taken. It needs the max of the whole row, {best}."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return self.Q[s2][a]


class OldActionForNextAction(OldActionInNextState):
    of = (Sarsa, SarsaLambda)
    says = "It used {used}, which is Q(S′,A), for the action just taken. It needs Q(S′,A′), for the next action."


class NextActionInOldState(NextValue):
    id = "wrong-next-value"
    of = (Sarsa, SarsaLambda)
    says = "It used {used}, which is Q(S,A′), from the state that it left. It needs Q(S′,A′)."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return self.Q[s][self.next_action]


class OwnValue(NextValue):
    id = "wrong-next-value"
    of = (TD, Sarsa)
    says = "It used {used}, the value of the entry that it is updating. It needs the next state's."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return self.value(s, a)


class NextValueLeftOut(NextValue):
    id = "wrong-next-value"
    of = (QLearning, Sarsa, TD)
    says = "It used 0 for the next state's value, as if it left that out, or read a table that never learns."

    def next_value(self, s: int, a: int, s2: int) -> float:
        return 0.0


class BestOfOldStateInNextState(NextValue):
    id = "wrong-next-value"
    of = (QLearning,)
    says = (
        "It used {used}, the next state's value for the action that is best in the state that it left. It needs {best}."
    )

    def next_value(self, s: int, a: int, s2: int) -> float:
        return self.Q[s2][argmax(self.Q[s])]


class NextActionRedrawn(NextValue):
    id = "next-action-redrawn"
    of = (Sarsa, SarsaLambda)
    says = (
        "It updated with one next action, worth {used}, and then took another. SARSA takes the A′ that it learns from."
    )
    guesses = True

    def next_value(self, s: int, a: int, s2: int) -> float:
        return self.Q[s2][self.guess]


# Expected SARSA.


class Expectation(NextValue):
    id = "wrong-expectation"
    of = (ExpectedSarsa,)

    def chances(self, row: list[float]) -> list[float]:
        raise NotImplementedError

    def next_value(self, s: int, a: int, s2: int) -> float:
        row = self.Q[s2]
        chances = self.chances(row)
        self.total, self.needed = sum(chances), expected_value(row, self.epsilon)
        return sum(chance * value for chance, value in zip(chances, row, strict=True))


class PlainMean(Expectation):
    says = (
        "It used {used}, the plain mean of the next state's values. Weighted by the ε-greedy policy, that is {needed}."
    )

    def chances(self, row: list[float]) -> list[float]:
        return [1 / len(row)] * len(row)


UNBALANCED = "Its chances add up to {total}, so it used {used} for {needed}. "


class GreedyLacksItsShare(Expectation):
    says = UNBALANCED + "The greedy action gets 1 − ε + ε/n, not 1 − ε."
    guesses = True

    def chances(self, row: list[float]) -> list[float]:
        greedy = self.guess if row[self.guess] == max(row) else argmax(row)
        return [1 - self.epsilon if b == greedy else self.epsilon / len(row) for b in range(len(row))]


class TiesEachGetAll(Expectation):
    says = UNBALANCED + "Actions that tie for the best must share 1 − ε."

    def chances(self, row: list[float]) -> list[float]:
        return [self.epsilon / len(row) + (1 - self.epsilon if value == max(row) else 0) for value in row]


class EpsilonNotShared(Expectation):
    says = UNBALANCED + "Each action gets ε/n of the exploring, not ε."

    def chances(self, row: list[float]) -> list[float]:
        return [self.epsilon + (1 - self.epsilon if b == argmax(row) else 0) for b in range(len(row))]


class OthersEachGetEpsilon(Expectation):
    says = UNBALANCED + "The greedy action gets 1 − ε + ε/n, and each other ε/n."

    def chances(self, row: list[float]) -> list[float]:
        return [1 - self.epsilon if b == argmax(row) else self.epsilon for b in range(len(row))]


class GreedyGetsOneMore(Expectation):
    says = UNBALANCED + "The greedy action gets 1 − ε on top of its ε/n, not 1."

    def chances(self, row: list[float]) -> list[float]:
        return [self.epsilon / len(row) + (b == argmax(row)) for b in range(len(row))]


class ExploringLeftOut(Expectation):
    says = UNBALANCED + "Every action also gets ε/n."

    def chances(self, row: list[float]) -> list[float]:
        return [1 - self.epsilon if b == argmax(row) else 0 for b in range(len(row))]


class StalePolicy(Expectation):
    says = (
        "It used {used} for {needed}: its chances favour an action that is not the next state's best. Work them"
        " out from Q(S′) at each step."
    )
    guesses = True

    def chances(self, row: list[float]) -> list[float]:
        return [self.epsilon / len(row) + (1 - self.epsilon if b == self.guess else 0) for b in range(len(row))]


class PolicyOfOldState(Expectation):
    says = (
        "It used {used} for {needed}: its chances are those of the state that it left. They must be the next state's."
    )

    def chances(self, row: list[float]) -> list[float]:
        old = self.Q[self.transition.s]
        share = (1 - self.epsilon) / old.count(max(old))
        return [self.epsilon / len(old) + (share if value == max(old) else 0) for value in old]


# Double Q.


class Mixup(NextValue):
    id = "double-q-mixup"
    of = (DoubleQ,)

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        raise NotImplementedError

    def next_value(self, s: int, a: int, s2: int) -> float:
        own, other = (self.Q1, self.Q2) if self.heads else (self.Q2, self.Q1)
        self.needed = other[s2][argmax(own[s2])]
        return self.pick(own, other, s, s2)


RIGHT_WAY = " The table that learns selects in S′, and the other scores: {needed}."


class OwnSelectsAndScores(Mixup):
    says = "The table that learns both selected and scored, giving {used}." + RIGHT_WAY

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        return max(own[s2])


class OtherSelectsAndScores(Mixup):
    says = "The other table both selected and scored, giving {used}." + RIGHT_WAY

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        return max(other[s2])


class RolesSwapped(Mixup):
    says = "The other table selected, and the one that learns scored, giving {used}." + RIGHT_WAY

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        return own[s2][argmax(other[s2])]


class SelectsInOldState(Mixup):
    says = "It selected the action in the state that it left, giving {used}." + RIGHT_WAY

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        return other[s2][argmax(own[s])]


class ScoresInOldState(Mixup):
    says = "It scored the action in the state that it left, giving {used}." + RIGHT_WAY

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        return other[s][argmax(own[s2])]


class SumSelects(Mixup):
    says = "The sum of both tables selected, giving {used}." + RIGHT_WAY

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        return other[s2][argmax([one + two for one, two in zip(own[s2], other[s2], strict=True)])]


class OneBranchMixedUp(Mixup):
    says = "For one of the two tables, the wrong one selects or scores, giving {used}." + RIGHT_WAY
    guesses = True

    def pick(self, own: list[list[float]], other: list[list[float]], s: int, s2: int) -> float:
        selects, scores = [(own, other), (own, own), (other, other), (other, own)][self.guess % 4]
        return scores[s2][argmax(selects[s2])]
