"""Double Q-learning: one table selects the next action, and the other scores it (S&B 6.7)."""

from tdtui.agents.agent import Agent
from tdtui.agents.policies import argmax


class DoubleQ(Agent):
    algo = "double-q"
    takes = ("next-action", "behaviour")
    defaults = {"alpha": "0.2"}
    rank = 40
    title = "Double Q"
    about = "one table picks the action, another scores it"
    rule = "Q₁(S,A) ← Q₁(S,A) + α [ R + γ Q₂(S′, argmax Q₁(S′,a)) − Q₁(S,A) ]"
    bootstrap = "Q₂(S′, argmax Q₁(S′,a))"
    backup = "double"
    wording = {
        "next value": "The coin picks {own}, which selects {action} in {state}; {other} scores it ",
        "terminal": "The coin picks {own} to learn. Nothing follows an ending: ",
        "Q": "{entry}, the mean of both tables, is now {value}",
    }
    has_two_tables = True
    saved = {"q1": "Q1", "q2": "Q2", "visits1": "N1", "visits2": "N2"}

    def setup(self) -> None:
        self.Q1, self.Q2 = [list(row) for row in self.Q], [list(row) for row in self.Q]
        self.N1, self.N2 = self.table(0), self.table(0)
        self.heads = True

    def before_update(self) -> None:
        self.heads = self.rng.random() < 0.5

    def update(self, s: int, a: int, r: float, s2: int, terminated: bool) -> None:
        if self.heads:
            own, other, N = self.Q1, self.Q2, self.N1
        else:
            own, other, N = self.Q2, self.Q1, self.N2
        next_value = 0.0 if terminated else other[s2][argmax(own[s2], self.first_tie, self.rng)]
        delta = r + self.gamma * next_value - own[s][a]
        N[s][a] += 1
        own[s][a] += self.step_size(N[s][a]) * delta
        self.Q[s][a] = (self.Q1[s][a] + self.Q2[s][a]) / 2  # the policy acts on their mean
